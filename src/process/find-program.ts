// Finds a program: on the PATH, then on the login shell's, and behind a Windows shim.
import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import type { Environment } from './environment.ts';
import { homeOf } from './environment.ts';

export interface Program {
  /** What to start, and the arguments that come before the seat's own. */
  command: string[];
  /** With the PATH on which it was found, which holds its interpreter too. */
  env: Environment;
}

const SHELL_PATIENCE_MS = 5000;
const DRAIN_MS = 500;
const LOGIN_PATH_LIFE_MS = 60_000;
const loginPaths = new Map<string, { at: number; path: Promise<string | undefined> }>();

export async function findProgram(
  [name = '', ...args]: string[],
  given: Environment,
): Promise<Program | undefined> {
  let env = given;
  let file = findOnPath(name, env);
  if (!file && !isAbsolute(name)) {
    env = { ...given, PATH: [await loginPath(given), pathOf(given)].filter(Boolean).join(delimiter) };
    file = findOnPath(name, env);
  }
  return file === undefined ? undefined : { command: [...(behindShim(file, env) ?? [file]), ...args], env };
}

export function isShim(file: string): boolean {
  return /\.(cmd|bat)$/i.test(file);
}

function pathOf(env: Environment): string {
  return env.PATH ?? env.Path ?? '';
}

/** Relative PATH entries are skipped, so that a project cannot plant a program. */
export function findOnPath(name: string, env: Environment): string | undefined {
  const suffixes =
    process.platform === 'win32' ? [...(env.PATHEXT ?? '.EXE;.CMD;.BAT').split(';'), ''] : [''];
  const folders = pathOf(env).split(delimiter).filter(isAbsolute);
  const places = isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name));
  return places.flatMap((place) => suffixes.map((suffix) => place + suffix)).find(isExecutable);
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** What an npm shim runs. Starting that directly keeps every argument out of cmd.exe. */
function behindShim(file: string, env: Environment): string[] | undefined {
  const target = isShim(file) && /"%~?dp0%?\\([^"]+)"\s+%\*/i.exec(readFileSync(file, 'utf8'))?.[1];
  if (!target) return undefined;
  const program = join(dirname(file), ...target.split('\\'));
  if (/\.exe$/i.test(program)) return [program];
  const node = findOnPath(join(dirname(file), 'node'), env) ?? findOnPath('node', env);
  return node && /\.[cm]?js$/i.test(program) ? [node, program] : undefined;
}

/** An editor that was started from its icon lacks what the shell's profile adds to the PATH. A terminal has it. */
function loginPath(env: Environment): Promise<string | undefined> | undefined {
  const shell = env.GANG8_LOGIN_SHELL ?? (process.stdout.isTTY ? undefined : env.SHELL);
  if (!shell || !isAbsolute(shell) || process.platform === 'win32') return undefined;
  const key = JSON.stringify([shell, env.HOME]);
  const known = loginPaths.get(key);
  if (known && Date.now() - known.at < LOGIN_PATH_LIFE_MS) return known.path;
  // `env` prints alike in every shell. Detached, or an interactive shell would take the terminal over.
  const child = execa(shell, ['-i', '-l', '-c', 'echo; /usr/bin/env'], {
    env,
    cwd: homeOf(env),
    extendEnv: false,
    detached: true,
    stdin: 'ignore',
    stderr: 'ignore',
    reject: false,
    timeout: SHELL_PATIENCE_MS,
    killSignal: 'SIGKILL',
  });
  // A profile may start an agent that keeps the pipe open for good.
  child.once('exit', () => setTimeout(() => child.stdout?.destroy(), DRAIN_MS).unref());
  const path = child.then(({ stdout }) => /^PATH=(.+)$/m.exec(stdout ?? '')?.[1]);
  loginPaths.set(key, { at: Date.now(), path });
  return path;
}

// Runs a program as a seat: in an empty folder, with the prompt on stdin, and with no process left behind.
import { accessSync, constants, statSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import type { Environment } from './transport.ts';

export interface Launch {
  command: string[];
  env: Environment;
  cwd: string;
  input: string;
  signal: AbortSignal;
  onOutput(text: string): void;
}

export interface Exit {
  /** Undefined when it was killed or never started. */
  code: number | undefined;
  /** The end of what it wrote to stderr, or why it did not start. */
  stderr: string;
}

const PROVIDER_KEY =
  /^(ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_USE_\w+|(ANTHROPIC|OPENAI|CODEX|GEMINI|GOOGLE|OPENROUTER)_API_KEY)$/i;
const STDERR_CHARS = 2000;

/** An inherited key would move a subscription to metered billing without a word. */
export function withoutProviderKeys(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !PROVIDER_KEY.test(name)));
}

/** Relative PATH entries are skipped, so that a project cannot plant a program. */
export function findProgram(name: string, env: Environment): string | undefined {
  const suffixes =
    process.platform === 'win32' ? [...(env.PATHEXT ?? '.EXE;.CMD;.BAT').split(';'), ''] : [''];
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute);
  const places = isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name));
  return places.flatMap((place) => suffixes.map((suffix) => place + suffix)).find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** `cwd` is empty; `outside` is beside it, for files that the program must be given. */
export async function inScratch<T>(
  work: (folders: { cwd: string; outside: string }) => Promise<T>,
): Promise<T> {
  const outside = await mkdtemp(join(tmpdir(), 'gang8-seat-'));
  try {
    const cwd = join(outside, 'empty');
    await mkdir(cwd);
    return await work({ cwd, outside });
  } finally {
    await rm(outside, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

export async function runProgram({
  command: [name = '', ...args],
  env,
  cwd,
  input,
  signal,
  onOutput,
}: Launch): Promise<Exit> {
  signal.throwIfAborted();
  const child = execa(findProgram(name, env) ?? name, args, {
    cwd,
    env,
    input,
    extendEnv: false,
    buffer: false,
    reject: false,
    // Its own process group, so that its children can be ended with it.
    detached: process.platform !== 'win32',
  });
  const end = (): void => endTree(child.pid);
  signal.addEventListener('abort', end);
  // A child that it leaves behind would hold the pipes open.
  child.once('exit', end);

  let stderr = '';
  child.stdout?.setEncoding('utf8').on('data', onOutput);
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_CHARS);
  });
  const result = await child;
  signal.removeEventListener('abort', end);
  return {
    code: result.exitCode,
    stderr: stderr.trim() || (result.exitCode === undefined ? (result.originalMessage ?? '') : ''),
  };
}

function endTree(pid: number | undefined): void {
  if (pid === undefined) return;
  try {
    if (process.platform === 'win32')
      void execa('taskkill', ['/pid', String(pid), '/t', '/f'], { reject: false });
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // Already gone.
  }
}

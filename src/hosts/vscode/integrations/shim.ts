// The small script that makes `gang8` a command, with no npm and no Node of the user's own.
import { chmod, lstat, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { GangError } from '../../../protocol/problem.ts';
import { quoteForShell } from '../../../protocol/text/escapes.ts';

export interface Installation {
  /** The editor's own Node, or its Electron. */
  runtime: string;
  /** The extension's folder, whose name ends in its version. */
  extension: string;
}

type Env = Record<string, string | undefined>;

const MARK = 'Made by the Gang of 8 extension, which keeps it up to date.';

/** A folder of the user's own, on the PATH if one is. Windows puts WindowsApps there for every user. */
export function shimPlace(env: Env, home: string, windows: boolean): { file: string; onPath: boolean } {
  const usual = [join(home, '.local', 'bin'), join(home, 'bin')];
  const apps = join(env.LOCALAPPDATA ?? join(home, 'AppData', 'Local'), 'Microsoft', 'WindowsApps');
  const folders = windows ? [...usual, apps] : usual;
  const key = (path: string): string => (windows ? resolve(path).toLowerCase() : resolve(path));
  const listed = (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean).map(key);
  const found = folders.find((folder) => listed.includes(key(folder)));
  return {
    file: join(found ?? join(home, '.local', 'bin'), windows ? 'gang8.cmd' : 'gang8'),
    onPath: found !== undefined,
  };
}

export async function writeShim(file: string, installation: Installation): Promise<void> {
  if ((await readShim(file)) === 'foreign') {
    const hint =
      'It was left as it is. If npm put it there, you have the command already; otherwise move it and try again.';
    throw new GangError('conflict', `${file} exists, and this extension did not make it.`, hint);
  }
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, textOf(file, installation));
  await chmod(file, 0o755);
}

/** After an update. One that was deleted, or that another editor has taken over, stays so. */
export async function renewShim(file: string, installation: Installation): Promise<void> {
  const found = await readShim(file);
  const isThisEditors = typeof found === 'object' && found.text.includes(familyLine(file, installation));
  if (isThisEditors && found.text !== textOf(file, installation)) await writeShim(file, installation);
}

/** Whether there was one of ours. */
export async function removeShim(file: string): Promise<boolean> {
  const isOurs = typeof (await readShim(file)) === 'object';
  if (isOurs) await rm(file);
  return isOurs;
}

async function readShim(file: string): Promise<{ text: string } | 'foreign' | undefined> {
  const stats = await lstat(file).catch(() => undefined);
  if (!stats) return undefined;
  const text = stats.isFile() && stats.size < 65_536 ? await readFile(file, 'utf8') : '';
  return text.includes(MARK) ? { text } : 'foreign';
}

function textOf(file: string, installation: Installation): string {
  return (file.endsWith('.cmd') ? batchFile : shellScript)(installation, familyLine(file, installation));
}

/** An update removes the old folder, perhaps before this extension runs again, so the script looks for another version. */
function familyLine(file: string, { extension }: Installation): string {
  const family = join(dirname(extension), basename(extension).replace(/-\d+\.\d+\.\d+[^/\\]*$/, '-'));
  return file.endsWith('.cmd')
    ? `if not exist "%GANG8_CLI%" for /d %%D in ("${inBatch(family)}*") do if exist "%%~D\\dist\\cli.js" set "GANG8_CLI=%%~D\\dist\\cli.js"`
    : `[ -f "$cli" ] || for other in ${quoteForShell(family)}*/dist/cli.js; do [ -f "$cli" ] && [ "$cli" -nt "$other" ] || cli=$other; done`;
}

const GONE = 'The Gang of 8 extension is not installed any more. Install it again, or delete';
const NO_RUNTIME = 'The editor has moved. Open it once, and this command will work again.';

function shellScript({ runtime, extension }: Installation, findAnother: string): string {
  return `#!/bin/sh
# ${MARK}
cli=${quoteForShell(join(extension, 'dist', 'cli.js'))}
${findAnother}
[ -f "$cli" ] || { echo "${GONE} $0." >&2; exit 127; }
runtime=${quoteForShell(runtime)}
[ -x "$runtime" ] || runtime=$(command -v node) || { echo "${NO_RUNTIME}" >&2; exit 127; }
GANG8_COMMAND=$0 ELECTRON_RUN_AS_NODE=1 exec "$runtime" "$cli" "$@"
`;
}

function batchFile({ runtime, extension }: Installation, findAnother: string): string {
  const lines = [
    '@echo off',
    `rem ${MARK}`,
    'setlocal DisableDelayedExpansion',
    // cmd reads a script in the console's code page, so a name such as "Zoë" can only come from a variable.
    `set "GANG8_CLI=${inBatch(join(extension, 'dist', 'cli.js'))}"`,
    findAnother,
    `if not exist "%GANG8_CLI%" (echo ${GONE} "%~f0". 1>&2 & exit /b 127)`,
    `set "GANG8_RUNTIME=${inBatch(runtime)}"`,
    'if not exist "%GANG8_RUNTIME%" set "GANG8_RUNTIME=node"',
    'set "GANG8_COMMAND=%~f0"',
    'set ELECTRON_RUN_AS_NODE=1',
    '"%GANG8_RUNTIME%" "%GANG8_CLI%" %*',
    'exit /b %errorlevel%',
  ];
  return `${lines.join('\r\n')}\r\n`;
}

function inBatch(path: string): string {
  const profile = process.env.USERPROFILE;
  const isInside = profile && path.toLowerCase().startsWith(`${profile.toLowerCase()}\\`);
  return `${isInside ? '%USERPROFILE%' : ''}${path.slice(isInside ? profile.length : 0).replaceAll('%', '%%')}`;
}

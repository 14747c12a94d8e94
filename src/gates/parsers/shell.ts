// Shell scripts, read by the shell that they name with -n, which runs nothing.
import { execa } from 'execa';
import type { GateSettings } from '../gate.ts';
import type { Parsed } from './parsers.ts';

export async function parseShell(text: string, _path: string, { machine }: GateSettings): Promise<Parsed> {
  const named = /^#!.*?\b(\w*sh)\b/.exec(text)?.[1] ?? 'bash';
  if (!['sh', 'dash', 'bash'].includes(named)) return { doubt: `There is no parser for ${named}.` };
  // Many a script says sh and means bash. Windows has a bash.exe that only starts another system.
  const bash = process.platform === 'win32' ? undefined : machine.find('bash');
  const shell = bash ?? (named === 'bash' ? undefined : machine.find('sh'));
  if (!shell) return { doubt: `There is no ${named} on this machine to read it.` };

  const options = { input: text.replaceAll('\r\n', '\n'), extendEnv: false, reject: false, timeout: 30_000 };
  const { exitCode, stderr } = await execa(shell, bash ? ['--norc', '-O', 'extglob', '-n'] : ['-n'], options);
  if (exitCode === undefined) return { doubt: `${shell} could not be started.` };
  return exitCode === 0 ? {} : { fault: stderr.replaceAll(`${shell}: `, '').slice(0, 1000) };
}

// A change to 200 files, and a way to kill the CLI in the middle of writing it.
import { readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { gang8 } from './cli.ts';
import type { Machine } from './machine.ts';
import { edit } from './script.ts';

export const MANY = Array.from({ length: 200 }, (_, n) => `${String(n).padStart(3, '0')}.txt`);
export const EDIT_MANY = MANY.map((name) => edit(name, 'old', 'new')).join('');

export const many = (text: 'old' | 'new') =>
  Object.fromEntries(MANY.map((name) => [name, `${name}\n\n${text}\n`]));

/** Kills the command once it has replaced the first file. On a busy machine that can be too late, and it says so. */
export async function killMidway(user: Machine, ...args: string[]) {
  const command = gang8(user, args);
  const watcher = watch(user.project, (_event, name) => name === MANY[0] && command.kill('SIGKILL'));
  await command;
  watcher.close();
  const written = MANY.filter((name) => readFileSync(join(user.project, name), 'utf8').includes('new'));
  return { leftMix: written.length > 0 && written.length < MANY.length };
}

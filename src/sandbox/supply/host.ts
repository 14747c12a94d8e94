// Looks at the user's own folders, where anything may be missing or unreadable.
import { type Dirent, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, sep } from 'node:path';
import type { Machine } from '../../engine/ports/services.ts';
import { objectIn } from '../../protocol/text/json.ts';
import { unique } from '../../protocol/text/words.ts';

export function realHomeOf({ env }: Machine): string {
  return realOf(env.HOME || env.USERPROFILE || homedir());
}

export function pathOf({ env }: Machine): string[] {
  const system = process.platform === 'win32' ? [] : ['/usr/bin', '/bin'];
  return unique([...(env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute), ...system]);
}

export function isWithin(path: string, folder: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

export function realOf(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

export function entriesOf(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function pathsIn(folder: string): string[] {
  return entriesOf(folder).map(({ name }) => join(folder, name));
}

export function textOf(file: string): string {
  return attempt(() => readFileSync(file, 'utf8')) ?? '';
}

export function manifestIn(folder: string): Record<string, unknown> {
  return objectIn(textOf(join(folder, 'package.json'))) ?? {};
}

export function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

// What an index keeps of each run, and what a file must do to hold that. Such a file is only a cache.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';

/** Raise it whenever a summary changes shape; older caches are then rebuilt. */
export const CACHE_VERSION = 3;

export interface IndexRow {
  id: string;
  /** The size and date of the log that it was made from. */
  stamp: string;
  /** In milliseconds, which sort faster than text. */
  created: number;
  /** As JSON. What is only printed stays in bytes, and is never decoded. */
  summary: Buffer | string;
}

export type Stamps = Map<string, string | undefined>;

export interface RowFile {
  batches(): Iterable<IndexRow[]>;
  put(row: IndexRow): void;
  remove(id: string): void;
  save(): Promise<void>;
}

/** None for a log that is gone, or has not begun. */
export function stampOf(log: string): string | undefined {
  const stats = statSync(log, { throwIfNoEntry: false });
  return stats?.size ? `${stats.size}:${stats.mtimeMs}` : undefined;
}

export function newestFirst(a: IndexRow, b: IndexRow): number {
  return b.created - a.created || (a.id < b.id ? 1 : -1);
}

export function jsonList(items: IndexRow['summary'][]): Buffer {
  const size = items.reduce((sum, item) => sum + Buffer.byteLength(item) + 1, 1);
  const list = Buffer.alloc(Math.max(size, 2), ',');
  let at = list.write('[');
  for (const item of items) at += (typeof item === 'string' ? list.write(item, at) : item.copy(list, at)) + 1;
  list.write(']', list.length - 1);
  return list;
}

/** A cache that cannot be saved is only slower next time. It is not flushed, so it must hold a checksum. */
export async function saveCache(file: string, bytes: Buffer): Promise<void> {
  const temporary = `${file}.${randomUUID()}`;
  await writeFile(temporary, bytes, { mode: 0o600 })
    .then(() => rename(temporary, file))
    .catch(() => rm(temporary, { force: true }).catch(() => {}));
}

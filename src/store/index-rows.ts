// What an index keeps of each run, and what a file must do to hold that. Such a file is only a cache.
import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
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

export interface RowFile {
  batches(): Iterable<IndexRow[]>;
  put(row: IndexRow): void;
  remove(id: string): void;
  save(): Promise<void>;
}

export function stampOf(log: Stats | undefined): string {
  return `${log?.size}:${log?.mtimeMs}`;
}

export function newestFirst(a: IndexRow, b: IndexRow): number {
  return b.created - a.created || (a.id < b.id ? 1 : -1);
}

export function jsonList(items: IndexRow['summary'][]): Buffer {
  const comma = Buffer.from(',');
  return Buffer.concat([
    Buffer.from('['),
    ...items.flatMap((item) => [comma, typeof item === 'string' ? Buffer.from(item) : item]).slice(1),
    Buffer.from(']'),
  ]);
}

/** A cache that cannot be saved is only slower next time. It is not flushed, so it must hold a checksum. */
export async function saveCache(file: string, bytes: Buffer): Promise<void> {
  const temporary = `${file}.${randomUUID()}`;
  await writeFile(temporary, bytes, { mode: 0o600 })
    .then(() => rename(temporary, file))
    .catch(() => rm(temporary, { force: true }).catch(() => {}));
}

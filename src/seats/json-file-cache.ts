// Small JSON files that every window and process shares. Each is a cache: losing one loses nothing.
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeFile } from 'atomically';
import type * as z from 'zod';
import { fingerprint } from '../protocol/hash.ts';
import { objectIn } from '../protocol/text/json.ts';

/** One file for each key, replaced whole, so that writers need no lock. */
export class JsonFileCache<T> {
  constructor(
    private readonly folder: string,
    private readonly schema: z.ZodType<T>,
  ) {}

  async get(key: unknown): Promise<T | undefined> {
    const text = await readFile(this.fileOf(key), 'utf8').catch(() => '');
    return this.schema.safeParse(objectIn(text)).data;
  }

  async put(key: unknown, value: T): Promise<void> {
    const file = this.fileOf(key);
    try {
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await writeFile(file, JSON.stringify(value), { mode: 0o600, fsync: false, timeout: 500 });
    } catch {
      // A full disk must not turn a paid reply into a failure.
    }
  }

  async remove(key: unknown): Promise<void> {
    await rm(this.fileOf(key), { force: true }).catch(() => {});
  }

  private fileOf(key: unknown): string {
    return join(this.folder, `${fingerprint(key).slice(0, 32)}.json`);
  }
}

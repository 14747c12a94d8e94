// How approved bytes get into files. The editor has its own way, so that open documents follow.
import { mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';

/** Null stands for no file. */
export interface FileWrite {
  file: string;
  before: Buffer | null;
  after: Buffer | null;
}

export interface Writer {
  /** Those of these files that have changes which are not on disk. */
  unsaved(files: string[]): string[];
  write(writes: FileWrite[]): Promise<void>;
}

export const diskWriter: Writer = {
  unsaved: () => [],

  async write(writes) {
    for (const { file, after } of writes) {
      if (after === null) {
        await rm(file, { force: true });
      } else {
        await mkdir(dirname(file), { recursive: true });
        await writeFile(file, after);
      }
    }
  },
};

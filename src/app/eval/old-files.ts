// Reads the project as a commit had it. It writes nothing to the repository, and runs none of its filters.
import { GangError } from '../../protocol/problem.ts';
import { checkPath } from '../../protocol/work/paths.ts';
import type { Git } from '../../workspace/git/git.ts';
import type { Rules } from '../../workspace/read/withheld.ts';

const FILES_AT_ONCE = 400;
const MAX_BATCH_BYTES = 2 ** 30;
export const [LINK, EXECUTABLE, SUBMODULE] = ['120000', '100755', '160000'];

export interface OldFile {
  path: string;
  mode: string;
  id: string;
}

export class OldFiles {
  /** `rules` are today's. */
  constructor(
    readonly git: Git,
    private readonly rules: Rules,
  ) {}

  async isShown({ path, mode }: Omit<OldFile, 'id'>): Promise<boolean> {
    return mode !== SUBMODULE && checkPath(path).ok && !(await this.rules.hides(path));
  }

  /** Those that seats may see. */
  async list(commit: string): Promise<OldFile[]> {
    const files: OldFile[] = [];
    for (const line of (await this.git.fields('ls-tree', '-r', '-z', commit)) ?? []) {
      const [mode = '', , id = ''] = line.slice(0, line.indexOf('\t')).split(' ');
      const file = { path: line.slice(line.indexOf('\t') + 1), mode, id };
      if (await this.isShown(file)) files.push(file);
    }
    return files;
  }

  async *read<File extends { id: string }>(files: File[]): AsyncIterable<[File, Buffer]> {
    for (let from = 0; from < files.length; from += FILES_AT_ONCE) {
      const batch = files.slice(from, from + FILES_AT_ONCE);
      const input = batch.map(({ id }) => `${id}\n`).join('');
      const all = await this.git.bytes(['cat-file', '--batch'], { input, maxBuffer: MAX_BATCH_BYTES });
      let at = 0;
      for (const file of batch) {
        const start = (all?.indexOf(10, at) ?? 0) + 1;
        const size = Number(all?.toString('latin1', at, start).split(' ')[2]);
        if (!all || Number.isNaN(size))
          throw new GangError(
            'failed',
            `git cannot read the object ${file.id}.`,
            'Fetch the whole history, and try again.',
          );
        yield [file, all.subarray(start, start + size)];
        at = start + size + 1;
      }
    }
  }
}

// The project on disk, as seats may see it.
import { readdir, readFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import type { FileRead, Project } from '../engine/ports/project.ts';
import { systemCode } from '../protocol/problem.ts';
import { confine } from './confine.ts';
import { isWithheld, Rules } from './withheld.ts';

const MAX_FILE_MB = 32;

/** `root` is a real path. `home` holds the stored runs, which may lie inside it. */
export function openProject(root: string, home: string): Project {
  const isStored = (file: string): boolean => (file + sep).startsWith(join(home, 'projects') + sep);

  async function walk(prefix: string, above: Rules): Promise<string[]> {
    const entries = await readdir(join(root, prefix), { withFileTypes: true }).catch(() => []);
    const rules =
      prefix === ''
        ? above
        : await above.enter(
            prefix,
            entries.map(({ name }) => name),
          );
    const files = entries.filter((entry) => entry.isFile()).map(({ name }) => prefix + name);
    const folders = entries
      .filter((entry) => entry.isDirectory() && !isStored(join(root, prefix, entry.name)))
      .map(({ name }) => `${prefix}${name}/`);
    const shown = (path: string): boolean => !rules.withholds(path);
    const deeper = await Promise.all(folders.filter(shown).map((folder) => walk(folder, rules)));
    return [files.filter(shown), ...deeper].flat();
  }

  return {
    root,

    async list() {
      return (await walk('', await Rules.atRoot(root))).sort();
    },

    async read(written): Promise<FileRead> {
      const place = await confine(root, written);
      if (!place.ok) return { kind: 'refused', reason: place.reason };
      const { path, file, stats } = place;
      const refuse = (why: string): FileRead => ({ kind: 'refused', reason: `${path} ${why}.` });
      if (isStored(file)) return refuse("belongs to Gang of 8's own store");
      if (!stats) return { kind: 'missing' };
      if (await isWithheld(root, path))
        return refuse('is withheld, because the project ignores it or it may hold secrets');
      if (stats.size > MAX_FILE_MB * 2 ** 20) return refuse(`is larger than the limit of ${MAX_FILE_MB} MB`);
      return readFile(file).then(
        (bytes) => ({ kind: 'file', bytes }),
        (error: unknown) => refuse(`cannot be read (${systemCode(error)})`),
      );
    },
  };
}

// The project as seats may see it: its files on disk, with the person's unsaved text in their place.
import { readdir, realpath } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import type { FileRead, Project } from '../engine/ports/project.ts';
import { checkPath } from '../protocol/paths.ts';
import { systemCode } from '../protocol/problem.ts';
import { unique } from '../protocol/words.ts';
import { Confinement } from './confine.ts';
import { rebase, type Site } from './rebase.ts';
import { lookAt } from './target.ts';
import { isWithheld, Rules } from './withheld.ts';

/** `home` holds the stored runs, which may lie inside the project. */
export function openProject(site: Site, home: string): Project {
  const { root, writer } = site;
  const confinement = new Confinement(root);
  const isStored = (path: string): boolean =>
    ['projects', 'deliveries'].some((name) => (join(root, path) + sep).startsWith(join(home, name) + sep));

  async function walk(prefix: string, above: Rules): Promise<string[]> {
    const entries = await readdir(join(root, prefix), { withFileTypes: true }).catch(() => []);
    const names = entries.map(({ name }) => name);
    const rules = prefix === '' ? above : await above.enter(prefix, names);
    const files = entries.filter((entry) => entry.isFile()).map(({ name }) => prefix + name);
    const folders = entries
      .filter((entry) => entry.isDirectory() && !isStored(prefix + entry.name))
      .map(({ name }) => `${prefix}${name}/`);
    const shown = (path: string): boolean => !rules.withholds(path);
    const deeper = await Promise.all(folders.filter(shown).map((folder) => walk(folder, rules)));
    return [files.filter(shown), ...deeper].flat();
  }

  async function read(path: string): Promise<FileRead> {
    if (isStored(path)) return { kind: 'refused', reason: `${path} belongs to Gang of 8's own store.` };
    const target = await lookAt(confinement, writer, path);
    if (!target.ok && !target.linked) return { kind: 'refused', reason: target.reason };
    if (target.ok && target.bytes === null) return { kind: 'missing' };
    if (await isWithheld(root, path)) {
      const reason = `${path} is withheld, because the project ignores it or it may hold secrets. The developer can allow it with the line "!${path}" in .gang8ignore.`;
      return { kind: 'refused', reason };
    }
    if (!target.ok) return readThroughLink(path, target.reason);
    return target.bytes ? { kind: 'file', bytes: target.bytes } : { kind: 'missing' };
  }

  /** A link to another file of the project, as AGENTS.md often is, reads as that file and under its rules. */
  async function readThroughLink(path: string, reason: string): Promise<FileRead> {
    const real = await realpath(join(root, path)).catch(() => undefined);
    const inside = checkPath(real ? relative(root, real) : '');
    const found = inside.ok && inside.path !== path ? await read(inside.path) : undefined;
    if (!inside.ok || found?.kind !== 'file') return { kind: 'refused', reason };
    return { ...found, fixed: `${path} is a symbolic link to ${inside.path}; change that file instead.` };
  }

  return {
    root,

    async list() {
      const rules = await Rules.atRoot(root);
      const allowed = await Promise.all([...rules.allowed].map((path) => confinement.place(path)));
      const named = allowed.flatMap((place) => (place.ok && place.stats ? [place.path] : []));
      return unique([...(await walk('', rules)), ...named]).sort();
    },

    async read(written) {
      const checked = checkPath(written);
      if (!checked.ok) return { kind: 'refused', reason: `${checked.reason}.` };
      return read(checked.path).catch((error: unknown) => {
        if (!systemCode(error)) throw error;
        return { kind: 'refused', reason: `${checked.path} cannot be read (${systemCode(error)}).` };
      });
    },

    rebase: (changeset) => rebase(site, changeset, (path) => isWithheld(root, path)),
  };
}

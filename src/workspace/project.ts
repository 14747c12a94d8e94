// The project as seats may see it: its files on disk, with the person's unsaved text in their place.
import { realpath } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FileRead, Project } from '../engine/ports/project.ts';
import { checkPath } from '../protocol/paths.ts';
import { systemCode } from '../protocol/problem.ts';
import { withPaths } from '../protocol/sorted-paths.ts';
import { Confinement } from './confine.ts';
import { Listing } from './listing.ts';
import { type Destination, rebase } from './rebase.ts';
import { sift } from './sieve.ts';
import { lookAt } from './target.ts';
import { isWithheld, Rules } from './withheld.ts';

/** `home` holds the stored runs, which may lie inside the project. */
export function openProject(destination: Destination, home: string): Project {
  const { root, writer } = destination;
  const confinement = new Confinement(root);
  const stores = ['projects', 'deliveries'].map((name) => join(home, name, sep));
  const isStored = (path: string): boolean => stores.some((store) => join(root, path, sep).startsWith(store));

  const holdsStore = isStored('') || stores.some((store) => store.startsWith(join(root, sep)));
  const listing = new Listing(root, (folder) => holdsStore && isStored(folder));
  let turn = Promise.resolve();
  let asked: Promise<readonly string[]> | undefined;

  async function list(): Promise<readonly string[]> {
    const rules = await Rules.atRoot(root);
    const allowed = await Promise.all([...rules.allowed].map((path) => confinement.place(path)));
    const named = allowed.flatMap((place) => (place.ok && place.stats ? [place.path] : []));
    return withPaths(await listing.files(rules), named);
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

    list() {
      // Packages that work side by side ask at the same moments, and share one walk.
      asked ??= list().finally(() => {
        asked = undefined;
      });
      const files = asked;
      // Each then goes through the list, so each gets a turn of the event loop to itself.
      turn = Promise.allSettled([turn, files]).then(() => nextTurn());
      return turn.then(() => files);
    },

    async sift(paths, text) {
      const typed = new Set(writer.unsavedFiles?.().map((file) => relative(root, file).replaceAll(sep, '/')));
      const found = new Set(await sift(root, paths, text));
      return paths.filter((path) => found.has(path) || typed.has(path));
    },

    async read(written) {
      const checked = checkPath(written);
      if (!checked.ok) return { kind: 'refused', reason: `${checked.reason}.` };
      return read(checked.path).catch((error: unknown) => {
        if (!systemCode(error)) throw error;
        return { kind: 'refused', reason: `${checked.path} cannot be read (${systemCode(error)}).` };
      });
    },

    rebase: (changeset) => rebase(destination, changeset, (path) => isWithheld(root, path)),
  };
}

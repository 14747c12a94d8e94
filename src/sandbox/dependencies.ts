// The project's installed packages, which commands need and seats never see. They are linked into a copy, read-only.
import { existsSync } from 'node:fs';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { unique } from '../protocol/text/words.ts';
import { entriesOf, isWithin, realOf } from './supply/host.ts';
import type { Scratch } from './supply/scratch.ts';
import { isVirtualenv, virtualenvsIn } from './supply/virtualenvs.ts';

/** Tools expect to write these, so each copy starts without them. */
export const CACHES = /^\.(cache|vite|vite-temp|vitest|tmp)$/;
const PYTHON_MANIFEST = /(^|\/)(pyproject\.toml|setup\.py|requirements\.txt|Pipfile)$/;

/** The folders of installed packages, relative to the project. `listed` are the files that seats may see. */
export function dependenciesOf(root: string, listed: readonly string[]): string[] {
  const foldersOf = (isMark: (path: string) => boolean): string[] =>
    unique(['.', ...listed.filter(isMark).map(posix.dirname)]);
  const folders = unique([
    ...foldersOf((path) => path.endsWith('/package.json'))
      .map((folder) => posix.join(folder, 'node_modules'))
      .filter((folder) => isNodeModules(join(root, folder))),
    ...foldersOf((path) => PYTHON_MANIFEST.test(path)).flatMap((folder) =>
      virtualenvsIn(join(root, folder)).map((venv) => posix.join(folder, basename(venv))),
    ),
  ]);
  return folders.filter((folder) => !folders.some((other) => folder.startsWith(`${other}/`)));
}

/** A repository can hold a link of that name, to any folder of the person's. */
export function isNodeModules(folder: string): boolean {
  return existsSync(folder) && basename(realOf(folder)).includes('node_modules');
}

/** Where in the copy a real path of a workspace is to be found, if it is. */
export type Turn = (real: string) => string | undefined;

/** The entries of a folder of packages by name, as `left-pad`, `@scope/name` and `.bin/tool`. */
export function packagesIn(folder: string): Map<string, string> {
  const namesIn = (inner: string): string[] =>
    entriesOf(join(folder, inner)).flatMap(({ name }) => {
      if (CACHES.test(name)) return [];
      return !inner && /^(@|\.bin$)/.test(name) ? namesIn(name) : posix.join(inner, name);
    });
  return new Map(namesIn('').map((name) => [name, join(folder, name)]));
}

/**
 * Links each package, not the folder, so that tools can keep their caches beside them. A workspace's link back
 * into the project is turned to the copy, where the change is.
 */
export async function linkEach(
  scratch: Scratch,
  packages: Map<string, string>,
  to: string,
  turn: Turn,
): Promise<void> {
  scratch.folder(to);
  for (const [name, source] of packages) {
    const link = join(to, name);
    if (scratch.leadsTo(link, source)) continue;
    const real = realOf(source);
    const isInstalled = real.includes(`${sep}node_modules${sep}`) || isVirtualenv(dirname(source));
    await scratch.bring(source, link, isInstalled ? undefined : turn(real));
  }
}

export function turnInto(copy: string, original: string): Turn {
  return (real) => (isWithin(real, original) ? join(copy, relative(original, real)) : undefined);
}

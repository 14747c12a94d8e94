// What commands leave on disk, and its removal.
import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

export interface Places {
  /** The folder for packages that are installed into the run. */
  packages: string;
  /** How the path of each throwaway copy begins. */
  copies: string;
  /** The folder for the sessions' work trees. */
  trees: string;
}

export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove()
    .catch(() => unlock(folder).then(remove))
    .catch(() => {});
}

/** Tests leave folders that nobody may write, and nothing can be removed from those. */
async function unlock(path: string): Promise<void> {
  if (!(await lstat(path)).isDirectory()) return;
  await chmod(path, 0o700);
  for (const name of await readdir(path)) await unlock(join(path, name));
}

/** A copy is left behind only by a process that was killed. */
export async function removeLeftovers({ packages, copies, trees }: Places): Promise<void> {
  const names = await readdir(dirname(copies)).catch(() => []);
  const left = names
    .filter((name) => name.startsWith(basename(copies)))
    .map((name) => join(dirname(copies), name));
  await Promise.all([packages, trees, ...left].map(removeFolder));
}

/** A sparse file counts for what it takes. */
export async function diskUsage(path: string): Promise<number> {
  const found = await lstat(path).catch(() => undefined);
  if (!found?.isDirectory()) return found ? Math.min(found.size, found.blocks * 512 || found.size) : 0;
  let size = 0;
  for (const name of await readdir(path).catch(() => [])) size += await diskUsage(join(path, name));
  return size;
}

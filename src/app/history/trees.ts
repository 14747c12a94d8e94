// The work trees that runs have left on disk. A run at rest can always make its trees again.
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { diskUsage, removeFolder } from '../../sandbox/leftovers.ts';
import { claim, ownerOf } from '../../store/ownership.ts';
import type { Context } from '../context.ts';

export interface LeftTrees {
  run: string;
  bytes: number;
  modified: number;
}

/** It has one folder for each run. */
export function treesFolder({ host, store }: Pick<Context, 'host' | 'store'>): string {
  return host.stages ? join(host.stages, 'trees', basename(store.folder)) : join(store.folder, 'trees');
}

/** Not those in use, which would otherwise push other runs out of the store. */
export async function measureTrees(context: Context): Promise<LeftTrees[]> {
  const [folder, { store }] = [treesFolder(context), context];
  const found: LeftTrees[] = [];
  for (const run of await readdir(folder).catch(() => [])) {
    if (store.has(run) && ownerOf(store.run(run).owners)) continue;
    const log = await stat(store.logOf(run)).catch(() => undefined);
    found.push({ run, bytes: await diskUsage(join(folder, run)), modified: log?.mtimeMs ?? 0 });
  }
  return found.sort((a, b) => a.modified - b.modified);
}

/** False if the run has been taken up meanwhile. */
export async function removeTrees(context: Context, run: string): Promise<boolean> {
  const { store } = context;
  const ownership = store.has(run) ? claim(store.run(run).owners) : undefined;
  if (store.has(run) && !ownership) return false;
  await removeFolder(join(treesFolder(context), run));
  ownership?.release();
  return true;
}

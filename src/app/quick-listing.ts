// The list of runs for scripts that poll it, with none of the coordinator loaded.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { openJournals, ProjectStore } from '../store/layout.ts';
import { readListing, saveListing } from '../store/listing.ts';
import type { Host } from './host.ts';
import { isNoProject, storeHome } from './places.ts';

/** The runs of `run.list`, as JSON. Undefined where the coordinator must have a say first. */
export async function listedRuns({
  env,
  folder,
  assets,
}: Pick<Host, 'env' | 'folder' | 'assets'>): Promise<Buffer | undefined> {
  const home = storeHome(env);
  // A delivery may need to be put back, or a workspace may stand in for this folder.
  if (openJournals(home).length > 0 || isNoProject(env, folder)) return undefined;
  const store = new ProjectStore(home, realpathSync.native(folder));
  return readListing(store) ?? listAfresh(store, assets);
}

async function listAfresh(store: ProjectStore, assets: string): Promise<Buffer> {
  const { RunIndex } = await import('../store/run-index.ts');
  const rows = await new RunIndex(store, join(assets, 'sql-wasm.wasm')).rows();
  const summaries = rows.map(({ summary }) => summary);
  for (const [at, { isRunning, parsed }] of rows.entries()) {
    if (!isRunning || !parsed) continue;
    const [{ History }, { OpenLogs }] = await Promise.all([
      import('./history.ts'),
      import('../store/open-logs.ts'),
    ]);
    summaries[at] = JSON.stringify(new History(store, new OpenLogs(), assets).standing(parsed));
  }
  const list = Buffer.from(`[${summaries.join(',')}]`);
  // A run whose owner dies changes, although its log does not.
  if (rows.length > 0 && !rows.some(({ isRunning }) => isRunning)) saveListing(store, rows, list);
  return list;
}

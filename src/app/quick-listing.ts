// The list of runs for scripts that poll it, with none of the coordinator loaded.
import { realpathSync } from 'node:fs';
import type { RunSummary } from '../protocol/report.ts';
import { type IndexRow, jsonList } from '../store/index-rows.ts';
import { openJournals, ProjectStore } from '../store/layout.ts';
import { Listing } from '../store/listing.ts';
import { RunIndex } from '../store/run-index.ts';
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
  const listing = await Listing.open(store);
  const current = listing.current();
  if (current) return current;
  const summaries: IndexRow['summary'][] = [];
  for (const { summary, isRunning, parsed } of await new RunIndex(store, async () => listing).rows())
    summaries.push(isRunning && parsed ? await standing(parsed, store, assets) : summary);
  return jsonList(summaries);
}

async function standing(run: RunSummary, store: ProjectStore, assets: string): Promise<string> {
  const [{ History }, { OpenLogs }] = await Promise.all([
    import('./history.ts'),
    import('../store/open-logs.ts'),
  ]);
  return JSON.stringify(new History(store, new OpenLogs(), assets).standing(run));
}

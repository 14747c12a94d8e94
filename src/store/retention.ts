// Keeps a project's store from growing without end. Only old runs that have ended are ever removed.
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fold, isFinal } from '../protocol/state.ts';
import type { ProjectStore } from './layout.ts';
import { LogReader } from './log.ts';

const DAY_MS = 86_400_000;
const CAP_BYTES = 2 * 2 ** 30;
const KEPT_DAYS = 30;

/** At most once a day: removes the oldest such runs until the store is under its cap. */
export async function trimStore(store: ProjectStore): Promise<void> {
  const marker = join(store.folder, 'trimmed');
  const last = await stat(marker).catch(() => undefined);
  if (last && Date.now() - last.mtimeMs < DAY_MS) return;
  await writeFile(marker, new Date().toISOString());

  const runs = [];
  for (const id of store.ids().filter((known) => store.has(known))) {
    const { log, blobs } = store.run(id);
    const { mtimeMs, size } = await stat(log);
    runs.push({ log, mtimeMs, size: size + (await sizeOf(blobs)) });
  }
  let total = runs.reduce((sum, { size }) => sum + size, 0);
  for (const { log, mtimeMs, size } of runs.sort((a, b) => a.mtimeMs - b.mtimeMs)) {
    if (total <= CAP_BYTES || Date.now() - mtimeMs < KEPT_DAYS * DAY_MS) return;
    if (!hasEnded(log)) continue;
    // The log goes first, so that a crash leaves no run that has lost its files.
    await rm(log);
    await rm(dirname(log), { recursive: true, force: true });
    total -= size;
  }
}

async function sizeOf(folder: string): Promise<number> {
  let total = 0;
  for (const name of await readdir(folder).catch(() => [])) total += (await stat(join(folder, name))).size;
  return total;
}

/** A run that is damaged, or of a newer version, is not ours to judge. */
function hasEnded(log: string): boolean {
  try {
    return isFinal(fold(new LogReader(log).catchUp().events).status);
  } catch {
    return false;
  }
}

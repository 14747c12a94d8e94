// The last list of runs that a script was given, kept beside the index. While no log has changed it is given again,
// which spares compiling SQLite: that alone takes several times as long as Node takes to start.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import type { ProjectStore } from './layout.ts';

/** Raise it whenever a summary changes shape; older caches are then rebuilt. */
export const CACHE_VERSION = 2;

interface Stamped {
  id: string;
  stamp: string;
}

export function stampOf(log: Stats | undefined): string {
  return `${log?.size}:${log?.mtimeMs}`;
}

export function readListing(store: ProjectStore): Buffer | undefined {
  if (!existsSync(store.listing)) return undefined;
  const logs = store.ids().flatMap((id) => {
    const stats = statSync(store.logOf(id), { throwIfNoEntry: false });
    return stats?.size ? { id, stamp: stampOf(stats) } : [];
  });
  const kept = readFileSync(store.listing);
  const list = kept.subarray(kept.indexOf('\n') + 1);
  return kept.toString('latin1', 0, kept.length - list.length) === headingOf(logs, list) ? list : undefined;
}

export function saveListing(store: ProjectStore, logs: Stamped[], list: Buffer): void {
  const temporary = `${store.listing}.${randomUUID()}`;
  try {
    writeFileSync(temporary, Buffer.concat([Buffer.from(headingOf(logs, list)), list]), { mode: 0o600 });
    renameSync(temporary, store.listing);
  } catch {
    // A cache that cannot be saved is only slower next time.
    rmSync(temporary, { force: true });
  }
}

/** It covers the list too, so that damage reads as staleness. */
function headingOf(logs: Stamped[], list: Buffer): string {
  const stamps = logs.map(({ id, stamp }) => id + stamp).sort();
  return `${CACHE_VERSION} ${createHash('sha1').update(stamps.join()).update(list).digest('hex')}\n`;
}

// A run's log, open for writing for as long as this process owns the run.
import type { RunFolder } from './layout.ts';
import { LogWriter } from './log.ts';
import { claim } from './ownership.ts';

export interface OwnedLog {
  log: LogWriter;
  release(): void;
}

/** Undefined if another owner has the run. */
export function ownLog(
  folder: RunFolder,
  { force = false, after = 0, onAppend = (): void => {} } = {},
): OwnedLog | undefined {
  const ownership = claim(folder.owners, { force, after });
  if (!ownership) return undefined;
  try {
    const log = new LogWriter(folder.log, ownership, onAppend);
    const release = (): void => {
      log.close();
      ownership.release();
    };
    const last = log.events.at(-1)?.epoch ?? 0;
    if (last < ownership.epoch || after > 0) return { log, release };
    // The run was restored without its owners. Lines under a lower epoch would be ignored as a superseded writer's.
    const renewed = ownLog(folder, { force: true, after: last, onAppend });
    release();
    return renewed;
  } catch (error) {
    ownership.release();
    throw error;
  }
}

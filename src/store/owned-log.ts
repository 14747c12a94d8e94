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
  { force = false, onAppend = (): void => {} } = {},
): OwnedLog | undefined {
  const ownership = claim(folder.owners, { force });
  if (!ownership) return undefined;
  try {
    const log = new LogWriter(folder.log, ownership, onAppend);
    const release = (): void => {
      log.close();
      ownership.release();
    };
    return { log, release };
  } catch (error) {
    ownership.release();
    throw error;
  }
}

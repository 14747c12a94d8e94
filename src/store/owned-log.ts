// A run's log, open for writing for as long as this process owns the run.
import type { RunFolder } from './layout.ts';
import { type LogReader, LogWriter } from './log.ts';
import { claim } from './ownership.ts';

export interface OwnedLog {
  log: LogWriter;
  release(): void;
}

interface Options {
  force?: boolean;
  /** An epoch that the new one must pass. */
  after?: number;
  onAppend?(): void;
  /** Spares reading again what this process has already read. */
  read?(): LogReader;
}

/** Undefined if another owner has the run. */
export function ownLog(folder: RunFolder, options: Options = {}): OwnedLog | undefined {
  const { force = false, after = 0, onAppend = (): void => {}, read } = options;
  const ownership = claim(folder.owners, { force, after });
  if (!ownership) return undefined;
  try {
    const log = new LogWriter(folder.log, ownership, onAppend, read);
    const release = (): void => {
      log.close();
      ownership.release();
    };
    const last = log.events.at(-1)?.epoch ?? 0;
    if (last < ownership.epoch || after > 0) return { log, release };
    // The run was restored without its owners. Lines under a lower epoch would be ignored as a superseded writer's.
    const renewed = ownLog(folder, { ...options, force: true, after: last });
    release();
    return renewed;
  } catch (error) {
    ownership.release();
    throw error;
  }
}

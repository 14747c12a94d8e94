// The few logs that were read last, kept open, so that following a long run costs only what it adds.
import { statSync } from 'node:fs';
import type { RunEvent } from '../protocol/events.ts';
import { fold, type RunState, reduce } from '../protocol/state.ts';
import { LogReader } from './log.ts';

interface Open {
  reader: LogReader;
  modified: number;
  /** The state after `last`. */
  folded?: { state: RunState; last: RunEvent };
}

const KEPT = 4;

export class OpenLogs {
  private readonly open = new Map<string, Open>();

  /** The state is absent while the log is empty. */
  read(file: string): { events: readonly RunEvent[]; state?: RunState } {
    const log = this.catchUp(file);
    const { events } = log.reader;
    const [last, before] = [events.at(-1), log.folded];
    if (!last) return { events };
    const grewFromIt = before && events[before.last.seq - 1] === before.last;
    const state = grewFromIt ? events.slice(before.last.seq).reduce(reduce, before.state) : fold(events);
    log.folded = { state, last };
    return { events, state };
  }

  /** A reader of its own for the caller, which has already read all that there is. */
  follow(file: string): LogReader {
    return this.catchUp(file).reader.copy();
  }

  /** A log that has done anything but grow by sound lines is read afresh, and so checked in full. */
  private catchUp(file: string): Open {
    const { size, mtimeMs: modified } = statSync(file);
    const known = this.open.get(file);
    this.open.delete(file);
    const isReusable =
      known && (size > known.reader.size || (size === known.reader.size && modified === known.modified));
    const log =
      isReusable && grows(known.reader)
        ? { ...known, modified }
        : { reader: new LogReader(file).catchUp(), modified };
    this.open.set(file, log);
    for (const stale of [...this.open.keys()].slice(0, -KEPT)) this.open.delete(stale);
    return log;
  }
}

function grows(reader: LogReader): boolean {
  try {
    reader.catchUp();
    return true;
  } catch {
    return false;
  }
}

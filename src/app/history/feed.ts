// The one subscription: a run's events after a sequence number, whichever process writes them.
import { EventEmitter } from 'node:events';
import { unwatchFile, utimesSync, watchFile } from 'node:fs';
import type { RunEvent } from '../../protocol/run/events.ts';
import type { Live } from '../../protocol/run/live.ts';
import type { ProjectStore } from '../../store/layout.ts';
import { readLive, writeLive } from '../../store/live-file.ts';
import type { LogReader } from '../../store/log.ts';
import type { OpenLogs } from '../../store/open-logs.ts';
import { ownerOf } from '../../store/ownership.ts';

export interface Listener {
  onEvents?(events: RunEvent[]): void;
  /** All that is under way now, whenever that changes. */
  onLive?(items: Live[]): void;
}

export type Unsubscribe = () => void;

const POLL_MS = 100;
const LIST_POLL_MS = 500;

export class Feed {
  private readonly emitter = new EventEmitter<{
    appended: [string];
    live: [string];
  }>().setMaxListeners(0);

  private readonly showing = new Map<string, Live[]>();

  constructor(
    private readonly store: ProjectStore,
    private readonly logs: OpenLogs,
  ) {}

  /** Ending a subscription first hands over whatever is already in the log. */
  subscribe(run: string, after: number, listener: Listener): Unsubscribe {
    const reader = this.logs.follow(this.store.run(run).log);
    let seen = after;
    const look = (): void => {
      const fresh = catchUp(reader).slice(seen);
      seen += fresh.length;
      if (fresh.length > 0) listener.onEvents?.(fresh);
    };
    let shown = '[]';
    const lookLive = (): void => {
      const items = listener.onLive ? this.liveOf(run) : [];
      const now = JSON.stringify(items);
      if (now === shown) return;
      shown = now;
      listener.onLive?.(items);
    };
    const onLive = (id: string): void => {
      if (id !== run) return;
      // A command's output makes sense only after the event that began it.
      look();
      lookLive();
    };
    const timer = setInterval(() => onLive(run), POLL_MS).unref();
    let scheduled: NodeJS.Immediate | undefined;
    // Deferred, so that a listener can neither slow nor break the step that wrote the event.
    const soon = (): void => {
      clearImmediate(scheduled);
      scheduled = setImmediate(look);
    };
    const onAppended = (id: string): unknown => id === run && soon();
    this.emitter.on('appended', onAppended);
    this.emitter.on('live', onLive);
    soon();
    return () => {
      clearInterval(timer);
      clearImmediate(scheduled);
      this.emitter.off('appended', onAppended);
      this.emitter.off('live', onLive);
      look();
    };
  }

  /** Other processes are heard through the date of the folder of runs, which every writer touches. */
  onChange(listener: () => void): Unsubscribe {
    const changed = (): void => listener();
    this.emitter.on('appended', changed);
    watchFile(this.store.runs, { interval: LIST_POLL_MS, persistent: false }, changed);
    return () => {
      this.emitter.off('appended', changed);
      unwatchFile(this.store.runs, changed);
    };
  }

  appended(run: string): void {
    try {
      utimesSync(this.store.runs, new Date(), new Date());
    } catch {
      // Other windows then learn of it with the next change.
    }
    this.emitter.emit('appended', run);
  }

  liveOf(run: string): Live[] {
    const { live, owners } = this.store.run(run);
    const items = this.showing.get(run) ?? readLive(live);
    // An owner that crashed has left its file behind.
    return this.showing.has(run) || (items.length > 0 && ownerOf(owners)) ? items : [];
  }

  show(run: string, items: Live[]): void {
    if (items.length > 0) this.showing.set(run, items);
    else this.showing.delete(run);
    writeLive(this.store.run(run).live, items);
    this.emitter.emit('live', run);
  }
}

/** A log that has been damaged or deleted stops growing here; the next operation on it says why. */
function catchUp(reader: LogReader): RunEvent[] {
  try {
    return reader.catchUp().events;
  } catch {
    return reader.events;
  }
}

// The one subscription: a run's events after a sequence number, whichever process writes them.
import { EventEmitter } from 'node:events';
import type { Delta, RunEvent } from '../protocol/events.ts';
import type { ProjectStore } from '../store/layout.ts';
import { LogReader } from '../store/log.ts';

export interface Listener {
  onEvents?(events: RunEvent[]): void;
  /** Only for runs of this process, since typing is never stored. */
  onDelta?(delta: Delta): void;
}

export type Unsubscribe = () => void;

const POLL_MS = 250;

export class Feed {
  private readonly emitter = new EventEmitter<{
    appended: [string];
    delta: [string, Delta];
  }>().setMaxListeners(0);

  constructor(private readonly store: ProjectStore) {}

  /** Ending a subscription first hands over whatever is already in the log. */
  subscribe(run: string, after: number, listener: Listener): Unsubscribe {
    const reader = new LogReader(this.store.run(run).log).catchUp();
    let seen = after;
    const look = (): void => {
      const fresh = catchUp(reader).slice(seen);
      seen += fresh.length;
      if (fresh.length > 0) listener.onEvents?.(fresh);
    };
    const onDelta = (id: string, delta: Delta): void => {
      if (id === run) listener.onDelta?.(delta);
    };
    const timer = setInterval(look, POLL_MS).unref();
    let scheduled: NodeJS.Immediate | undefined;
    // Deferred, so that a listener can neither slow nor break the step that wrote the event.
    const soon = (): void => {
      clearImmediate(scheduled);
      scheduled = setImmediate(look);
    };
    const stopHearing = this.onChange((id) => id === run && soon());
    this.emitter.on('delta', onDelta);
    soon();
    return () => {
      clearInterval(timer);
      clearImmediate(scheduled);
      stopHearing();
      this.emitter.off('delta', onDelta);
      look();
    };
  }

  /** Hears of every run that this process writes to. */
  onChange(listener: (run: string) => void): Unsubscribe {
    this.emitter.on('appended', listener);
    return () => this.emitter.off('appended', listener);
  }

  appended(run: string): void {
    this.emitter.emit('appended', run);
  }

  typed(run: string, delta: Delta): void {
    this.emitter.emit('delta', run, delta);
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

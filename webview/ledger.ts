// What the panel knows of a run. Each event is taken in once, so an update costs only what it adds.
import { Steps } from '../src/protocol/display/steps.ts';
import type { EventOf, RunEvent } from '../src/protocol/run/events.ts';
import { endsWork, fold, type RunState, reduce } from '../src/protocol/run/state.ts';

/** Times are working time, so that a night spent waiting for approval does not flatten the chart. */
export interface Span {
  call: EventOf<'call.started'>;
  from: number;
  /** Absent while the call is under way. */
  to?: number;
  failed?: boolean;
}

export interface PackageRecord {
  /** Milliseconds in finished calls of its authors. */
  writing: number;
  gates?: EventOf<'gates.ran'>;
  reviews: EventOf<'review.given'>[];
}

export class Ledger {
  readonly events: RunEvent[] = [];
  readonly spans: Span[] = [];
  readonly steps = new Steps();
  /** Whether files were staged since the last result. */
  hasUnchecked = false;
  private readonly packages = new Map<string, PackageRecord>();
  private readonly open = new Map<string, Span>();
  state: RunState;

  constructor(events: RunEvent[]) {
    this.state = fold(events.slice(0, 1));
    this.add(events);
  }

  add(events: RunEvent[]): void {
    for (const event of events) {
      const before = this.state.workedMs;
      this.state = reduce(this.state, event);
      this.events.push(event);
      this.steps.add(event);
      this.hasUnchecked = event.type === 'files.staged' || (this.hasUnchecked && !endsWork(event));
      this.take(event, event.type === 'run.continued' ? before : this.state.workedMs);
    }
  }

  recordOf(id: string): PackageRecord {
    const record = this.packages.get(id) ?? { writing: 0, reviews: [] };
    this.packages.set(id, record);
    return record;
  }

  /** With the calls that are still under way. */
  writingTime(id: string, now: number): number {
    return [...this.open.values()]
      .filter(({ call }) => call.package === id && call.role === 'author')
      .reduce((sum, { from }) => sum + now - from, this.recordOf(id).writing);
  }

  private take(event: RunEvent, now: number): void {
    if (event.type === 'call.started') {
      const span = { call: event, from: now };
      this.spans.push(span);
      this.open.set(event.key, span);
    } else if (event.type === 'call.finished') {
      this.close(event.key, now, event.failure !== undefined);
    } else if (event.type === 'run.stopped' || event.type === 'run.continued') {
      for (const key of this.open.keys()) this.close(key, now, true);
    } else if (event.type === 'gates.ran' && event.package) {
      this.recordOf(event.package).gates = event;
    } else if (event.type === 'review.given' && event.package) {
      this.recordOf(event.package).reviews.push(event);
    }
  }

  private close(key: string, now: number, failed: boolean): void {
    const span = this.open.get(key);
    if (!span) return;
    this.open.delete(key);
    Object.assign(span, { to: now, failed });
    if (span.call.package && span.call.role === 'author')
      this.recordOf(span.call.package).writing += now - span.from;
  }
}

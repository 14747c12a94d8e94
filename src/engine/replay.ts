// What the log already holds, by step key.
import type { EventOf, RunEvent } from '../protocol/events.ts';
import { fingerprint } from '../protocol/hash.ts';
import type { Decision, Guidance, Pending } from '../protocol/request.ts';

export class Replay {
  readonly steps = new Map<string, EventOf<'step.finished'>>();
  readonly calls = new Map<string, EventOf<'call.finished'>>();
  readonly deliveries = new Map<string, EventOf<'delivery.finished'>>();
  readonly requests = new Map<string, Pending>();
  readonly decisions = new Map<string, Decision>();
  /** Null until a resume lifts the halt. */
  readonly halts = new Map<string, Guidance | null>();
  /** Whether a person agreed to redo the steps whose inputs no longer match. */
  mayRedo = false;
  private readonly notes = new Map<string, RunEvent>();
  private diverged = false;

  constructor(events: readonly RunEvent[]) {
    for (const event of events) this.add(event);
  }

  add(event: RunEvent): void {
    switch (event.type) {
      case 'step.finished':
        this.steps.set(event.key, event);
        break;
      case 'call.finished':
        this.calls.set(event.key, event);
        break;
      case 'delivery.finished':
        this.deliveries.set(event.key, event);
        break;
      case 'request.opened':
        this.requests.set(event.key, event.request);
        break;
      case 'request.decided':
        this.decisions.set(event.id, event.decision);
        break;
      case 'run.halted':
        this.halts.set(event.key, null);
        break;
      case 'run.stopped':
        this.diverged = event.error?.code === 'diverged';
        break;
      case 'run.resumed':
        this.mayRedo ||= this.diverged;
        for (const [key, lifted] of this.halts) this.halts.set(key, lifted ?? event.guidance);
        break;
      default:
        if ('key' in event) this.notes.set(event.key, event);
    }
  }

  hasNote(note: { key: string }): boolean {
    const event = this.notes.get(note.key);
    if (!event) return false;
    const { v, seq, at, epoch, prev, hash, ...body } = event;
    return fingerprint(body) === fingerprint(note);
  }

  isApproved(changeset: string): boolean {
    return [...this.requests.values()].some(
      (request) => request.changeset === changeset && this.decisions.get(request.id)?.verdict === 'approve',
    );
  }
}

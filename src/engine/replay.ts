// What the log already holds, by step key.
import { fingerprint } from '../protocol/hash.ts';
import type { Problem } from '../protocol/problem.ts';
import type { EventOf, RunEvent } from '../protocol/run/events.ts';
import type { Decision, Guidance, Pending } from '../protocol/run/request.ts';
import { packageOfKey } from '../protocol/work/plan.ts';
import type { Hearer } from './ports/seats.ts';

export class Replay {
  readonly steps = new Map<string, EventOf<'step.finished'>>();
  readonly prompts = new Map<string, EventOf<'call.started'>>();
  readonly calls = new Map<string, EventOf<'call.finished'>>();
  readonly deliveries = new Map<string, EventOf<'delivery.finished'>>();
  readonly requests = new Map<string, Pending>();
  readonly decisions = new Map<string, Decision>();
  /** Null until a resume lifts the halt. */
  readonly halts = new Map<string, Guidance | null>();
  /** Whether a person agreed to redo the steps whose inputs no longer match. */
  mayRedo = false;
  /** The earliest step that was done again with another input. What was recorded after it may rest on it. */
  redoneFrom = Number.POSITIVE_INFINITY;
  /** Guidance that no halt may have taken, as when the run was merely paused, and then whatever the person said later. */
  readonly lateWords: Guidance[] = [];
  /** Those of them that were said to the run at work. */
  readonly steers: Guidance[] = [];
  private readonly notes = new Map<string, RunEvent>();
  private stoppedBy: Problem | undefined;
  /** Of the halts that stand. */
  private readonly haltMessages = new Map<string, string | undefined>();

  constructor(events: readonly RunEvent[]) {
    for (const event of events) this.add(event);
  }

  add(event: RunEvent): void {
    switch (event.type) {
      case 'step.finished':
        this.redoneFrom = Math.min(this.redoneFrom, this.steps.get(event.key)?.seq ?? this.redoneFrom);
        this.steps.set(event.key, event);
        break;
      case 'call.started':
        this.prompts.set(event.key, event);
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
        if (this.lateWords.length > 0 && this.isComment(event))
          this.lateWords.push({ text: event.decision.text });
        break;
      case 'run.steered': {
        const said = { text: event.text, package: event.package };
        this.steers.push(said);
        this.lateWords.push(said);
        break;
      }
      case 'run.halted':
        this.halts.set(event.key, null);
        this.haltMessages.set(event.key, event.error?.message);
        break;
      case 'run.stopped':
        this.stoppedBy = event.error;
        break;
      case 'run.resumed':
        this.resume(event.guidance);
        break;
      default:
        if ('key' in event) this.notes.set(event.key, event);
    }
  }

  private resume(guidance: Guidance): void {
    this.mayRedo ||= this.stoppedBy?.code === 'diverged';
    const wasHalted = [...this.haltMessages.values()].some(
      (message) => message && this.stoppedBy?.message.includes(message),
    );
    // The package that it is meant for may not be the one that failed.
    const mayGoUnheard = !wasHalted || guidance.package !== undefined;
    if (guidance.text && (mayGoUnheard || this.lateWords.length > 0)) this.lateWords.push(guidance);
    for (const key of this.haltMessages.keys()) {
      if (guidance.only && (packageOfKey(key) ?? guidance.package) !== guidance.package) continue;
      this.halts.set(key, guidance);
      this.haltMessages.delete(key);
    }
  }

  private isComment({ id, decision }: EventOf<'request.decided'>): boolean {
    const isOffer = [...this.requests.values()].some((request) => request.id === id && request.changeset);
    return isOffer && decision.verdict === 'answer';
  }

  /** How many steers a seat had been sent by its latest reply. */
  steersHeardBy({ seat, role, after }: Hearer): number {
    const answered = [...this.calls.values()]
      .filter(({ reply }) => reply)
      .map(({ key }) => this.prompts.get(key));
    const call = after
      ? this.prompts.get(after)
      : answered.findLast((made) => made?.seat === seat && made.role === role);
    return call?.steers ?? 0;
  }

  isNoted(key: string): boolean {
    return this.notes.has(key);
  }

  hasNote(note: { key: string }): boolean {
    const event = this.notes.get(note.key);
    if (!event) return false;
    const { v, seq, at, epoch, prev, hash, ...body } = event;
    return fingerprint(body) === fingerprint(note);
  }

  isApproved(changeset: string): boolean {
    return [...this.requests.values()].some((request) => {
      const decision = this.decisions.get(request.id);
      return decision?.verdict === 'approve' && (decision.selected ?? request.changeset) === changeset;
    });
  }
}

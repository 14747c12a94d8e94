// What a mode receives. Modes, the workflow and the agent reach files, time, chance and the network only
// through this, so running one again from the top takes the same path and repeats nothing.
import type { ZodType } from 'zod';
import type { Problem } from '../protocol/problem.ts';
import type { Ending, Note, RunStart } from '../protocol/run/events.ts';
import type { Live } from '../protocol/run/live.ts';
import type { Decision, Guidance, Pending } from '../protocol/run/request.ts';
import type { Changeset } from '../protocol/work/changeset.ts';
import type { Headroom } from './budget/limits.ts';
import type { Showing } from './live-board.ts';
import type { Call, CallResult, Hearer } from './ports/seats.ts';
import type { Services } from './ports/services.ts';

/** Its result must be plain JSON, because that is what a replay gets back. */
export type Effect<T> = (services: Services, signal: AbortSignal) => Promise<T>;

export interface Run
  extends Pick<RunStart, 'request' | 'roster' | 'roles' | 'limits' | 'lowQuota' | 'attended' | 'trial'> {
  readonly id: string;
  /** Makes this run's stand-ins for credentials its own. It must never enter a prompt. */
  readonly salt: string;
  /** The format in which the run began. One of format 1 must take the steps that it has recorded. */
  readonly format: number;
  /** How often an author may be asked to fix one piece of work. */
  readonly repairs: number;

  /** The same run, with `key` before every key. Keys say where a step stands, never when it ran. */
  scope(key: string): Run;
  /** The same run, with no scope: steps that share a key here are performed once for everyone. */
  readonly root: Run;

  /** The recorded result if there is one; otherwise performs the effect and records it. */
  step<T>(key: string, input: unknown, effect: Effect<T>): Promise<T>;
  /** A step made of steps. Once it has a result, its inside is never replayed. `schema` guards what was stored. */
  checkpoint<T>(key: string, schema: ZodType<T>, body: (run: Run) => Promise<T>): Promise<T>;
  /** A step that costs money: one call to a seat, admitted against the limits, with credentials masked. */
  call(key: string, call: Call): Promise<CallResult>;
  /** Says that no call will continue the one with this key, so that a seat's program can end. */
  release(key: string): void;
  /** A step that a person completes, now or in another process next week. */
  wait(key: string, request: Omit<Pending, 'id'>): Promise<Decision>;
  /** Stops this line of work until a person resumes the run. Other lines go on. */
  halt(key: string, ending: Required<Ending>): Promise<Guidance>;
  /** Waits, with the run paused, for as long as `amount` is over this limit. A resume can raise it. */
  admit(limit: 'depth' | 'fanout', amount: number): Promise<void>;
  /** How much of its limits the run had left when it first came here. */
  headroom(key: string): Promise<Headroom>;
  /** What the person had said to the run when it first came here, and how much of that each of `hearers` was sent. */
  steering(key: string, hearers: Hearer[]): Promise<{ said: Guidance[]; heard: number[] }>;
  /** The only way into the project. It throws unless a person approved this very changeset. */
  deliver(key: string, changeset: Changeset): Promise<Problem | undefined>;

  /** Tells the people watching, once however often the run is replayed. */
  note(key: string, note: Note): void;
  /** The same, for a note that takes work to word. A replay is spared that. */
  describe(key: string, word: Effect<Note>): Promise<void>;
  /** Shows them something that is under way. Nothing of it is recorded. */
  show(key: string, item: Omit<Live, 'key'>): Showing;
  /** The text of a stored file; null if it is binary. Content never changes, so this needs no step. */
  text(hash: string): Promise<string | null>;
}

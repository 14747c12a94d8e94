// `Run`, implemented: each kind of step looks in the log first, and otherwise acts and records.
import type { ZodType } from 'zod';
import { fingerprint } from '../protocol/hash.ts';
import type { Problem } from '../protocol/problem.ts';
import type { Ending, EventOf, Note } from '../protocol/run/events.ts';
import { FORMAT_VERSION } from '../protocol/run/format-version.ts';
import type { Live } from '../protocol/run/live.ts';
import type { Decision, Guidance, Pending } from '../protocol/run/request.ts';
import { saltOf } from '../protocol/run/state.ts';
import type { Changeset } from '../protocol/work/changeset.ts';
import { packageOfKey } from '../protocol/work/plan.ts';
import { type Headroom, headroomOf, refuseShape } from './budget/limits.ts';
import { BYTES_PER_TOKEN, makeCall, recordedResult } from './calls.ts';
import { readCheckpoint } from './checkpoints.ts';
import { deliverOnce } from './deliveries.ts';
import type { Execution } from './execution.ts';
import type { Showing } from './live-board.ts';
import { refusePrompt, refuseReply } from './outgoing.ts';
import type { Hearer } from './ports/seats.ts';
import { type Call, type CallResult, textsOf } from './ports/seats.ts';
import type { Effect, Run } from './run.ts';
import { park } from './scheduler.ts';

/** Larger results go to a blob, so that listing runs stays quick. It is compressed, since a prompt repeats most. */
const INLINE_CHARS = 1024;

export function createRun(execution: Execution): Run {
  return new Steps(execution, '', new Map());
}

class Steps implements Run {
  constructor(
    private readonly execution: Execution,
    private readonly prefix: string,
    private readonly begun: Map<string, { input: string; result: Promise<unknown> }>,
  ) {}

  get id(): string {
    return this.execution.state.start.run;
  }

  get salt(): string {
    return saltOf(this.execution.state);
  }

  get format(): number {
    return this.execution.environment.log.events[0]?.v ?? FORMAT_VERSION;
  }

  get request(): Run['request'] {
    return this.execution.state.start.request;
  }

  get roster(): Run['roster'] {
    return this.execution.state.start.roster;
  }

  get roles(): Run['roles'] {
    return this.execution.state.start.roles;
  }

  get lowQuota(): Run['lowQuota'] {
    return this.execution.state.start.lowQuota;
  }

  get attended(): Run['attended'] {
    return this.execution.state.start.attended;
  }

  get trial(): Run['trial'] {
    return this.execution.state.start.trial;
  }

  get limits(): Run['limits'] {
    return this.execution.state.start.limits;
  }

  get repairs(): number {
    return this.execution.state.start.limits.repairs;
  }

  get root(): Run {
    return new Steps(this.execution, '', this.begun);
  }

  scope(key: string): Run {
    return new Steps(this.execution, `${this.prefix}${key}/`, this.begun);
  }

  step<T>(name: string, given: unknown, effect: Effect<T>): Promise<T> {
    const { execution } = this;
    return this.once(name, given, async (key, input) => {
      const recorded = await this.matching(execution.replay.steps.get(key), input);
      if (recorded) return this.load<T>(recorded);
      return execution.perform(async (signal) => {
        const value = await effect(execution.environment.services, signal);
        // An effect that was interrupted may have mistaken that for a failure.
        signal.throwIfAborted();
        return this.save(key, input, value);
      });
    });
  }

  checkpoint<T>(name: string, schema: ZodType<T>, body: (run: Run) => Promise<T>): Promise<T> {
    return this.once(name, null, async (key, input) => {
      const recorded = this.execution.replay.steps.get(key);
      if (!recorded) {
        const value = schema.parse(await body(this.scope(name)));
        return this.execution.perform(() => this.save(key, input, value));
      }
      const read = readCheckpoint(schema, recorded, await this.load(recorded));
      if ('value' in read) return read.value;
      this.execution.block({ status: 'paused', error: read.problem });
      return park();
    });
  }

  call(name: string, call: Call): Promise<CallResult> {
    const { execution } = this;
    const { replay, transcripts, scheduler } = execution;
    return this.once(name, call, async (key, wording) => {
      const { seat, role, model, subject, after = '' } = call;
      const gist = fingerprint([seat, role, model, subject, replay.calls.get(after)?.seq]).slice(0, 16);
      const input = `${gist}:${wording.slice(0, 16)}`;
      // A prompt that was only reworded, as by an upgrade, keeps its reply. Format 1 recorded no gist.
      const earlier = replay.calls.get(key);
      const isReworded =
        earlier && earlier.seq < replay.redoneFrom && (earlier.v === 1 || earlier.input.startsWith(gist));
      const recorded = isReworded ? earlier : await this.matching(earlier, input);
      const tooLarge = recorded ? undefined : refusePrompt(call);
      if (tooLarge) return { ...tooLarge, key, bytes: 0 };
      const result = recorded
        ? await recordedResult(execution, recorded)
        : await makeCall(execution, key, input, call, this.salt);
      const { bytes } = await scheduler.track(() => transcripts.of(key));
      const said = result.ok ? Buffer.byteLength(textsOf(result).join('')) : 0;
      // Reasoning that is sent back fills the window too, and only the provider can count it.
      const { turn, usage: { input: read = 0, output = 0, requests = 1 } = {} } = replay.calls.get(key) ?? {};
      const counted = turn ? Math.ceil((read + output) / requests) * BYTES_PER_TOKEN : 0;
      return { ...(refuseReply(result) ?? result), key, bytes: Math.max(bytes + said, counted) };
    });
  }

  release(key: string): void {
    void this.execution.environment.services.seats.release(this.id, key);
  }

  wait(name: string, question: Omit<Pending, 'id'>): Promise<Decision> {
    const key = this.prefix + name;
    // The wording is left out of the id, so that a request outlives an upgrade that rewords it.
    const { title, detail, problem, ...subject } = question;
    const id = fingerprint([this.id, key, subject]).slice(0, 8);
    if (this.execution.replay.requests.get(key)?.id !== id) {
      this.execution.record({ type: 'request.opened', key, request: { id, ...question } });
    }
    return this.execution.decision(id);
  }

  async halt(name: string, ending: Required<Ending>): Promise<Guidance> {
    const key = this.prefix + name;
    const guidance = this.execution.replay.halts.get(key);
    if (guidance) return guidance;
    if (guidance === undefined) this.execution.record({ type: 'run.halted', key, ...ending });
    this.execution.block(ending, packageOfKey(key));
    return park();
  }

  async admit(limit: 'depth' | 'fanout', amount: number): Promise<void> {
    const refusal = refuseShape(this.execution.state, limit, amount);
    if (!refusal) return;
    this.execution.block(refusal);
    return park();
  }

  headroom(name: string): Promise<Headroom> {
    return this.step(name, null, async () => headroomOf(this.execution.state));
  }

  steering(name: string, hearers: Hearer[]): Promise<{ said: Guidance[]; heard: number[] }> {
    const { replay } = this.execution;
    // Its replay would come here before its finished calls, and leave their path.
    if (this.format < 2) return Promise.resolve({ said: [], heard: [] });
    return this.step(name, null, async () => ({
      said: replay.steers,
      heard: replay.steers.length > 0 ? hearers.map((hearer) => replay.steersHeardBy(hearer)) : [],
    }));
  }

  deliver(name: string, changeset: Changeset): Promise<Problem | undefined> {
    return deliverOnce(this.execution, this.prefix + name, changeset);
  }

  note(name: string, note: Note): void {
    const event = { ...note, key: this.prefix + name };
    if (!this.execution.replay.hasNote(event)) this.execution.record(event);
  }

  async describe(name: string, word: Effect<Note>): Promise<void> {
    const { execution } = this;
    if (execution.replay.isNoted(this.prefix + name)) return;
    await execution.perform(async (signal) =>
      this.note(name, await word(execution.environment.services, signal)),
    );
  }

  show(name: string, item: Omit<Live, 'key'>): Showing {
    return this.execution.live.show({ ...item, key: this.prefix + name });
  }

  text(hash: string): Promise<string | null> {
    const { blobs, codec } = this.execution.environment.services;
    return this.execution.scheduler.track(async () => codec.decode(await blobs.get(hash)));
  }

  private once<T>(name: string, given: unknown, act: (key: string, input: string) => Promise<T>): Promise<T> {
    const key = this.prefix + name;
    const input = fingerprint(given).slice(0, 32);
    const begun = this.begun.get(key) ?? { input, result: act(key, input) };
    if (begun.input !== input) throw new Error(`two different steps share the key ${key}`);
    this.begun.set(key, begun);
    return begun.result as Promise<T>;
  }

  /** The record, if it answers the same question. If not, nothing is spent again without a person's word. */
  private async matching<T extends { key: string; input: string }>(
    recorded: T | undefined,
    input: string,
  ): Promise<T | undefined> {
    if (recorded === undefined || recorded.input === input) return recorded;
    if (this.execution.replay.mayRedo) return undefined;
    const message = `The step ${recorded.key} no longer matches its record, as can happen after an upgrade.`;
    const hint = 'Resume again to continue from there as new work, which may cost new calls.';
    this.execution.block({ status: 'paused', error: { code: 'diverged', message, hint } });
    return park();
  }

  private async save<T>(key: string, input: string, value: T): Promise<T> {
    const { blobs, concealKeys } = this.execution.environment.services;
    const json = await concealKeys(JSON.stringify(value ?? null));
    const stored =
      json.length > INLINE_CHARS
        ? { blob: await blobs.putGzipped(json), encoding: 'gzip' as const }
        : { value: JSON.parse(json) };
    this.execution.record({ type: 'step.finished', key, input, ...stored });
    // The first run gets exactly what a replay would.
    return JSON.parse(json) as T;
  }

  private async load<T>({ value, blob, encoding }: EventOf<'step.finished'>): Promise<T> {
    if (blob === undefined) return structuredClone(value) as T;
    const { blobs } = this.execution.environment.services;
    return this.execution.scheduler.track(async () => {
      const bytes = await (encoding ? blobs.getGunzipped(blob) : blobs.get(blob));
      return JSON.parse(bytes.toString()) as T;
    });
  }
}

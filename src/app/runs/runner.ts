// Owns runs while they work, and gets a person's word to a run whoever owns it.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { SharedLimit } from '../../engine/budget/shared-limit.ts';
import { Execution } from '../../engine/execution.ts';
import { createRun } from '../../engine/steps.ts';
import { GangError } from '../../protocol/problem.ts';
import type { EventBody, RunStart } from '../../protocol/run/events.ts';
import type { Instruction } from '../../protocol/run/request.ts';
import { isFinal, type RunState } from '../../protocol/run/state.ts';
import { MAX } from '../../protocol/size-limits.ts';
import { count } from '../../protocol/text/words.ts';
import { openBlobs } from '../../store/blobs.ts';
import { post } from '../../store/inbox.ts';
import type { LogWriter } from '../../store/log.ts';
import { type OwnedLog, ownLog } from '../../store/owned-log.ts';
import { ownerOf } from '../../store/ownership.ts';
import { finish } from '../../workflow/finish.ts';
import type { Context } from '../context.ts';
import { commitDelivery } from '../delivery/commit.ts';
import { keepHouse } from '../history/housekeeping.ts';
import type { Setup } from '../roster/setup.ts';
import { environmentOf } from './environment.ts';
import { followConsent, followPosted, isMoot } from './instructions.ts';
import { KnownKeys } from './known-keys.ts';
import { modeNamed } from './modes.ts';

const WRITTEN_AT_ONCE = 16;
const POLL_MS = 100;
const PATIENCE_MS = 30_000;

interface Opening {
  /** The events to begin with, given the log so far; undefined if there is nothing to do after all. */
  events(log: LogWriter): EventBody[] | undefined;
  instruction?: Instruction;
  setup?: Setup;
  force?: boolean;
}

export class Runner {
  private readonly owned = new Map<string, { execution: Execution; done: Promise<void> }>();

  /** That of the evaluation under way, for its trials. */
  shared: SharedLimit | undefined;

  constructor(private readonly context: Context) {}

  /** `contents` are the blobs that the request names. A run with a `given` id begins once, whoever asks. */
  async start(
    start: Omit<RunStart, 'run'>,
    setup: Setup,
    contents: (string | Uint8Array)[],
    given?: string,
  ): Promise<string> {
    const { length } = start.request.prompt;
    if (length > MAX.requestChars) {
      const message = `The request has ${count(length, 'character')}; the limit is ${count(MAX.requestChars, 'character')}.`;
      throw new GangError(
        'usage',
        message,
        'Put the long part in a file of the project, and name that file.',
      );
    }
    const { host } = this.context;
    // Another caller of the same coordinator, such as an agent or a script over HTTP, is not that person.
    const attended = (host.attended && start.origin === host.name && !start.agent) || undefined;
    await new KnownKeys(host, start).refuseIn([JSON.stringify(start.request), ...contents]);
    const { id, blobs } = this.context.store.create(given);
    await pLimit(WRITTEN_AT_ONCE).map(contents, (content) => openBlobs(blobs).put(content));
    const events = (log: LogWriter): EventBody[] | undefined =>
      log.events.length > 0 ? undefined : [{ type: 'run.started', run: id, ...start, attended }];
    await this.persist(id, () => this.takeUp(id, { setup, events }) || this.context.history.hasBegun(id));
    return id;
  }

  /** `resumed` sees the state under ownership, and throws if the run cannot be resumed. */
  async resume(
    id: string,
    setup: Setup | undefined,
    force: boolean,
    resumed: (state: RunState) => EventBody,
  ): Promise<void> {
    const { history } = this.context;
    const events = (): EventBody[] => [{ type: 'run.continued' }, resumed(history.state(id))];
    await this.persist(id, () => {
      if (this.takeUp(id, { setup, force, events })) return true;
      // An owner that has recorded its stop is about to let go.
      if (history.state(id).status !== 'running') return false;
      throw this.owned.has(id)
        ? new GangError('not_open', `The run ${id} is at work already.`, 'Wait for it, or pause it first.')
        : this.busy(id);
    });
  }

  /** Resumes it as it is, for a decision that its log holds already. */
  carryOn(id: string): Promise<void> {
    return this.resume(id, undefined, false, ({ limits }) => ({ type: 'run.resumed', limits, guidance: {} }));
  }

  /** Resolves once the instruction has taken effect, or has nothing left to act on. */
  async instruct(id: string, instruction: Instruction): Promise<void> {
    const { store, history } = this.context;
    const events = (): EventBody[] | undefined =>
      isMoot(instruction, history.state(id)) ? undefined : [{ type: 'run.continued' }];
    // Read before it is claimed, so that a run of a newer version is not touched.
    history.state(id);
    let withdraw: (() => void) | undefined;
    try {
      await this.persist(id, () => {
        const mine = this.owned.get(id);
        if (mine) return mine.execution.follow(instruction);
        if (
          instruction.kind === 'steer' ? this.keep(id, instruction) : this.takeUp(id, { instruction, events })
        )
          return true;
        withdraw ??= post(store.run(id).inbox, instruction);
        return isMoot(instruction, history.state(id));
      });
    } finally {
      withdraw?.();
    }
  }

  /** Holds a run that is at rest, for work on its log that is no step of it, and may change how it ended. */
  async hold(id: string, work: (log: LogWriter) => Promise<void>): Promise<void> {
    const { log, release } = await this.persist(id, () => this.own(id));
    await work(log)
      .then(() => keepHouse(this.context, this.context.history.state(id)))
      .finally(release);
  }

  /** Resolves when the run has stopped working, here or elsewhere, or on the signal. */
  async settled(id: string, signal?: AbortSignal): Promise<void> {
    const givenUp = signal ? [once(signal, 'abort')] : [];
    const isElsewhere = (): unknown => !this.owned.has(id) && ownerOf(this.context.store.run(id).owners);
    while (!signal?.aborted) {
      await Promise.race([this.owned.get(id)?.done, ...givenUp]);
      const { status, commit } = this.context.history.report(id);
      const isCommitting = status === 'delivered' && commit?.status === 'asked' && isElsewhere();
      if (status !== 'running' && !isCommitting) return;
      while (isElsewhere() && !signal?.aborted) await sleep(POLL_MS);
    }
  }

  /** Pauses every run of this process, so that each can be resumed. */
  async close(): Promise<void> {
    const running = [...this.owned.values()];
    for (const { execution } of running) execution.leave();
    await Promise.allSettled(running.map(({ done }) => done));
  }

  /** Words for a run at rest are kept for its next turn, and start no work. False if another owner has the run. */
  private keep(id: string, instruction: Instruction & { kind: 'steer' }): boolean {
    const owned = this.own(id);
    try {
      if (owned && !isMoot(instruction, this.context.history.state(id)))
        owned.log.append({ type: 'run.steered', ...instruction.steer, by: instruction.by });
    } finally {
      owned?.release();
    }
    return owned !== undefined;
  }

  /** False if another owner has the run. */
  private takeUp(id: string, { events, instruction, setup, force }: Opening): boolean {
    const owned: OwnedLog | undefined = this.own(id, force, () => {
      const type = owned?.log.events.at(-1)?.type ?? '';
      // A moment later, when the run's state has the event too.
      if (type.startsWith('request.') || type === 'run.resumed')
        queueMicrotask(() => {
          const execution = this.owned.get(id)?.execution;
          if (execution) followConsent(execution);
        });
    });
    if (!owned) return false;
    const { log } = owned;
    const letGo = (): void => {
      this.owned.delete(id);
      owned.release();
      this.context.feed.appended(id);
    };
    try {
      const opening = events(log);
      if (!opening) {
        letGo();
        return true;
      }
      for (const event of opening) log.append(event);
      const execution = new Execution({
        ...environmentOf(this.context, log, setup),
        shared: this.context.history.state(id).start.trial && this.shared,
      });
      if (instruction) execution.follow(instruction);
      const done = this.conduct(execution).finally(letGo);
      // Whoever waits for the run hears of a failure to record it; nobody else need.
      done.catch(() => {});
      this.owned.set(id, { execution, done });
      return true;
    } catch (error) {
      letGo();
      throw error;
    }
  }

  private async conduct(execution: Execution): Promise<void> {
    const { run: id, request } = execution.state.start;
    const postman = setInterval(() => followPosted(execution, this.context.store.run(id).inbox), POLL_MS);
    try {
      await execution.run(() => finish(createRun(execution), (run) => modeNamed(request.mode)(run)));
    } finally {
      clearInterval(postman);
      const { tools, seats } = execution.environment.services;
      await Promise.all([tools.close(), seats.release(id)]);
    }
    const { pending, status, commit } = execution.state;
    if (status === 'delivered' && commit?.status === 'asked')
      await commitDelivery(this.context, execution.environment.log, commit);
    await execution.environment.services.commands
      .leaveTrees(status === 'paused' || pending.some(({ changeset }) => !changeset))
      .catch(() => {});
    await keepHouse(this.context, execution.state);
    if (!isFinal(execution.state.status)) return;
    const { stage, commands } = execution.environment.services;
    // Tidying that fails costs only space.
    await Promise.allSettled([stage.clear(), commands.clear()]);
  }

  private own(id: string, force?: boolean, heard?: () => void): OwnedLog | undefined {
    const { store, feed, logs } = this.context;
    const folder = store.run(id);
    const onAppend = (): void => {
      feed.appended(id);
      heard?.();
    };
    return ownLog(folder, { force, onAppend, read: () => logs.follow(folder.log) });
  }

  private async persist<T>(id: string, attempt: () => T | false | undefined): Promise<T> {
    for (let waited = 0; ; waited += POLL_MS) {
      const result = attempt();
      if (result) return result;
      if (waited >= PATIENCE_MS) throw this.busy(id);
      await sleep(POLL_MS);
    }
  }

  private busy(id: string): GangError {
    const owner = ownerOf(this.context.store.run(id).owners);
    const where = owner ? `process ${owner.pid} on ${owner.host}` : 'another process';
    return new GangError(
      'not_open',
      `The run ${id} is in the hands of ${where}.`,
      'Wait for it. If that process is gone for good, use `gang8 resume --force`.',
    );
  }
}

// One execution of a run in one process: from taking ownership until it ends or nothing more can be done.
import { toProblem } from '../protocol/problem.ts';
import type { Ending, EventBody } from '../protocol/run/events.ts';
import type { Live } from '../protocol/run/live.ts';
import type { Decision, Instruction } from '../protocol/run/request.ts';
import { fold, type RunState, reduce } from '../protocol/run/state.ts';
import { outOfTime, timeLeft } from './budget/limits.ts';
import type { SharedLimit } from './budget/shared-limit.ts';
import { LiveBoard } from './live-board.ts';
import { endingOf, type Obstacle } from './obstacles.ts';
import type { Deliver } from './ports/project.ts';
import type { Services } from './ports/services.ts';
import type { Log } from './ports/store.ts';
import { Replay } from './replay.ts';
import { park, Scheduler } from './scheduler.ts';
import { Transcripts } from './transcripts.ts';

export interface RunEnvironment {
  log: Log;
  services: Services;
  deliver: Deliver;
  /** It holds beside the run's own limits. */
  shared?: SharedLimit;
  onLive(items: Live[]): void;
}

type Stop = Ending & { asked?: boolean };

const STOPS: Record<'pause' | 'cancel', Ending> = {
  pause: {
    status: 'paused',
    error: {
      code: 'interrupted',
      message: 'The run was stopped.',
      hint: 'Resume it; finished calls are not made again.',
    },
  },
  cancel: {
    status: 'cancelled',
    error: {
      code: 'cancelled',
      message: 'The run was cancelled.',
      hint: 'Start a new run when you need it.',
    },
  },
};

/** What `perform` resolves to when the work must not go on. */
const BLOCKED = Symbol('blocked');

export class Execution {
  readonly replay: Replay;
  readonly transcripts: Transcripts;
  readonly scheduler = new Scheduler();
  readonly live = new LiveBoard((items) => this.environment.onLive(items));
  state: RunState;
  private readonly aborter = new AbortController();
  private readonly waiters = new Map<string, (decision: Decision) => void>();
  private readonly obstacles: Obstacle[] = [];
  private stopped: Stop | undefined;
  private over = false;

  constructor(readonly environment: RunEnvironment) {
    this.state = fold(environment.log.events);
    this.replay = new Replay(environment.log.events);
    this.transcripts = new Transcripts(
      this.replay,
      environment.services.blobs,
      this.state.start.request.session,
    );
  }

  /** Runs the program to its end or to a standstill, and records which. */
  async run(program: () => Promise<Ending>): Promise<void> {
    const timer = setTimeout(() => this.stop(outOfTime(this.state)), timeLeft(this.state));
    let ending: Ending | undefined;
    void program()
      .catch((error: unknown): Ending => ({ status: 'failed', error: toProblem(error) }))
      .then((result) => {
        ending = result;
        this.over = true;
      });
    await this.scheduler.idle;
    clearTimeout(timer);
    this.over = true;
    this.live.close();
    this.record({ type: 'run.stopped', ...(ending ?? this.standstill()) });
    await this.environment.log.flush();
  }

  /** Acts on a person's word. It returns false when it came too late, and the sender must take over. */
  follow(instruction: Instruction): boolean {
    if (this.over) return false;
    if (instruction.kind === 'steer') {
      const { steer, by } = instruction;
      if (!this.state.steers.includes(steer.id)) this.record({ type: 'run.steered', ...steer, by });
    } else if (instruction.kind !== 'decide') {
      this.stop({ ...STOPS[instruction.kind], asked: true });
    } else if (this.state.pending.some((request) => request.id === instruction.id)) {
      this.record({ type: 'request.decided', id: instruction.id, decision: instruction.decision });
      // Tracked, so that the run cannot be found idle before the waiter has gone on.
      void this.scheduler.track(async () => this.waiters.get(instruction.id)?.(instruction.decision));
    }
    return true;
  }

  /** Pauses the run because its process is ending. */
  leave(): void {
    if (!this.stopped) this.stop(STOPS.pause);
  }

  record(body: EventBody): void {
    const event = this.environment.log.append(body);
    this.state = reduce(this.state, event);
    this.replay.add(event);
    this.environment.shared?.add(event, this.state);
  }

  /** Does new work, unless the run is stopping. Work that a stop cuts short is parked for the next resume. */
  async perform<T>(work: (signal: AbortSignal) => Promise<T | typeof BLOCKED>): Promise<T> {
    const { signal } = this.aborter;
    if (this.over || signal.aborted) return park();
    const result = await this.scheduler
      .track(() => work(signal))
      .catch((error: unknown): typeof BLOCKED => {
        if (signal.aborted) return BLOCKED;
        throw error;
      });
    return result === BLOCKED ? park() : result;
  }

  /** Notes why a line of work cannot go on, and which package has failed, if that is why. */
  block(reason: Ending, failed?: string): typeof BLOCKED {
    this.obstacles.push({ reason, failed });
    return BLOCKED;
  }

  decision(id: string): Promise<Decision> {
    const made = this.replay.decisions.get(id);
    return made ? Promise.resolve(made) : new Promise((resolve) => this.waiters.set(id, resolve));
  }

  private stop(reason: Stop): void {
    if (this.stopped?.status !== 'cancelled') this.stopped = reason;
    this.aborter.abort();
  }

  private standstill(): Stop {
    const [request] = this.state.pending;
    if (this.stopped) return this.stopped;
    if (request) {
      const wantsWords = request.kind === 'question' || request.kind === 'consent';
      return { status: wantsWords ? 'awaiting_input' : 'awaiting_approval', error: request.problem };
    }
    return (
      endingOf(this.obstacles, this.state.packages) ?? {
        status: 'failed',
        error: toProblem(new Error('the run waits on itself')),
      }
    );
  }
}

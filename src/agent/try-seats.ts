// Gets one job done by the first seat that can do it.
import type { Run } from '../engine/run.ts';
import { startingWith } from '../policy/roles.ts';
import type { Problem } from '../protocol/problem.ts';
import type { Guidance } from '../protocol/run/request.ts';
import type { Health } from '../protocol/seats.ts';
import { isUsable, type Role } from '../protocol/seats.ts';
import { bullets } from '../protocol/text/markup.ts';
import { type Attempt, type Miss, missed } from './task.ts';

export interface Job<T> {
  role: Role;
  package?: string;
  /** In order of preference. */
  seats: string[];
  /** `guidance` is what the person has said on resuming it. */
  attempt(run: Run, seat: string, guidance?: string[]): Promise<Attempt<T>>;
}

export type SeatMiss = Miss & { seat: string };
export type SeatOutcome<T> = { misses: SeatMiss[] } & ({ ok: true; seat: string; value: T } | { ok: false });

/** Tries the seats in turn. One that is cooling down goes to the back of the line. */
export async function trySeats<T>(
  run: Run,
  job: Job<T>,
  giveUp: (miss: Miss) => boolean = () => false,
): Promise<SeatOutcome<T>> {
  const misses: SeatMiss[] = [];
  const line = [...job.seats];
  for (const [place, seat] of line.entries()) {
    const scope = run.scope(`seat:${seat}`);
    // A trial waits for its seat.
    const health: Health = run.trial
      ? { state: 'unknown' }
      : await scope.step('health', seat, ({ seats }) => seats.health(seat));
    if (health.state === 'cooling_down' && place < job.seats.length) {
      line.push(seat);
      continue;
    }
    const attempt = isUsable(health)
      ? await job.attempt(scope, seat)
      : missed('unavailable', health.detail ?? health.state);
    if (attempt.ok) return { ok: true, seat, value: attempt.value, misses };
    misses.push({ ...attempt.miss, seat });
    if (giveUp(attempt.miss)) break;
  }
  return { ok: false, misses };
}

export function noteDropouts(run: Run, role: Role, misses: readonly SeatMiss[]): void {
  for (const { seat, reason } of misses)
    run.note(`dropped:${seat}`, { type: 'seat.dropped', seat, role, reason });
}

/** For work that the run cannot do without: when no seat manages it, the run halts, and a resume tries again. */
export async function trySeatsOrPause<T>(run: Run, job: Job<T>): Promise<{ seat: string; value: T }> {
  let guidance: Guidance = {};
  const said: string[] = [];
  for (let round = 1; ; round++) {
    const scope = run.scope(`try:${round}`);
    const { text, seat: chosen } = meantFor(job.package, guidance);
    if (text) said.push(text);
    const seats = chosen ? startingWith(run, chosen, ...job.seats) : job.seats;
    // Work that came back wrong is not paid for again on every other seat without a person's word.
    const outcome = await trySeats(
      scope,
      { ...job, seats, attempt: (inner, seat) => job.attempt(inner, seat, said) },
      (miss) => miss.kind === 'unusable',
    );
    if (outcome.ok) {
      noteDropouts(scope, job.role, outcome.misses);
      return outcome;
    }
    if (job.package) {
      scope.note('failed', {
        type: 'package.changed',
        package: job.package,
        state: 'failed',
        seat: outcome.misses.at(-1)?.seat ?? '',
      });
    }
    guidance = await scope.halt('halt', {
      status: job.package ? 'paused' : 'failed',
      error: explainMisses(job, outcome.misses),
    });
  }
}

export function meantFor(id: string | undefined, guidance: Guidance): Guidance {
  return (guidance.package ?? id) === id ? guidance : {};
}

export function explainMisses(job: Pick<Job<unknown>, 'role' | 'package'>, misses: SeatMiss[]): Problem {
  const what = job.package ? `package ${job.package}` : `the ${job.role}'s part`;
  const reasons = bullets(misses.map(({ seat, reason }) => `${seat}: ${reason}`));
  const last = misses.at(-1);
  if (last?.kind === 'unusable' || misses.some(({ kind }) => kind === 'stalled')) {
    const hint = 'Nothing was changed. Resume the run to try again, with guidance or on another seat.';
    return { code: 'failed', message: `No usable reply for ${what}.\n${reasons}`, hint };
  }
  if (misses.some(({ kind }) => kind === 'timeout')) {
    return {
      code: 'limit',
      message: `No seat finished ${what} within its time limit.\n${reasons}`,
      hint: "Raise the timeout that is named (limits.timeout with --timeout, a seat's in the config), then resume the run.",
    };
  }
  return {
    code: 'no_seat',
    message: `No seat could answer for ${what}.\n${reasons}`,
    hint: 'Run `gang8 seats` to see what each needs, then resume the run.',
  };
}

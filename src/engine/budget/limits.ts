// Hard limits on what one run may spend.
import type { Ending } from '../../protocol/run/events.ts';
import type { RunState } from '../../protocol/run/state.ts';
import type { Billing } from '../../protocol/seats.ts';
import { count, duration } from '../../protocol/text/words.ts';
import { dollars } from '../../protocol/usage/usage.ts';
import type { Call, Quote } from '../ports/seats.ts';

export const USUAL_USD = 10;
const WARNED_CALLS = 10;
/** A shorter conversation has no long task to wrap up. */
const FIRST_WARNED_TURN = 3;
const ROUNDING = 1e-9;
const EXACT = { minimumFractionDigits: 2, maximumFractionDigits: 9 };

export function billingOf({ start }: RunState, seat: string): Billing | undefined {
  return start.roster.find(({ id }) => id === seat)?.billing;
}

/** Why one more call, for which `least` must be left, may not start, if it may not. */
export function refuseCall(
  state: RunState,
  { seat, turn = 1 }: Call,
  quote: Quote,
  least: number,
): Ending | undefined {
  const { usage, limits } = state;
  if (usage.calls >= limits.calls) {
    return limitReached(`The limit of ${count(limits.calls, 'call')} (limits.calls) is reached.`, '--calls');
  }
  if (limits.turns !== undefined && turn > limits.turns)
    return limitReached(
      `${seat} has had ${count(limits.turns, 'turn')}, which is the limit (limits.turns).`,
      '--turns',
    );
  const spent = usage.usd ?? 0;
  if (limits.usd === undefined) return refuseUnlimited(state, seat);
  const limit = `The cost limit of $${limits.usd.toLocaleString('en', EXACT)} (limits.usd)`;
  if (spent > 0 && spent >= limits.usd) return limitReached(`${limit} is reached.`, '--usd');
  if (limits.usd === 0 && typeof quote !== 'object' && billingOf(state, seat) === 'api')
    return limitReached(`${limit} allows no call to ${seat}, which is billed by the token.`, '--usd');
  if (spent + least <= limits.usd + ROUNDING) return undefined;
  const isUncapped = typeof quote === 'object' && quote.least === quote.most;
  const why = isUncapped
    ? ' That allows for its longest reply, since it cannot be held to a shorter one.'
    : '';
  return limitReached(
    `${limit} leaves too little for the next call, to ${seat}: ${dollars(spent)} is spent, and the call could cost ${dollars(least)}.${why}`,
    '--usd',
  );
}

/** Seats that are billed by the token never spend without bound, although no limit is set. */
function refuseUnlimited(state: RunState, seat: string): Ending | undefined {
  const billed = state.spending.filter((row) => billingOf(state, row.seat) === 'api');
  const spent = billed.reduce((sum, { usd }) => sum + (usd ?? 0), 0);
  if (billingOf(state, seat) !== 'api' || spent < USUAL_USD) return undefined;
  const message = `Seats that are billed by the token have spent ${dollars(spent)}. With no limits.usd, a run pauses at $${USUAL_USD}.`;
  return limitReached(message, '--usd');
}

/** What to tell a seat that is still working when a limit comes near, and what to tell the person of that. */
export function nearLimit(
  { limits, usage }: RunState,
  { seat, role, turn = 1 }: Call,
): { notice: string; warning: string } | undefined {
  const near = (limit = Number.POSITIVE_INFINITY, used: number): number | undefined =>
    limit - used <= Math.min(WARNED_CALLS, limit / 4) ? limit - used : undefined;
  const [turns, calls] = [near(limits.turns, turn), near(limits.calls, usage.calls + 1)];
  const left = turns ?? calls;
  if (left === undefined || turn < FIRST_WARNED_TURN || role === 'summarizer') return undefined;
  return {
    notice: `After this reply, ${count(Math.min(left, calls ?? left), 'call is', 'calls are')} left before the run pauses for the developer. Finish if you can. If you stop short, say plainly what is not done.`,
    warning: `${seat} was told that limits.${turns === undefined ? 'calls' : 'turns'} was near, so its work may have been cut short.`,
  };
}

export function refuseShape(
  { limits }: RunState,
  limit: 'depth' | 'fanout',
  amount: number,
): Ending | undefined {
  if (amount <= limits[limit]) return undefined;
  const need = limit === 'depth' ? `specialists ${amount} deep` : `${count(amount, 'seat')} side by side`;
  return limitReached(
    `The work needs ${need}, and the limit is ${limits[limit]} (limits.${limit}).`,
    `--${limit}`,
  );
}

/** The shares are of each limit, and say how much is spent. */
export interface Headroom {
  callsLeft: number;
  usdShare: number;
  timeShare: number;
}

export function headroomOf({ limits, usage, workedMs }: RunState): Headroom {
  return {
    callsLeft: limits.calls - usage.calls,
    usdShare: limits.usd ? (usage.usd ?? 0) / limits.usd : 0,
    timeShare: workedMs / limits.time,
  };
}

export function timeLeft({ limits, workedMs }: RunState): number {
  return Math.max(0, limits.time - workedMs);
}

export function outOfTime({ limits }: RunState): Ending {
  return limitReached(`The time limit of ${duration(limits.time)} (limits.time) is reached.`, '--time');
}

function limitReached(message: string, flag: string): Ending {
  const hint = `Raise it in the config or with ${flag}, and resume the run; finished calls are not made again.`;
  return { status: 'paused', error: { code: 'limit', message, hint } };
}

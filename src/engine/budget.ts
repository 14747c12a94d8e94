// Hard limits on what one run may spend.
import type { Ending } from '../protocol/events.ts';
import type { RunState } from '../protocol/state.ts';
import { count, duration } from '../protocol/words.ts';

/** Why one more call may not start, if it may not. */
export function refuseCall({ usage, limits }: RunState): Ending | undefined {
  if (usage.calls >= limits.calls) {
    return limitReached(`The limit of ${count(limits.calls, 'call')} (limits.calls) is reached.`, '--calls');
  }
  if (limits.usd !== undefined && usage.usd !== null && usage.usd > 0 && usage.usd >= limits.usd) {
    return limitReached(`The cost limit of $${limits.usd} (limits.usd) is reached.`, '--usd');
  }
  return undefined;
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

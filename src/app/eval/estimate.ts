// What the tries that are still to be made may cost.
import { USUAL_USD } from '../../engine/budget/limits.ts';
import type { Lineup, Trial } from '../../protocol/eval/records.ts';
import type { Estimate } from '../../protocol/eval/report.ts';
import type { Limits } from '../../protocol/run/request.ts';
import type { SeatStatus } from '../../protocol/seats.ts';
import { count, duration, listOf } from '../../protocol/text/words.ts';
import { dollars } from '../../protocol/usage/usage.ts';

/** For a line-up that has no results yet. Strong models solve a small real task in 10 to 40 calls. */
const CALLS = { alone: 25, check: 8, mode: 60 };
const TOKENS = { fresh: 4000, cached: 26_000, output: 700 };

/** `open` has a line-up once for each of its tries, with a checker's lead among them where that has no result yet. */
export function estimateOf(
  open: Lineup[],
  trials: Trial[],
  seats: SeatStatus[],
  limits: Partial<Pick<Limits, 'calls' | 'usd' | 'time'>>,
): Estimate {
  const meanOf = (id: string | undefined, figure: (trial: Trial) => number | null): number | undefined => {
    const known = trials.flatMap((trial) =>
      trial.lineup.id === id && trial.outcome !== 'outage' ? (figure(trial) ?? []) : [],
    );
    return known.length > 0 ? known.reduce((sum, value) => sum + value, 0) / known.length : undefined;
  };
  const ownMean = ({ id, alone }: Lineup, figure: (trial: Trial) => number | null): number | undefined => {
    const mean = meanOf(id, figure);
    return mean && Math.max(0, mean - (meanOf(alone, figure) ?? 0));
  };
  const costs = open.map((lineup) => {
    const { lead, checker } = lineup;
    const calls =
      ownMean(lineup, (trial) => trial.calls) ?? (checker ? CALLS.check : lead ? CALLS.alone : CALLS.mode);
    const priced = seats.filter(({ id, price }) => price && (lead ? id === (checker ?? lead) : true));
    const perCall = priced.map(({ price }) => {
      const { input = 0, cached = input, output = 0 } = price ?? {};
      return (TOKENS.fresh * input + TOKENS.cached * cached + TOKENS.output * output) / 1e6;
    });
    return {
      calls,
      usd:
        ownMean(lineup, (trial) => trial.usd) ??
        (priced.length > 0 ? calls * Math.max(...perCall) : undefined),
    };
  });
  const stops = [
    limits.usd === undefined
      ? `${dollars(USUAL_USD)} on seats that are billed by the token`
      : dollars(limits.usd),
    ...(limits.calls ? [count(limits.calls, 'call')] : []),
    ...(limits.time ? [duration(limits.time)] : []),
  ];
  return {
    runs: open.length,
    calls: Math.round(costs.reduce((sum, { calls }) => sum + calls, 0)),
    usd: costs.some(({ usd }) => usd !== undefined) ? costs.reduce((sum, { usd = 0 }) => sum + usd, 0) : null,
    limit: `It stops after ${listOf(stops, 'or')}.`,
  };
}

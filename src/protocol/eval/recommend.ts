// Which seat should lead, and which should check it.
import { count, listOf } from '../text/words.ts';
import type { Pair, Recommendation, Standing } from './report.ts';

/** Null where no seat solved anything. A choice that the sample does not force says so. */
export function recommend(standings: Standing[], pairs: Pair[]): Recommendation | null {
  const seats = standings.filter(({ lead, tried }) => lead && tried > 0);
  const alone = seats.filter(({ checker }) => !checker).toSorted(bestFirst);
  const [best] = seats.toSorted(bestFirst);
  if (!best?.lead || best.solved === 0) return null;
  const { lead } = best;
  const between = (one: Standing, other: Standing): Pair | undefined =>
    pairs.find(
      ({ first, second }) => [first, second].includes(one.lineup) && [first, second].includes(other.lineup),
    );
  const rivals = seats.filter((other) => other.lead !== lead);
  const close = rivals
    .filter((other) => between(best, other)?.winner !== best.lineup)
    .map(({ lineup }) => lineup);
  const ofLead =
    close.length > 0
      ? `${best.lineup} ranks first, but this sample cannot tell it from ${listOf(close)}, so the choice of ${lead} is only a best guess.`
      : rivals.length > 0
        ? `${best.lineup} solved more than every line-up with another lead, by more than chance.`
        : `${lead} is the only lead that was tried.`;

  const [checked] = seats.filter((one) => one.lead === lead && one.checker).toSorted(bestFirst);
  if (!checked?.checker) {
    const next = alone.find((one) => one.lead !== lead)?.lead ?? null;
    const ofChecker = next
      ? `${next} did best of the others alone, and was not tried as its checker.`
      : 'No checker was tried.';
    return { lead, checker: next, reason: `${ofLead} ${ofChecker}` };
  }
  const pair = pairs.find(({ second, is_check }) => is_check && second === checked.lineup);
  const [fixed, broke] = [pair?.only_second.length ?? 0, pair?.only_first.length ?? 0];
  const effect = `The check by ${checked.checker} fixed ${count(fixed, 'case')} and broke ${broke}${pair?.winner ? '' : ', which does not show that it helps or harms'}.`;
  if (!pair?.winner || broke < fixed)
    return { lead, checker: checked.checker, reason: `${ofLead} ${effect}` };
  const advice = `A run takes its checker from the enabled seats, so disable ${checked.checker} or evaluate another.`;
  return { lead, checker: null, harmful: checked.checker, reason: `${ofLead} ${effect} ${advice}` };
}

/** By the low end of its interval, so that two of two does not beat nineteen of twenty; then by what a case costs. */
function bestFirst(one: Standing, other: Standing): number {
  const cheaper = one.usd !== null && other.usd !== null ? one.usd / one.tried - other.usd / other.tried : 0;
  return other.interval[0] - one.interval[0] || cheaper || one.calls / one.tried - other.calls / other.tried;
}

// Who judges a contest, what each judge sees, and how the ballots add up.
import { fingerprint } from '../protocol/hash.ts';
import type { Ballot } from '../protocol/run/deliberation.ts';
import { MAX_JUDGES } from '../protocol/run/modes.ts';
import { startingWith, type Team } from './roles.ts';

export interface Entrant {
  entry: number;
  /** Every seat that wrote this, or the very same thing. */
  authors: string[];
  /** A hash of the work. */
  version: string;
}

export interface JudgeTask {
  judge: string;
  shown: number[];
}

/**
 * At most one judge a family, since one model behind two routes is one opinion. None is shown its own work, which
 * it would recognise, and each starts at a different place, so that no entry gains from coming first.
 */
export function seatJudges(team: Team, entrants: Entrant[], excluded: string[] = []): JudgeTask[] {
  const seed = entrants.map(({ version }) => version);
  const order = entrants.toSorted((a, b) =>
    fingerprint([seed, a.entry]) < fingerprint([seed, b.entry]) ? -1 : 1,
  );
  const stake = (seat: string): number => entrants.filter(({ authors }) => authors.includes(seat)).length;
  const familyOf = (seat: string): string | undefined => team.roster.find(({ id }) => id === seat)?.family;

  return startingWith(team, team.roles.judge)
    .filter((seat) => !excluded.includes(seat) && entrants.length - stake(seat) >= 2)
    .sort((a, b) => stake(a) - stake(b))
    .filter((seat, place, seats) => seats.findIndex((other) => familyOf(other) === familyOf(seat)) === place)
    .slice(0, MAX_JUDGES)
    .map((judge, place) => {
      const own = order.findIndex(({ authors }) => authors.includes(judge));
      const start = own >= 0 ? own : place % order.length;
      const rotated = [...order.slice(start), ...order.slice(0, start)];
      return {
        judge,
        shown: rotated.filter(({ authors }) => !authors.includes(judge)).map(({ entry }) => entry),
      };
    });
}

/** By the share of pairings won, because not every judge sees every entry. Ties keep the given order. */
export function countBallots(entries: number[], ballots: Ballot[]): number[] {
  const share = (entry: number): number => {
    const seen = ballots.filter(({ ranking }) => ranking.includes(entry));
    const pairings = seen.reduce((sum, { ranking }) => sum + ranking.length - 1, 0);
    const lost = seen.reduce((sum, { ranking }) => sum + ranking.indexOf(entry), 0);
    return pairings === 0 ? 0.5 : 1 - lost / pairings;
  };
  return entries.toSorted((a, b) => share(b) - share(a));
}

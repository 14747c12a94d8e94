// Who may check whose work.
import { listOf, unique } from '../protocol/text/words.ts';
import type { Check } from '../protocol/work/check.ts';
import type { Team } from './roles.ts';

export interface Involvement {
  /** Seats that wrote what is to be checked. They never review it. */
  authors: string[];
  /** Seats that have already given their verdict. */
  heard?: string[];
  /** Seats that wrote parts which others have since checked. They are asked last. */
  contributors?: string[];
}

/** The seats that may review, best first: another family, then the preferred seat, then the next one along. */
export function reviewersFor(
  { roster, roles }: Team,
  { authors, heard = [], contributors = [] }: Involvement,
): string[] {
  const familiesOf = (ids: string[]): string[] =>
    roster.filter(({ id }) => ids.includes(id)).map(({ family }) => family);
  // Counting on from the author spreads the reviews of a goal over the roster.
  const from = roster.findIndex(({ id }) => id === authors[0]) + 1;
  const handicap = ({ id, family }: Team['roster'][number]): number =>
    (familiesOf(authors).includes(family) ? 16 : 0) +
    (contributors.includes(id) ? 8 : 0) +
    (familiesOf(heard).includes(family) ? 4 : 0) +
    (familiesOf(contributors).includes(family) ? 2 : 0) +
    (id === roles.reviewer ? 0 : 1);

  return [...roster.slice(from), ...roster.slice(0, from)]
    .filter(({ id }) => !authors.includes(id) && !heard.includes(id))
    .sort((a, b) => handicap(a) - handicap(b))
    .map(({ id }) => id);
}

export function familyCaveats({ roster }: Team, reviewer: string, authors: string[]): string[] {
  const family = roster.find(({ id }) => id === reviewer)?.family;
  const kin = roster
    .filter((seat) => seat.family === family && authors.includes(seat.id))
    .map(({ id }) => id);
  if (kin.length === 0) return [];
  return [
    `${reviewer} is of the same family (${family}) as ${listOf(kin)}; no seat of another family could review.`,
  ];
}

const WORST_FIRST: Check['outcome'][] = ['refused', 'disputed', 'unchecked', 'passed'];

/** The check of a whole is the worst of the checks of its parts. */
export function combineChecks(checks: Check[]): Check {
  return {
    outcome: WORST_FIRST.find((outcome) => checks.some((check) => check.outcome === outcome)) ?? 'unchecked',
    reviewers: unique(checks.flatMap((check) => check.reviewers)),
    findings: checks
      .flatMap((check) => check.findings)
      .sort((a, b) => Number(a.severity[1]) - Number(b.severity[1])),
    untried: checks.find(({ untried }) => untried)?.untried,
    caveats: unique(checks.flatMap((check) => check.caveats)),
  };
}

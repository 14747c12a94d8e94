// Who wrote a result, in words.
import type { RunReport } from './report.ts';
import { listOf } from './words.ts';

/** In a goal the same seats write and check, which would read like a self-check unless it is spelt out. */
export function describeAuthors({ authors, check }: Pick<RunReport, 'authors' | 'check'>): string {
  const tookTurns =
    check && check.outcome !== 'unchecked' && check.reviewers.some((seat) => authors.includes(seat));
  return `Written by ${listOf(authors)}${tookTurns ? '; each part was read by a seat that did not write it' : ''}`;
}

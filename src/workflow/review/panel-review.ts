// Several seats read one change in parallel, and what any of them finds is merged and verified.
import { panel } from '../../agent/panel.ts';
import type { Run } from '../../engine/run.ts';
import { mergeFindings } from '../../policy/findings.ts';
import { count, listOf } from '../../protocol/text/words.ts';
import { blocking, type Check } from '../../protocol/work/check.ts';
import type { Claim } from '../../replies/decisions/verdict.ts';
import { findingsOf, type Subject, verifyFindings } from './findings/verify.ts';
import { type ReviewTask, readWork } from './read-work.ts';

export interface PanelReview {
  seats: string[];
  subject: Subject;
  /** What one seat is told beyond that. `guidance` is what the person has said on resuming. */
  taskFor(run: Run, seat: string, place: number, guidance: string[]): Promise<ReviewTask>;
  essential?: boolean;
}

/** `unread` are the files that none of the seats read. */
export async function panelReview(
  run: Run,
  { seats, subject, taskFor, essential }: PanelReview,
): Promise<Check & { unread: string[] }> {
  const kept = new Map<string, Claim[]>();
  const answers = await panel(run, {
    role: 'reviewer',
    seats,
    essential,
    attempt: async (scope, seat, place, guidance) =>
      readWork(scope, {
        ...(await taskFor(scope, seat, place, guidance)),
        keep: (claims) => kept.set(seat, claims),
      }),
  });
  const lost = seats.filter((seat) => !answers.some((answer) => answer.seat === seat));
  const found = await Promise.all([
    ...answers.map(({ seat, value }) => findingsOf(run, subject, seat, value)),
    ...lost.map((seat) => findingsOf(run, subject, seat, { findings: kept.get(seat) ?? [] })),
  ]);
  const heard = answers.map(({ seat }) => seat);
  const { findings, untried } = await verifyFindings(run, subject, mergeFindings(found.flat()), heard);
  const unread =
    answers[0]?.value.unread.filter((path) => answers.every(({ value }) => value.unread.includes(path))) ??
    [];
  const blockers = blocking(findings);
  const confirmed = blockers.some(({ score = 1 }) => score > 1);
  return {
    outcome:
      answers.length === 0
        ? 'unchecked'
        : blockers.length === 0
          ? 'passed'
          : confirmed
            ? 'refused'
            : 'disputed',
    verdict: blockers.length > 0 ? 'BLOCK' : 'PASS',
    reviewers: heard,
    findings,
    untried,
    unread,
    caveats:
      lost.length > 0
        ? [`${lost.length} of ${count(seats.length, 'reviewer')} dropped out: ${listOf(lost)}.`]
        : [],
  };
}

// One verdict on a piece of work, from a seat that did not write it.
import { folderRules } from '../../agent/folder-rules.ts';
import { projectContext } from '../../agent/project-context.ts';
import { AgentSession } from '../../agent/session.ts';
import { noteDropouts, type SeatMiss, trySeats } from '../../agent/try-seats.ts';
import type { Run } from '../../engine/run.ts';
import { type Involvement, reviewersFor } from '../../policy/independence.ts';
import { describeUnread, NOT_OPENED } from '../../protocol/display/unread.ts';
import type { Role } from '../../protocol/seats.ts';
import { unique } from '../../protocol/text/words.ts';
import { combine } from '../../protocol/work/changeset.ts';
import { type Check, type Finding, standing } from '../../protocol/work/check.ts';
import { VERDICT_TOOL } from '../../replies/decisions/tools.ts';
import type { GatedWork } from '../checks/run-gates.ts';
import { changesOf } from '../draft.ts';
import { dismissedNote } from './findings/dismissed.ts';
import { locateQuote } from './findings/locate-quote.ts';
import { trialsOn } from './findings/reproduce.ts';
import { findingsOf, type Subject, verifyFindings } from './findings/verify.ts';
import { readWork, roomOf } from './read-work.ts';
import { renderForReview } from './render-for-review.ts';
import { type Angle, picturedPages, reviewerPrompt, reviewerSystem } from './review-prompts.ts';

export type ReviewOutcome =
  | ({ verdict: 'PASS' | 'FAIL'; seat: string } & Pick<Check, 'findings' | 'caveats' | 'untried'>)
  | { verdict: 'none'; misses: SeatMiss[] };

/** An answer cannot be checked without the files that it speaks of, and asking for them would cost a call. */
const SHARE_FOR_CITED = 0.25;
const BRIEF_CONTEXT_LINES = 3;

/** With `disputed`, the seat is asked whether another reviewer's findings hold. */
export async function review(
  run: Run,
  work: GatedWork,
  who: Involvement,
  disputed?: Finding[],
): Promise<ReviewOutcome> {
  const subject = subjectOf(run, work, { disputed });
  const seats = reviewersFor(run, who);
  const outcome = await trySeats(run, {
    role: 'reviewer',
    seats,
    attempt: async (scope, seat) => readWork(scope, await subject.taskFor(scope, seat)),
  });
  noteDropouts(run, 'reviewer', outcome.misses);
  if (!outcome.ok) return { verdict: 'none', misses: outcome.misses };

  const { seat, value, misses } = outcome;
  const raised = await findingsOf(run, subject, seat, value);
  const others = seats.filter((other) => !misses.some((miss) => miss.seat === other));
  const { findings, untried } = disputed
    ? { findings: raised }
    : await verifyFindings(run, subject, raised, others);
  const verdict = verdictAfter(value.verdict, findings);
  const given = { seat, verdict, findings };
  run.note('verdict', {
    type: 'review.given',
    package: work.package,
    changeset: changesOf(work.drafts).hash,
    ...given,
  });
  return { ...given, untried, caveats: unreadCaveats(value.unread) };
}

/** What was run outweighs what was said. */
function verdictAfter(said: 'PASS' | 'FAIL', findings: Finding[]): 'PASS' | 'FAIL' {
  const serious = findings.filter(({ severity }) => severity !== 'P3');
  if (serious.some(({ caused }) => caused)) return 'FAIL';
  return serious.length > 0 && standing(serious).length === 0 ? 'PASS' : said;
}

export function unreadCaveats(paths: string[]): string[] {
  return describeUnread(paths.map((path) => ({ path, why: NOT_OPENED })));
}

export function subjectOf(
  run: Run,
  work: GatedWork,
  { role = 'reviewer', ...angle }: Angle & { role?: Role } = {},
): Subject {
  const staged = combine(work.inputs, changesOf(work.drafts));
  const sides = { after: staged, before: work.inputs };
  const trials = trialsOn(run, sides, true);
  const cites = unique(work.drafts.flatMap((draft) => draft.cites ?? []));
  const touched = [...changesOf(work.drafts).entries.map(({ path }) => path), ...cites];
  return {
    trials,
    locate: (scope, claim, seat) => locateQuote(scope, work, claim, seat),
    async taskFor(scope, seat) {
      const [project, { text: rules }, dismissed, cited] = await Promise.all([
        projectContext(scope),
        folderRules(scope, 'rules', touched),
        dismissedNote(scope, touched),
        new AgentSession(staged).show(scope, 'cited', cites, staged, roomOf(run, seat) * SHARE_FOR_CITED),
      ]);
      return {
        ...{ seat, role, staged, sides, trials, package: work.package },
        system: reviewerSystem(project),
        decision: VERDICT_TOOL,
        sections: (isBrief) => renderForReview(scope, work.drafts, isBrief ? BRIEF_CONTEXT_LINES : undefined),
        images: picturedPages(work).map(({ hash }) => ({ hash, mediaType: 'image/png' })),
        promptFor: (shown) =>
          reviewerPrompt({
            project,
            rules,
            dismissed,
            request: run.request.prompt,
            work,
            cited,
            shown,
            ...angle,
          }),
      };
    },
  };
}

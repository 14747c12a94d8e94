// Has gated work reviewed. If the review still fails after repairs, a second seat reviews.
import type { Run } from '../../engine/run.ts';
import { mergeFindings } from '../../policy/findings.ts';
import { combineChecks, familyCaveats } from '../../policy/independence.ts';
import { oneLine } from '../../protocol/text/words.ts';
import { combine } from '../../protocol/work/changeset.ts';
import { type Check, standing } from '../../protocol/work/check.ts';
import { authorsOf, changesOf, type Draft, ownerOf, standingCheck, versionOf } from '../draft.ts';
import { type ReviewOutcome, review } from '../review/review.ts';
import type { Fix } from './fix-draft.ts';
import type { GatedWork } from './run-gates.ts';

export interface CheckedWork extends GatedWork {
  check: Check;
}

export interface Reading {
  work: GatedWork;
  authors: string[];
  opinion: ReviewOutcome;
}

/** `fixes` are the authors' answers to these readings, which left the work as it is. */
export async function concludeCheck(
  run: Run,
  work: GatedWork,
  readings: Reading[],
  fixes: Fix[],
): Promise<CheckedWork> {
  const checks = await Promise.all(
    readings.map((reading, index) => withSecondOpinion(run.scope(`second:${index + 1}`), reading)),
  );
  const whole = combineChecks([...work.drafts.flatMap((draft) => standingCheck(draft) ?? []), ...checks]);
  // A second seat restates what it was asked to judge, and a release review what a package's found.
  const merged = mergeFindings(whole.findings);
  const findings = merged.length < whole.findings.length ? merged : whole.findings;
  return {
    ...work,
    drafts: work.drafts.map((draft) => withPass(draft, readings, checks)),
    check: { ...whole, findings, caveats: [...whole.caveats, ...fixes.flatMap(objectionOf)] },
  };
}

/** The person weighs a finding better for knowing why its author let it stand. */
function objectionOf({ outcome, draft: { seat, objection } }: Fix): string[] {
  return outcome === 'declined' && objection
    ? [`${seat} changed nothing, and says: ${oneLine(objection, 400)}`]
    : [];
}

/** A package that passed as part of the whole is not read alone again when another one changes. */
function withPass(draft: Draft, readings: Reading[], checks: Check[]): Draft {
  const place = readings.findIndex(({ work }) => work.drafts.includes(draft));
  const check = checks[place];
  if (!draft.assignment.package || check?.outcome !== 'passed' || standingCheck(draft)) return draft;
  // Its minor findings are of this reading; the next makes its own.
  return { ...draft, review: { of: versionOf(draft), check: { ...check, findings: [] } } };
}

/** One reading of the whole by a seat that wrote none of what is still unread; failing that, one per author. */
export async function reviewUnread(run: Run, work: GatedWork): Promise<Reading[]> {
  const unread = work.drafts.filter((draft) => !standingCheck(draft));
  const authors = authorsOf(unread);
  const opinion = await review(run, work, { authors, contributors: authorsOf(work.drafts) });
  if (opinion.verdict !== 'none' || unread.length < 2) return [{ work, authors, opinion }];

  const heard = opinion.misses.map(({ seat }) => seat);
  const reviewAlone = async (draft: Draft, index: number): Promise<Reading> => {
    const inputs = combine(work.inputs, changesOf(work.drafts.filter((other) => other !== draft)));
    const part = { ...work, drafts: [draft], inputs, package: draft.assignment.package };
    const who = { authors: authorsOf([draft]), heard };
    return {
      work: part,
      authors: who.authors,
      opinion: await review(run.scope(`draft:${index + 1}`), part, who),
    };
  };
  const readings = await Promise.all(unread.map(reviewAlone));
  const haveAllPassed = readings.every(({ opinion }) => opinion.verdict === 'PASS');
  if (!haveAllPassed || !unread.every(({ assignment }) => assignment.package) || run.format === 1)
    return readings;
  // Each has been read by a seat that did not write it, and nobody has looked at the seams since they changed.
  const seams = await review(run.scope('seams'), work, { authors: [], heard, contributors: authors });
  return [...readings, { work, authors: [], opinion: seams }];
}

async function withSecondOpinion(run: Run, { work, authors, opinion }: Reading): Promise<Check> {
  if (opinion.verdict === 'none') {
    const caveat =
      opinion.misses.length > 0
        ? 'No other seat gave a readable verdict.'
        : 'There is no other seat to review it.';
    return { outcome: 'unchecked', reviewers: [], findings: [], caveats: [caveat] };
  }
  const { seat, findings, untried } = opinion;
  const first = {
    reviewers: [seat],
    findings,
    untried,
    caveats: [...opinion.caveats, ...familyCaveats(run, seat, authors)],
  };
  if (opinion.verdict === 'PASS') return { outcome: 'passed', ...first };

  const accused = authorsOf(findings.flatMap(({ path }) => ownerOf(work.drafts, path) ?? []));
  const second = await review(
    run,
    work,
    { authors: [...authors, ...accused], heard: [seat], contributors: authorsOf(work.drafts) },
    standing(findings),
  );
  if (second.verdict === 'none') {
    return {
      outcome: 'disputed',
      ...first,
      caveats: [...first.caveats, `No second seat could judge what ${seat} found.`],
    };
  }
  return {
    outcome: second.verdict === 'FAIL' ? 'refused' : 'disputed',
    reviewers: [seat, second.seat],
    findings: [...findings, ...second.findings],
    untried,
    caveats: first.caveats,
  };
}

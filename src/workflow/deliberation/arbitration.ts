// Work is run, a panel reads it, code scores their agreement, and an arbiter says which findings the author must mend.
import { noteDropouts, trySeats } from '../../agent/try-seats.ts';
import type { Run } from '../../engine/run.ts';
import { familyCaveats } from '../../policy/independence.ts';
import { describeFinding } from '../../protocol/display/findings.ts';
import { bullets, paragraphs } from '../../protocol/text/markup.ts';
import { count, listOf } from '../../protocol/text/words.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { blocking, type Check, type Finding, standing } from '../../protocol/work/check.ts';
import { reviewFaults } from '../checks/faults.ts';
import { requirePassingGates, tryToPassGates } from '../checks/repair-loop.ts';
import { routeFaults } from '../checks/route-faults.ts';
import { type GatedWork, passesGates } from '../checks/run-gates.ts';
import { authorsOf, changesOf, type Draft } from '../draft.ts';
import type { Outcome } from '../finish.ts';
import { findingsOf } from '../review/findings/verify.ts';
import { panelReview } from '../review/panel-review.ts';
import { readWork } from '../review/read-work.ts';
import { subjectOf, unreadCaveats } from '../review/review.ts';

export interface Arbitration {
  /** The panel, each with what it should look for, if anything in particular. */
  readers: { seat: string; focus?: string }[];
  arbiter: { seat: string; focus?: string };
}

export async function arbitrate(run: Run, draft: Draft, { readers, arbiter }: Arbitration): Promise<Outcome> {
  const work = await requirePassingGates(run, { drafts: [draft], inputs: NO_CHANGES });
  const independent = readers.filter(({ seat }) => !authorsOf(work.drafts).includes(seat));
  const { unread, ...check } = await panelReview(run.scope('panel'), {
    seats: independent.map(({ seat }) => seat),
    subject: subjectOf(run, work),
    taskFor: (scope, seat, place) =>
      subjectOf(run, work, { focus: independent[place]?.focus }).taskFor(scope, seat),
  });
  const contested = standing(check.findings).filter(({ severity }) => severity !== 'P3');
  if (contested.length === 0) {
    const agreed = { drafts: work.drafts, above: agreement(check) };
    // A reader with no focus was asked just what a final review would ask.
    const readWhole = independent.some(({ seat, focus }) => !focus && check.reviewers.includes(seat));
    if (!readWhole) return { ...agreed, below: listed('The panel also noted', check.findings) };
    const { outcome, reviewers, findings } = check;
    const kinship = reviewers.map((seat) => familyCaveats(run, seat, authorsOf(work.drafts)));
    const caveats = [
      ...unreadCaveats(unread),
      ...(kinship.every((said) => said.length > 0) ? kinship.flat() : []),
    ];
    const changeset = changesOf(work.drafts).hash;
    return { ...agreed, passed: { changeset, check: { outcome, reviewers, findings, caveats } } };
  }

  const subject = subjectOf(run, work, { role: 'arbiter', focus: arbiter.focus, disputed: contested });
  const ruling = await trySeats(run.scope('arbiter'), {
    role: 'arbiter',
    seats: [arbiter.seat],
    attempt: async (scope, seat) => readWork(scope, await subject.taskFor(scope, seat)),
  });
  noteDropouts(run, 'arbiter', ruling.misses);
  if (!ruling.ok) {
    const above = `${agreement(check)} **${arbiter.seat} was lost, so nobody ruled on the findings.** The work is as its author left it.`;
    return { drafts: work.drafts, above, below: listed('Findings that nobody ruled on', check.findings) };
  }
  const upheld =
    ruling.value.verdict === 'FAIL'
      ? standing(await findingsOf(run, subject, arbiter.seat, ruling.value))
      : [];
  const fixed = upheld.length > 0 ? await fixUpheld(run.scope('upheld'), work, upheld) : undefined;
  const fate =
    upheld.length === 0
      ? ''
      : fixed
        ? ', and the author revised the work'
        : ', and the author did not fix it';
  return {
    drafts: (fixed ?? work).drafts,
    above: `${agreement(check)} ${arbiter.seat} upheld ${count(upheld.length, 'finding')}${fate}.`,
    below: paragraphs(listed('The panel found', check.findings), listed(`${arbiter.seat} upheld`, upheld)),
  };
}

async function fixUpheld(run: Run, work: GatedWork, upheld: Finding[]): Promise<GatedWork | undefined> {
  const repaired = await routeFaults(run, work, reviewFaults(upheld));
  const gated = repaired && (await tryToPassGates(run, repaired));
  return gated && passesGates(gated) ? gated : undefined;
}

function agreement({ reviewers, findings }: Check): string {
  if (reviewers.length === 0) return '**No panel could sit.**';
  const objecting = new Set(blocking(findings).flatMap(({ seats = [] }) => seats));
  const content = reviewers.filter((seat) => !objecting.has(seat)).length;
  return `**Panel of ${listOf(reviewers)}: ${content} of ${reviewers.length} found nothing that blocks.**`;
}

function listed(heading: string, findings: Finding[]): string {
  return findings.length > 0
    ? `**${heading}**\n${bullets(findings.map((finding) => describeFinding(finding)))}`
    : '';
}

// How every mode ends: gates, a review by a non-author, approval, delivery. A mode hands over drafts and has
// no say in what follows.
import type { Run } from '../engine/run.ts';
import type { Ending } from '../protocol/run/events.ts';
import { NO_CHANGES } from '../protocol/work/changeset.ts';
import type { Check } from '../protocol/work/check.ts';
import { approveAndDeliver } from './approval/approve-and-deliver.ts';
import { type Frame, Offer, offerOf } from './approval/offer.ts';
import { requirePassing, requirePassingGates } from './checks/repair-loop.ts';
import type { CheckedWork } from './checks/review-work.ts';
import type { GateOptions } from './checks/run-gates.ts';
import { authorsOf, changesOf, type Draft } from './draft.ts';
import { unheardBy } from './steers.ts';

export interface Outcome extends Frame {
  /** None, if the person turned the work down before it was done. */
  drafts: Draft[];
  /** Stands in for the review, but only of an answer with no files, or of files that no seat wrote. */
  check?: Check;
  /** How the gates run where `check` stands in. */
  gates?: GateOptions;
  /** A review that the mode has already paid for. It counts only for these bytes, and from non-authors. */
  passed?: { changeset: string; check: Check };
}

export type Mode = (run: Run) => Promise<Outcome>;

export async function finish(run: Run, mode: Mode): Promise<Ending> {
  // A checkpoint, so that a change that awaits approval stays deliverable whatever an upgrade does to the mode.
  const work = await run.checkpoint('work', Offer.nullable(), async (scope) => {
    const outcome = await mode(scope);
    if (outcome.drafts.length === 0) return null;
    const checked = await checkOutcome(scope, outcome);
    return offerOf(scope, checked, { above: outcome.above, below: outcome.below });
  });
  if (!work) return { status: 'denied' };
  const { result, drafts } = work;
  run.note('result', { type: 'result.ready', result });
  for (const { assignment, seat } of drafts) {
    if (assignment.package)
      run.note(`done:${assignment.package}`, {
        type: 'package.changed',
        package: assignment.package,
        state: 'done',
        seat,
      });
  }
  if (result.changeset.entries.length === 0) return { status: 'answered' };
  return approveAndDeliver(run, work);
}

async function checkOutcome(run: Run, { drafts, check, gates, passed }: Outcome): Promise<CheckedWork> {
  const work = { drafts, inputs: NO_CHANGES };
  if (passed?.check.reviewers.every((seat) => !authorsOf(drafts).includes(seat))) {
    const gated = await requirePassingGates(run.scope('passed'), work);
    const { words } = await unheardBy(run, 'passed/steers', gated.drafts);
    return changesOf(gated.drafts).hash === passed.changeset && words.flat().length === 0
      ? { ...gated, check: passed.check }
      : requirePassing(run, gated);
  }
  const seatsWroteFiles = drafts.some(
    (draft) => authorsOf([draft]).length > 0 && (draft.changeset.entries.length > 0 || draft.builds),
  );
  return check && !seatsWroteFiles
    ? { ...(await requirePassingGates(run, work, gates)), check }
    : requirePassing(run, work);
}

// How every mode ends: gates, a review by a non-author, approval, delivery. A mode hands over drafts and has
// no say in what follows.
import type { Run } from '../engine/run.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';
import type { Ending } from '../protocol/events.ts';
import { paragraphs } from '../protocol/markup.ts';
import { assure, putOnStage, resultOf } from './assure.ts';
import type { Draft } from './draft.ts';
import { offer } from './offer.ts';
import { researchNote } from './research.ts';

export interface Outcome {
  /** None, if the person turned the work down before it was done. */
  drafts: Draft[];
  /** Text that code sets above and below the answer, where no author can reword it. */
  above?: string;
  below?: string;
}

export type Mode = (run: Run) => Promise<Outcome>;

export async function finish(run: Run, mode: Mode): Promise<Ending> {
  // A checkpoint, so that a change that awaits approval stays deliverable whatever an upgrade does to the mode.
  const work = await run.checkpoint('work', async (scope) => {
    const outcome = await mode(scope);
    if (outcome.drafts.length === 0) return null;
    const checked = await assure(scope, { drafts: outcome.drafts, inputs: NO_CHANGES });
    await putOnStage(scope, checked);
    const bare = resultOf(checked);
    return {
      result: {
        ...bare,
        answer: paragraphs(outcome.above, bare.answer, outcome.below, await researchNote(scope)),
      },
      drafts: checked.drafts,
    };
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
  return offer(run, { result, drafts });
}

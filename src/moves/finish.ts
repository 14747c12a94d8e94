// How every mode ends: gates, a review by a non-author, approval, delivery. A mode hands over drafts and has
// no say in what follows.
import type { Run } from '../engine/run.ts';
import { fileChanges, NO_CHANGES } from '../protocol/changeset.ts';
import type { Ending, Result } from '../protocol/events.ts';
import type { Problem } from '../protocol/problem.ts';
import { count } from '../protocol/words.ts';
import { assure, putOnStage, resultOf } from './assure.ts';
import type { Draft } from './draft.ts';

export interface Outcome {
  drafts: Draft[];
}

export type Mode = (run: Run) => Promise<Outcome>;

export async function finish(run: Run, mode: Mode): Promise<Ending> {
  // A checkpoint, so that a change that awaits approval stays deliverable whatever an upgrade does to the mode.
  const { result, drafts } = await run.checkpoint('work', async (scope) => {
    const outcome = await mode(scope);
    const checked = await assure(scope, { drafts: outcome.drafts, inputs: NO_CHANGES });
    await putOnStage(scope, checked);
    return { result: resultOf(checked), drafts: checked.drafts };
  });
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
  return offer(
    run,
    result,
    drafts.some(({ assignment }) => assignment.package) ? 'promote_batch' : 'promote',
  );
}

/** An approval that cannot be delivered writes nothing, and the offer stands again with the reason. */
async function offer(run: Run, { changeset }: Result, kind: 'promote' | 'promote_batch'): Promise<Ending> {
  const title = `Deliver ${count(fileChanges(changeset).length, 'file')}`;
  let problem: Problem | undefined;
  for (let round = 1; ; round++) {
    const scope = run.scope(`offer:${round}`);
    const { verdict } = await scope.wait('approval', { kind, title, changeset: changeset.hash, problem });
    if (verdict === 'deny') return { status: 'denied' };
    problem = await scope.deliver('delivery', changeset);
    if (!problem) return { status: 'delivered' };
  }
}

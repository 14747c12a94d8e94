// Puts checked work before a person, and delivers what they approve.
import type { Run } from '../engine/run.ts';
import { fileChanges } from '../protocol/changeset.ts';
import type { Ending, Result } from '../protocol/events.ts';
import type { Problem } from '../protocol/problem.ts';
import { count } from '../protocol/words.ts';
import type { Draft } from './draft.ts';

export interface Offer {
  result: Result;
  drafts: Draft[];
}

/** An approval that cannot be delivered writes nothing, and the offer stands again with the reason. */
export async function offer(run: Run, { result: { changeset }, drafts }: Offer): Promise<Ending> {
  const kind = drafts.some(({ assignment }) => assignment.package) ? 'promote_batch' : 'promote';
  const title = `Deliver ${count(fileChanges(changeset).length, 'file')}`;
  let problem: Problem | undefined;
  for (let round = 1; ; round++) {
    const scope = run.scope(`offer:${round}`);
    const { verdict } = await scope.wait('approval', { kind, title, changeset: changeset.hash, problem });
    if (verdict === 'deny') return { status: 'denied' };
    if (verdict !== 'approve') continue;
    problem = await scope.deliver('delivery', changeset);
    if (!problem) return { status: 'delivered' };
  }
}

// Puts checked work before a person, and delivers what they approve. Work after the mode has ended is done on the
// drafts alone, each piece in a checkpoint, so that whatever is on offer stays deliverable with no replay.

import type { Run } from '../engine/run.ts';
import { fileChanges } from '../protocol/changeset.ts';
import { unaskedTests } from '../protocol/check.ts';
import type { Ending } from '../protocol/events.ts';
import { fingerprint } from '../protocol/hash.ts';
import { paragraphs } from '../protocol/markup.ts';
import type { Pending } from '../protocol/request.ts';
import { count } from '../protocol/words.ts';
import { amend } from './amend.ts';
import { cautions } from './cautions.ts';
import type { Offer } from './offering.ts';
import { mergeWithProject, requestChanges } from './revise.ts';
import { testOnRequest } from './test-on-request.ts';

export async function offer(run: Run, first: Offer): Promise<Ending> {
  let standing = first;
  for (let round = 1; ; round++) {
    const scope = run.scope(`offer:${round}`);
    const before = standing;
    const { changeset } = before.result;
    const { verdict, text = '', amendment } = await scope.wait('approval', await cardOf(scope, before));
    if (verdict === 'deny') return { status: 'denied' };

    if (amendment) {
      standing = await scope.checkpoint('amended', (inner) => amend(inner, before, amendment));
    } else if (verdict === 'answer') {
      standing = await scope.checkpoint('revised', (inner) => requestChanges(inner, before, text));
    } else if (verdict === 'test') {
      standing = await scope.checkpoint('tested', (inner) => testOnRequest(inner, before, round));
    } else {
      const problem = await scope.deliver('delivery', changeset);
      if (!problem) return { status: 'delivered' };
      standing = { ...before, problem };
      if (problem.code === 'conflict')
        standing = await scope.checkpoint('merged', (inner) =>
          mergeWithProject(inner, { ...before, problem }),
        );
    }
    if (fingerprint(standing.result) !== fingerprint(before.result))
      scope.note('result', { type: 'result.ready', result: standing.result });
    if (standing.result.changeset.entries.length === 0) return { status: 'answered' };
  }
}

async function cardOf(
  run: Run,
  { result: { changeset, gates }, drafts, reason, problem }: Offer,
): Promise<Omit<Pending, 'id'>> {
  const { to } = run.request;
  return {
    kind: drafts.some(({ assignment }) => assignment.package) ? 'promote_batch' : 'promote',
    title: `Deliver ${count(fileChanges(changeset).length, 'file')}${to ? ` to ${to}` : ''}`,
    detail: paragraphs(reason, await cautions(run, changeset)) || undefined,
    changeset: changeset.hash,
    tests: unaskedTests(gates),
    problem,
  };
}

// Puts checked work before a person, and delivers what they approve. Work after the mode has ended is done on the
// drafts alone, each piece in a checkpoint, so that whatever is on offer stays deliverable with no replay.
import type { Run } from '../../engine/run.ts';
import { fingerprint } from '../../protocol/hash.ts';
import type { Ending } from '../../protocol/run/events.ts';
import type { Decision, Pending } from '../../protocol/run/request.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { count, listOf } from '../../protocol/text/words.ts';
import { fileChanges, NO_CHANGES } from '../../protocol/work/changeset.ts';
import { testNotices, unaskedTests } from '../../protocol/work/check.ts';
import { putOnStage } from '../checks/result.ts';
import { cautions } from './cautions.ts';
import { keepTest } from './keep-test.ts';
import { keepOut } from './left-out.ts';
import { Offer } from './offer.ts';
import { recheck } from './recheck.ts';
import { mergeWithProject, requestChanges } from './request-changes.ts';
import { testOnRequest } from './test-on-request.ts';
import { applyUserEdits } from './user-edits.ts';

export async function approveAndDeliver(run: Run, first: Offer): Promise<Ending> {
  let standing = first;
  /** By changeset, so that the person can go back to one. */
  const versions = new Map<string, Offer>();
  for (let round = 1; ; round++) {
    const scope = run.scope(`offer:${round}`);
    let before = standing;
    versions.set(before.result.changeset.hash, before);
    const decision = await scope.wait('approval', await cardOf(scope, before));
    const { verdict, text = '', amendment, keep, restore, selected } = decision;
    if (verdict === 'deny') return { status: 'denied' };

    if (restore) {
      standing = await restored(scope, versions.get(restore), before);
      // Even if it is the last offer, since a revision that was refused may have been announced after that.
      scope.note('result', { type: 'result.ready', result: standing.result });
      continue;
    }
    if (amendment) {
      // An approval must not slip past tests that the whole had to pass.
      const askForTests = selected && hasPassedTests(before) ? round : undefined;
      standing = await scope.checkpoint('amended', Offer, (inner) =>
        applyUserEdits(inner, before, amendment, { askForTests }),
      );
      announce(scope, selected ? 'selected/result' : 'result', standing, before);
      if (standing.result.changeset.hash !== selected) continue;
      before = { ...standing, reason: undefined };
      versions.set(selected, before);
    }

    const offer = before;
    if (keep) {
      standing = await scope.checkpoint('kept', Offer, (inner) => keepTest(inner, offer, keep));
    } else if (verdict === 'answer') {
      standing = await scope.checkpoint('revised', Offer, (inner) => requestChanges(inner, offer, text));
    } else if (verdict === 'test') {
      standing = await scope.checkpoint('tested', Offer, (inner) => testOnRequest(inner, offer, round));
    } else {
      const undelivered = await deliver(scope, offer, decision);
      if (!undelivered) return { status: 'delivered' };
      standing = undelivered;
    }
    if (offer.leftOut?.length) {
      const whole = { ...standing, leftOut: offer.leftOut };
      standing = await scope.checkpoint('kept-out', Offer, (inner) => keepOut(inner, whole, text));
      if (standing.result.changeset.hash !== whole.result.changeset.hash) {
        versions.set(whole.result.changeset.hash, { ...whole, leftOut: undefined });
        announce(scope, 'whole/result', whole, offer);
        before = whole;
      }
    }
    standing = namingDropped(standing, offer);
    announce(scope, 'result', standing, before);
    if (standing.result.changeset.entries.length === 0) return { status: 'answered' };
  }
}

/** Its gates ran on the project of its day. If that has changed, an approval runs them again. */
async function restored(run: Run, version: Offer | undefined, current: Offer): Promise<Offer> {
  if (!version) {
    const message = 'That version was never offered, so it cannot be restored.';
    return { ...current, problem: { code: 'refused', message, hint: 'Choose another.' } };
  }
  await putOnStage(run, { drafts: version.drafts, inputs: NO_CHANGES });
  return {
    ...version,
    problem: undefined,
    reason: 'This is the version that you restored, with the check that it had.',
  };
}

function hasPassedTests({ result }: Offer): boolean {
  return result.gates.some(({ gate, outcome }) => gate === 'tests' && outcome === 'passed');
}

/** What is on offer afterwards; undefined if it was delivered. */
async function deliver(run: Run, approved: Offer, { project }: Decision): Promise<Offer | undefined> {
  let checked = approved;
  if (project !== undefined && project !== approved.project) {
    checked = await run.checkpoint('rechecked', Offer, (inner) => recheck(inner, approved));
    if (checked.problem || checked.reason) return checked;
    announce(run, 'rechecked/result', checked, approved);
  }
  const problem = await run.deliver('delivery', checked.result.changeset);
  if (problem?.code !== 'conflict') return problem && { ...checked, problem };
  return run.checkpoint('merged', Offer, (inner) => mergeWithProject(inner, { ...checked, problem }));
}

function announce(run: Run, key: string, { result }: Offer, before: Offer): void {
  if (fingerprint(result) !== fingerprint(before.result)) run.note(key, { type: 'result.ready', result });
}

/** A person who has read an offer once looks only for what they asked to have changed. */
function namingDropped(revised: Offer, before: Offer): Offer {
  const { result } = revised;
  const kept = new Set(result.changeset.entries.map(({ path }) => path));
  const dropped = before.result.changeset.entries.map(({ path }) => path).filter((path) => !kept.has(path));
  if (dropped.length === 0) return revised;
  const notice = `It no longer changes ${listOf(dropped)}.`;
  return kept.size > 0
    ? { ...revised, reason: paragraphs(revised.reason, notice) }
    : { ...revised, result: { ...result, answer: paragraphs(result.answer, notice) } };
}

async function cardOf(
  run: Run,
  { result: { changeset, gates }, drafts, reason, problem }: Offer,
): Promise<Omit<Pending, 'id'>> {
  const { to } = run.request;
  return {
    kind: drafts.some(({ assignment }) => assignment.package) ? 'promote_batch' : 'promote',
    title: `Deliver ${count(fileChanges(changeset).length, 'file')}${to ? ` to ${to}` : ''}`,
    detail: paragraphs(reason, await cautions(run, changeset), ...testNotices(gates)) || undefined,
    changeset: changeset.hash,
    tests: unaskedTests(gates),
    problem,
  };
}

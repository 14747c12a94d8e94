// An offer's hunks and versions, and the commit of what was delivered.
import { STATUS_LABELS } from '../../protocol/display/describe.ts';
import type { OFFERS } from '../../protocol/operations/offers.ts';
import { GangError, notOpen } from '../../protocol/problem.ts';
import { describeCommit } from '../../protocol/run/commit.ts';
import type { RunState } from '../../protocol/run/state.ts';
import { versionsOf } from '../../protocol/run/versions.ts';
import { commitDelivery, prepareCommit, proposeMessage, requireSomething } from '../delivery/commit.ts';
import { selectionOf } from '../delivery/selection.ts';
import { compareVersions, listHunks, listVersions, markRead, requireVersion } from '../history/versions.ts';
import { KnownKeys } from '../runs/known-keys.ts';
import { decide } from './approvals.ts';
import type { Handlers, Parts } from './handlers.ts';

export const offers: Handlers<keyof typeof OFFERS> = {
  'run.hunks': ({ run }, parts) => listHunks(parts, run),
  'run.versions': ({ run }, parts) => listVersions(parts, run),
  'run.compare': (input, parts) => compareVersions(parts, input),

  async 'run.markRead'({ run, changeset }, parts) {
    await markRead(parts, run, changeset);
    return { run };
  },

  async 'run.restore'({ run, version }, parts) {
    const { history } = parts;
    const restore = requireVersion(run, versionsOf(history.events(run)), version).result.changeset.hash;
    const { pending, resumable, status } = history.report(run);
    if (pending?.changeset) return decide('amend', { run, id: pending.id, restore }, parts);
    if (!pending && resumable && (await giveUpRevision(parts, run, restore))) return history.report(run);
    throw notOpen(
      run,
      `The run ${run} has no offer open, so no version can take its place; its status is "${STATUS_LABELS[status]}".`,
    );
  },

  async 'run.prepareCommit'({ run, only, branch }, parts) {
    const state = parts.history.state(run);
    const isOffered = state.pending.some(({ changeset }) => changeset);
    if (!isOffered) requireUncommitted(state);
    const { changeset } = selectionOf(parts.root, state, isOffered ? only : undefined);
    const wanted = branch ?? state.commit?.branch;
    const prepared = await prepareCommit(parts, state, changeset, wanted);
    if (isOffered) requireSomething(prepared);
    const on = wanted ?? prepared.branch;
    return {
      message: await proposeMessage(parts, state, changeset, { ...prepared, branch: on }),
      branch: on ?? null,
      repository: prepared.git.folder,
      files: prepared.plan.tree.map(({ path }) => path).sort(),
    };
  },

  async 'run.commit'({ run, message, branch }, parts) {
    const { host, history, runner } = parts;
    requireUncommitted(history.state(run));
    await runner.hold(run, async (log) => {
      const state = history.state(run);
      requireUncommitted(state);
      await new KnownKeys(host, state.start).refuseIn([message ?? '']);
      const order = { message: message ?? state.commit?.message, branch: branch ?? state.commit?.branch };
      // So that a wrong name for a branch is an error of this call, and not the state of the run.
      await prepareCommit(parts, state, selectionOf(parts.root, state, undefined).changeset, order.branch);
      await commitDelivery(parts, log, order);
    });
    return history.report(run);
  },
};

function requireUncommitted({ start: { run }, status, commit }: RunState): void {
  if (status !== 'delivered')
    throw notOpen(run, `The run ${run} has no delivery to commit; its status is "${STATUS_LABELS[status]}".`);
  if (commit?.status === 'made')
    throw new GangError(
      'not_open',
      `The run ${run} is committed already. ${describeCommit(commit)}`,
      'Use git to change that commit.',
    );
}

/** A revision that was refused or has stopped leaves no offer open. The decision that began it is then made anew. */
async function giveUpRevision(
  { host, history, runner }: Parts,
  run: string,
  restore: string,
): Promise<boolean> {
  const events = history.events(run);
  const requests = events.flatMap((event) => (event.type === 'request.opened' ? event.request : []));
  const offer = requests.findLast(({ changeset }) => changeset)?.id;
  const decided = events
    .filter((event) => event.type === 'request.decided')
    .findLast(({ id }) => id === offer);
  if (!offer || !decided || decided.decision.verdict === 'approve') return false;
  let isUnchanged = false;
  await runner.hold(run, async (log) => {
    isUnchanged = log.events.length === events.length;
    if (isUnchanged)
      log.append({
        type: 'request.decided',
        id: offer,
        decision: { verdict: 'amend', restore, by: host.name },
      });
  });
  if (isUnchanged) await runner.carryOn(run);
  return isUnchanged;
}

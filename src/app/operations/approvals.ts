// A person's yes or no.
import { STATUS_LABELS } from '../../protocol/display/describe.ts';
import type { DECISIONS } from '../../protocol/operations/decisions.ts';
import type { ParsedInputOf } from '../../protocol/operations/table.ts';
import { GangError, notOpen, toProblem } from '../../protocol/problem.ts';
import type { RunReport } from '../../protocol/run/report.ts';
import type { Decision } from '../../protocol/run/request.ts';
import type { RunState } from '../../protocol/run/state.ts';
import { isSandboxed } from '../../protocol/work/command.ts';
import { keepConsent } from '../config/consent.ts';
import { configPlace } from '../config/places.ts';
import { prepareCommit, requireSomething } from '../delivery/commit.ts';
import { selectionOf } from '../delivery/selection.ts';
import { requireDelivered, undo } from '../delivery/undo.ts';
import type { History } from '../history/history.ts';
import { projectStamp } from '../runs/folders.ts';
import { KnownKeys } from '../runs/known-keys.ts';
import type { Handlers, Parts } from './handlers.ts';

export const approvals: Handlers<keyof typeof DECISIONS> = {
  'run.approve': (input, parts) => decide('approve', input, parts),
  'run.deny': (input, parts) => decide('deny', input, parts),
  'run.test': (input, parts) => decide('test', input, parts),
  'run.answer': (input, parts) => decide('answer', input, parts),

  async 'run.reply'({ run, id, text }, parts) {
    const { pending } = parts.history.state(run);
    const question = pending.find((open) => open.kind === 'question' && open.id === (id ?? open.id));
    if (question) return decide('answer', { run, id: question.id, text }, parts);
    throw new GangError(
      'not_open',
      `The run ${run} has no such question open.`,
      'Anything else that it waits for is settled by the person, in the editor or at the terminal.',
    );
  },

  async 'run.amend'({ edit, omit, omitHunks, ...request }, parts) {
    if (edit.length + omit.length === 0 && !omitHunks?.length)
      throw new GangError('usage', 'No file was named.', 'Name one to edit or to leave out.');
    const { changeset } = parts.history.report(request.run);
    if (!changeset) throw notOpen(request.run, 'This run offers no change.');
    return decide('amend', { changeset, ...request, amendment: { edit, omit, omitHunks } }, parts);
  },

  async 'run.undo'({ run }, parts) {
    // Looked at first, so that a run of a newer version, or one at work, is not touched.
    requireDelivered(parts.history.state(run));
    await parts.runner.hold(run, (log) => undo(parts, log));
    return parts.history.report(run);
  },
};

export async function decide(
  verdict: Decision['verdict'],
  { run, id, changeset, only, ...words }: ParsedInputOf<'run.approve'> & Omit<Decision, 'verdict' | 'by'>,
  parts: Parts,
): Promise<RunReport> {
  const { host, history, runner } = parts;
  const state = history.state(run);
  const { pending, status, start } = state;
  const request = id === undefined ? pending[0] : pending.find((open) => open.id === id);
  if (
    !request &&
    verdict === 'approve' &&
    id === undefined &&
    !words.allSandboxed &&
    wasCutShort(history, run, changeset)
  ) {
    if (only || words.commit)
      throw new GangError(
        'not_open',
        `The run ${run} was approved already, and stopped before its delivery.`,
        `Carry that approval on with \`gang8 resume ${run}\`, which also makes a commit that you asked for then.`,
      );
    await runner.carryOn(run);
    return history.report(run);
  }
  if (!request) {
    const what = id === undefined ? `nothing to ${verdict}` : `no open request ${id}`;
    throw notOpen(run, `The run ${run} has ${what}; its status is "${STATUS_LABELS[status]}".`);
  }
  if (changeset !== undefined && request.changeset !== changeset)
    throw notOpen(run, 'The change on offer is no longer the one that you saw.');
  if (verdict === 'test' && !request.tests)
    throw notOpen(run, 'No tests are waiting to be run on this request.');
  if (words.always && !request.card?.always)
    throw new GangError(
      'usage',
      'Only a test or build command, or the host of a web address, can be allowed always.',
      'Approve it once.',
    );
  if ((only || words.commit) && !request.changeset)
    throw new GangError(
      'usage',
      `The run waits for something other than the approval of a change: ${request.title}.`,
      'Settle that first, with no files named and no commit.',
    );
  const taken = only || words.commit ? await take(parts, state, only, words.commit) : {};
  if (words.allSandboxed) {
    if (!isSandboxed(request.card))
      throw new GangError(
        'usage',
        'This request is not for a sandboxed command, so allowing all of those would not cover it.',
        'Approve it once.',
      );
    const place = configPlace({ configPath: host.configPath || start.config, env: host.env });
    await keepConsent(place, start.request.to ?? parts.root, 'allow');
  }

  const keys = new KnownKeys(host, start);
  await keys.refuseIn([
    ...(words.amendment?.edit.map(({ text }) => text) ?? []),
    words.commit?.message ?? '',
  ]);
  const text = words.text && (await keys.conceal(words.text));
  const project = verdict === 'approve' && request.changeset ? await projectStamp(parts, start) : undefined;

  await runner.instruct(run, {
    kind: 'decide',
    id: request.id,
    decision: { verdict, ...words, ...taken, text, project, by: host.name },
  });
  const stands = history
    .events(run)
    .some(
      (event) =>
        event.type === 'request.decided' && event.id === request.id && event.decision.verdict === verdict,
    );
  if (!stands) throw notOpen(run, 'That request was settled otherwise, elsewhere, a moment ago.');
  return history.report(run);
}

/** What an approval of a part adds to the decision. It throws, before anything is written, if the commit cannot be made. */
async function take(
  parts: Parts,
  state: RunState,
  only: string[] | undefined,
  commit: Decision['commit'],
): Promise<Pick<Decision, 'amendment' | 'selected'>> {
  const { changeset, omit } = selectionOf(parts.root, state, only);
  if (commit)
    await prepareCommit(parts, state, changeset, commit.branch)
      .then(requireSomething)
      .catch((error: unknown) => {
        const { code, message, hint } = toProblem(error);
        throw new GangError(code, `Nothing was written. ${message}`, hint);
      });
  return omit.length > 0 ? { amendment: { edit: [], omit }, selected: changeset.hash } : {};
}

/** Whether the run stopped between an approval and its delivery. Approving again then carries it on. */
function wasCutShort(history: History, run: string, changeset: string | undefined): boolean {
  const events = history.events(run);
  const request = events.findLast((event) => event.type === 'request.opened')?.request;
  const { decision } = events.findLast((event) => event.type === 'request.decided') ?? {};
  if (request?.changeset === undefined || (changeset ?? request.changeset) !== request.changeset)
    return false;
  return decision?.verdict === 'approve' && history.report(run).status === 'paused';
}

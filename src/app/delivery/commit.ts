// Commits what a run has delivered. It follows the run's end, so that no hook can put the delivery in doubt.
import type { Log } from '../../engine/ports/store.ts';
import { GangError, toProblem } from '../../protocol/problem.ts';
import { type CommitOrder, commitHint } from '../../protocol/run/commit.ts';
import { fold, type RunState } from '../../protocol/run/state.ts';
import { listOf } from '../../protocol/text/words.ts';
import { type Changeset, fileChanges } from '../../protocol/work/changeset.ts';
import { ProjectStore } from '../../store/layout.ts';
import { commitTree, updateIndex } from '../../workspace/commit/commit.ts';
import { recentMessages } from '../../workspace/commit/history.ts';
import { type CommitPlan, planCommit } from '../../workspace/commit/plan.ts';
import { type Repository, readyRepository } from '../../workspace/commit/readiness.ts';
import { Git } from '../../workspace/git/git.ts';
import type { Context } from '../context.ts';
import { destinationOf } from '../runs/folders.ts';
import { KnownKeys } from '../runs/known-keys.ts';
import { machineOf } from '../runs/repository.ts';
import { commitMessage } from './commit-message.ts';
import { whileLocked } from './recover.ts';

export interface Prepared extends Repository {
  plan: CommitPlan;
}

/** It throws if the changeset cannot be committed by itself. */
export async function prepareCommit(
  context: Context,
  { start }: RunState,
  changeset: Changeset,
  branch: string | undefined,
): Promise<Prepared> {
  if (!context.host.authority.includes('roam'))
    throw new GangError(
      'forbidden',
      "A commit runs the project's hooks outside the sandbox, so a remote caller may not ask for one.",
      'Approve without a commit, or commit on the machine itself.',
    );
  const { root, blobs } = destinationOf(context, start);
  const paths = changeset.entries.map(({ path }) => path);
  const repository = await readyRepository(new Git(root, machineOf(context.host.env)), paths, branch);
  return { ...repository, plan: await planCommit(repository.git, blobs, changeset, repository.nameOf) };
}

/** The one that the person gave last, if an earlier try came to nothing. */
export async function proposeMessage(
  context: Context,
  { start, result, commit }: RunState,
  changeset: Changeset,
  { git, nameOf, branch }: Repository,
): Promise<string> {
  const events = context.history.events(start.run);
  const asked = events.flatMap((event) => (event.type === 'request.decided' && event.decision) || []);
  const isWhole = changeset.hash === result?.changeset.hash;
  const given = commit?.message ?? asked.findLast((decision) => decision.commit?.message)?.commit?.message;
  if (given) return given;
  const files = fileChanges(changeset).map((file) => ({ ...file, path: nameOf(file.path) }));
  // The first account is untrue of work that was altered since, and a revision's may tell only what was revised.
  const [first] = events.flatMap(
    (event) => (event.type === 'result.ready' && event.key === 'result' && event.result) || [],
  );
  const isAltered = !isWhole || asked.some(({ verdict, amendment }) => amendment || verdict === 'answer');
  const [recent, related] = await Promise.all([
    recentMessages(git),
    recentMessages(
      git,
      files.map(({ path }) => path),
    ),
  ]);
  const account = isAltered && changeset.hash !== first?.changeset.hash ? '' : (first?.answer ?? '');
  return commitMessage({ request: start.request.prompt, account, files, recent, related, branch });
}

/** The caller owns the run, which is delivered. Whatever comes of it is recorded. */
export async function commitDelivery(context: Context, log: Log, order: CommitOrder): Promise<void> {
  const state = fold(log.events);
  const { start, result } = state;
  if (!result) return;
  let { message, branch } = order;
  let id: string | undefined;
  const notes: string[] = [];
  const commit = async (): Promise<void> => {
    const prepared = await prepareCommit(context, state, result.changeset, branch);
    const { git, plan } = prepared;
    message ??= await proposeMessage(context, state, result.changeset, prepared);
    let rewritten: string[] = [];
    // With nothing to do, an earlier try was cut short after its commit, or the person has committed it.
    if (plan.tree.length > 0) {
      if (branch !== undefined && branch !== prepared.branch)
        await git.must(['checkout', '--quiet', '-b', branch]);
      const made = await commitTree(git, plan, message, `gang8-commit-${start.run}`);
      rewritten = made.rewritten;
      if (rewritten.length > 0) notes.push(`A hook changed ${listOf(rewritten)} in the commit.`);
      if (made.keptOut.length > 0)
        notes.push(`A hook staged ${listOf(made.keptOut)}. That was kept out of the commit.`);
    } else notes.push('HEAD held the change already, so no new commit was made.');
    // A hook may have changed the message.
    const [head, ...lines] = (
      await git.must(['log', '-1', '--no-show-signature', '--encoding=UTF-8', '--format=%H%n%B'])
    ).split('\n');
    [id, message, branch] = [
      head,
      lines.join('\n').trim(),
      plan.tree.length > 0 ? (branch ?? prepared.branch) : prepared.branch,
    ];
    if (!branch) notes.push('HEAD is detached. Keep the commit with `git switch -c NAME`.');
    await updateIndex(git, plan.index, rewritten);
  };

  const project = new ProjectStore(context.home, destinationOf(context, start).root);
  const cause = await whileLocked(context, project, commit).then(() => undefined, toProblem);
  const what = id ? 'and committed, but your index was not brought up to the commit' : 'and not committed';
  const problem = cause && {
    code: 'failed' as const,
    message: await new KnownKeys(context.host, start).conceal(
      `The change was delivered, ${what}. ${cause.message}`,
    ),
    hint: commitHint(start.run),
  };
  log.append({
    type: 'commit.finished',
    commit: { status: problem ? 'failed' : 'made', id, message, branch, notes },
    problem,
  });
  await log.flush();
}

export function requireSomething({ plan }: Prepared): void {
  if (plan.tree.length > 0) return;
  throw new GangError(
    'conflict',
    'There would be nothing to commit: the change only touches work that git does not have.',
    'Take the change without a commit.',
  );
}

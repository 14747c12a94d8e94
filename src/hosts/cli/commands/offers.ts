// The commands about a run's change: read it, pick parts of it, go back to a version of it, and commit it.
import { type Command, InvalidArgumentError } from 'commander';
import { GangError, notOpen } from '../../../protocol/problem.ts';
import type { CommitOrder } from '../../../protocol/run/commit.ts';
import { exitCodeOfRun, type RunReport } from '../../../protocol/run/report.ts';
import { follow } from '../follow.ts';
import { wholeNumber } from '../options/limits.ts';
import { aboutRun } from '../options/run.ts';
import { showDiff, showStanding } from '../render/runs.ts';
import { describeComparison, showVersions } from '../render/versions.ts';
import type { Session } from '../session.ts';
import { askMessage } from '../terminal/ask-message.ts';
import { pickParts } from '../terminal/pick-parts.ts';

export function addOfferCommands(program: Command, session: Session): void {
  aboutRun(program, 'diff', "print a run's change as a unified diff")
    .option(
      '--since <version>',
      'only what changed since this version, or since the one that you last "read"',
      versionOrRead,
    )
    .option('--at <version>', 'an earlier version of the offer', wholeNumber)
    .action(async (run: string, { since, at }: { since?: number | 'read'; at?: number }) => {
      const isPlain = since === undefined && at === undefined;
      const from = since === 'read' ? undefined : (since ?? 0);
      const shown = await (isPlain
        ? session.call('run.diff', { run })
        : session.call('run.compare', { run, from, to: at }));
      if (!session.json) {
        if ('to' in shown) session.note(describeComparison(shown));
        else if (!shown.diff) session.note('This run has no change to show.');
        else if (shown.soFar) session.note('This is the change so far. It is not yet checked.');
      }
      session.print(shown, () => showDiff(shown.diff), { exact: true });
      if (session.json || at !== undefined || ('soFar' in shown && shown.soFar)) return;
      const { changeset } = await session.call('run.show', shown);
      // A caller that may only read, or a full disk, still gets the diff.
      if (changeset && shown.diff)
        await session.call('run.markRead', { run: shown.run, changeset }).catch(() => {});
    });

  aboutRun(program, 'versions', "list the versions of a run's offer").action(async (run: string) => {
    const list = await session.call('run.versions', { run });
    session.print(list, () =>
      list.versions.length > 0 ? showVersions(list) : 'This run has offered no change.',
    );
  });

  aboutRun(program, 'restore', 'offer an earlier version again; no seat is called')
    .argument('<version>', 'the number that `gang8 versions` gives it', wholeNumber)
    .action(async (run: string, version: number) =>
      follow(session, await session.call('run.restore', { run, version })),
    );

  aboutRun(program, 'pick', 'choose the files and hunks of a change to keep, one by one').action(
    async (given: string) => {
      const report = await session.call('run.show', { run: given });
      const { run, pending } = report;
      if (!session.interactive)
        throw new GangError(
          'usage',
          'Picking needs a terminal.',
          `In a script, use \`gang8 approve ${run} --only PATH\`.`,
        );
      if (!pending?.changeset) throw notOpen(run, 'This run offers no change.');
      const picked = await pickParts(await session.app(), run, pending.id);
      await (picked ? follow(session, picked) : session.print(report, () => showStanding(report)));
    },
  );

  withCommitOptions(
    aboutRun(program, 'commit', 'commit exactly what a run has delivered; it never pushes'),
  ).action(async (run: string, flags: CommitOrder) => {
    const report = await session.call('run.show', { run });
    const order = await commitOrder(session, report, flags);
    // A signal reaches git and its hooks too, and what comes of that is recorded.
    const { release } = session.signals.take();
    const ended = await session.call('run.commit', { run: report.run, ...order }).finally(release);
    session.print(ended, () => showStanding(ended));
    process.exitCode = exitCodeOfRun(ended);
  });
}

export function withCommitOptions(command: Command): Command {
  return command
    .option('--branch <name>', 'commit on this new branch, and stay on it')
    .option('-m, --message <text>', "the commit's message; by default one in the repository's style");
}

/** A person at a terminal sees the message first, unless they gave it. */
export async function commitOrder(
  session: Session,
  { run }: RunReport,
  { message, branch }: CommitOrder,
  only?: string[],
): Promise<CommitOrder> {
  if (message !== undefined || !session.interactive) return { message, branch };
  const chosen = await askMessage(await session.call('run.prepareCommit', { run, only, branch }));
  if (chosen) return { message: chosen, branch };
  throw new GangError(
    'cancelled',
    'The commit was called off, and nothing was written.',
    `See where the run stands with \`gang8 show ${run}\`.`,
  );
}

function versionOrRead(text: string): number | 'read' {
  if (text !== 'read' && !/^\d+$/.test(text))
    throw new InvalidArgumentError('Give a version\'s number, or "read".');
  return text === 'read' ? text : Number(text);
}

// The commands that decide on a run: approve, deny, cancel and undo.
import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { GangError } from '../../../protocol/problem.ts';
import type { CommitOrder } from '../../../protocol/run/commit.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { filesAt } from '../../../protocol/work/selection.ts';
import { follow } from '../follow.ts';
import { aboutRun } from '../options/run.ts';
import { showStanding } from '../render/runs.ts';
import { inert } from '../render/style.ts';
import type { Session } from '../session.ts';
import { commitOrder, withCommitOptions } from './offers.ts';
import { repeated } from './start.ts';

interface ApproveOptions extends CommitOrder {
  always?: boolean;
  allSandboxed?: boolean;
  only?: string[];
  commit?: true;
}

export function addDecidingCommands(program: Command, session: Session): void {
  const request = ['[id]', 'the open request; by default the oldest'] as const;
  withCommitOptions(
    aboutRun(program, 'approve', 'approve what a run waits for, and continue it')
      .argument(...request)
      .option('--always', 'allow this command, or this host, in this project from now on')
      .option('--all-sandboxed', 'allow all sandboxed commands in this project from now on')
      .option('--only <path>', 'deliver only this file or folder of the change; may be repeated', repeated)
      .option('--commit', 'commit exactly what is delivered; it never pushes'),
  ).action(async (given: string, id: string | undefined, flags: ApproveOptions) => {
    const { always, allSandboxed, message, branch } = flags;
    if (!flags.commit && (message ?? branch) !== undefined)
      throw new GangError('usage', '--branch and --message are for a commit.', 'Add --commit.');
    const report = await session.call('run.show', { run: given });
    const { run, pending } = report;
    const project = realpathSync.native((await session.app()).folder);
    const only = flags.only?.map((path) => fromHere(project, report, path));
    const commit = flags.commit && (await commitOrder(session, report, flags, only));
    // Writing a message takes time, in which the offer may change.
    const changeset = commit && id === undefined ? pending?.changeset : undefined;
    const begun = await session.call('run.approve', {
      run,
      id,
      changeset,
      always,
      allSandboxed,
      only,
      commit,
    });
    await follow(session, begun, { brief: pending?.changeset !== undefined && !only });
  });

  aboutRun(program, 'deny', 'deny what a run waits for; a denied change is final')
    .argument(...request)
    .action(async (run: string, id: string | undefined) => {
      const { pending } = await session.call('run.show', { run });
      await follow(session, await session.call('run.deny', { run, id }), {
        brief: pending?.changeset !== undefined,
      });
    });

  aboutRun(program, 'cancel', 'end a run for good').action(async (run: string) => {
    const report = await session.call('run.cancel', { run });
    session.print(report, () => showStanding(report));
  });

  aboutRun(program, 'undo', 'take a delivery back, and keep the edits made since').action(
    async (run: string) => {
      // It takes a moment, and a signal lets it finish, so that the project is not left half undone.
      const { release } = session.signals.take();
      const report = await session.call('run.undo', { run }).finally(release);
      session.print(report, () => paragraphs(inert(report.warnings.join('\n')), showStanding(report)));
    },
  );
}

/** In a subfolder of the project, a path is meant from there, as it is for git, if the change has such a file. */
function fromHere(project: string, { files }: RunReport, path: string): string {
  if (path === '') return path;
  const near = relative(project, resolve(realpathSync.native('.'), path)).replaceAll('\\', '/');
  return filesAt(files, near || '.').length > 0 ? near || '.' : path;
}

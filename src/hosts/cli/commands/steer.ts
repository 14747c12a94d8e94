// The commands that steer a run which has begun.
import type { Command } from 'commander';
import type { Guidance } from '../../../protocol/run/request.ts';
import { follow } from '../follow.ts';
import { type LimitOptions, limitsOf, withLimitOptions } from '../options/limits.ts';
import { aboutRun, RUN } from '../options/run.ts';
import { showStanding } from '../render/runs.ts';
import type { Session } from '../session.ts';
import { textOf } from './start.ts';

interface ResumeOptions extends LimitOptions, Omit<Guidance, 'text'> {
  force?: boolean;
}

export function addSteeringCommands(program: Command, session: Session): void {
  const talker = (name: string, description: string): Command =>
    aboutRun(program, name, description)
      .argument('<text...>', 'your words, or - to read them from stdin')
      .option(
        '--package <id>',
        "in a goal, the one package that they are for; by default they are the architect's",
      );

  aboutRun(program, 'watch', "show a run's steps, and stay with it while it works").action(
    async (run: string) => {
      await follow(session, await session.call('run.show', { run }), { after: 0 });
    },
  );

  talker('steer', 'say something to a run that is working').action(
    async (run: string, words: string[], flags: Pick<Guidance, 'package'>) => {
      const report = await session.call('run.steer', { run, text: await textOf(words), ...flags });
      const when = report.status === 'running' ? 'at its next turn' : 'once it goes on';
      session.print(report, () => `The run ${report.run} hears that ${when}.`);
    },
  );

  talker(
    'reply',
    'follow up on an answer, have an offer revised, or say more to a run that is not done',
  ).action(async (run: string, words: string[], flags: Pick<Guidance, 'package'>) => {
    const before = await session.call('run.show', { run });
    const begun = await session.call('run.say', { run: before.run, text: await textOf(words), ...flags });
    await follow(session, begun, { after: begun.run === before.run ? before.seq : 0 });
  });

  aboutRun(program, 'answer', 'reply to what a run asks, or send its plan or change back with a comment')
    .argument('<text...>', 'your reply, or - to read it from stdin')
    .option('--id <id>', 'the open request; by default the oldest')
    .action(async (run: string, words: string[], { id }: { id?: string }) => {
      await follow(session, await session.call('run.answer', { run, id, text: await textOf(words) }));
    });

  aboutRun(program, 'pause', 'stop a run so that it can be resumed').action(async (run: string) => {
    const report = await session.call('run.pause', { run });
    session.print(report, () => showStanding(report));
  });

  withLimitOptions(program.command('resume'))
    .description('continue a paused or failed run; finished calls are not made again')
    .argument(...RUN)
    .argument('[guidance...]', 'what the seats should know from here on')
    .option('--seat <id>', 'give the failed work to this seat')
    .option('--package <id>', 'the package that the advice and the seat are for')
    .option('--only', 'with --package, leave the other failed packages as they are')
    .option('--force', 'take the run over from an owner that is gone for good')
    .action(async (run: string, words: string[], flags: ResumeOptions) => {
      const guidance = {
        text: words.join(' ') || undefined,
        seat: flags.seat,
        package: flags.package,
        only: flags.only,
      };
      await follow(
        session,
        await session.call('run.resume', { run, guidance, force: flags.force, limits: limitsOf(flags) }),
      );
    });
}

// The commands about one finding: fix it, keep its test, or dismiss it.
import type { Command } from 'commander';
import { GangError } from '../../../protocol/problem.ts';
import type { Dismissal } from '../../../protocol/run/dismissal.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { follow } from '../follow.ts';
import { type CommandOptions, commandsOf, withCommandOptions } from '../options/commands.ts';
import { type LimitOptions, limitsOf, wholeNumber, withLimitOptions } from '../options/limits.ts';
import { aboutRun, RUN } from '../options/run.ts';
import { hanging } from '../render/prose.ts';
import { inert } from '../render/style.ts';
import type { Session } from '../session.ts';
import { startAsking } from '../terminal/ask-consent.ts';
import { textOf } from './start.ts';

interface FixFlags extends LimitOptions, CommandOptions {
  all?: boolean;
}

const NUMBER = 'the number that `gang8 show` gives the finding';

export function addFindingCommands(program: Command, session: Session): void {
  const about = (name: string, description: string): Command =>
    aboutRun(program, name, description).argument('<number>', NUMBER, wholeNumber);

  withCommandOptions(withLimitOptions(program.command('fix')))
    .description('have a finding fixed, starting from the test that confirmed it')
    .argument(...RUN)
    .argument('[number]', NUMBER, wholeNumber)
    .option('--all', 'fix every open finding, in one run')
    .action(async (run: string, number: number | undefined, flags: FixFlags) => {
      if ((number === undefined) === !flags.all)
        throw new GangError(
          'usage',
          "Give either a finding's number or --all.",
          `\`gang8 show ${run}\` numbers the findings.`,
        );
      const fixes = { run, finding: number ?? ('all' as const) };
      const request = { prompt: '', fixes, limits: limitsOf(flags), ...commandsOf(flags) };
      await follow(session, await startAsking(session, request), { after: 0 });
    });

  about('keep', 'offer the test that confirmed a finding for your approval').action(
    async (run: string, finding: number) =>
      follow(session, await session.call('run.keepTest', { run, finding })),
  );

  about('dismiss', 'dismiss a finding; later reviewers are told why')
    .argument('<reason...>', 'why it is no fault here, or - to read that from stdin')
    .action(async (run: string, finding: number, words: string[]) => {
      const done = await session.call('run.dismiss', { run, finding, reason: await textOf(words) });
      session.print(done, () =>
        paragraphs(
          showDismissal(done.dismissal),
          `Later reviewers are told. This run's verdict stays.\nTake it back: gang8 dismissals remove ${done.dismissal.id}`,
        ),
      );
    });

  const dismissals = program.command('dismissals').description('list dismissed findings, or take one back');
  dismissals
    .command('list', { isDefault: true })
    .description("list this project's dismissed findings, newest first")
    .action(async () => {
      const list = await session.call('dismissal.list', {});
      session.print(
        list,
        () => paragraphs(...list.dismissals.map(showDismissal)) || 'No finding is dismissed in this project.',
      );
    });
  dismissals
    .command('remove')
    .description('take a dismissal back')
    .argument('<id>', 'its id')
    .action(async (dismissal: string) => {
      const done = await session.call('dismissal.remove', { dismissal });
      session.print(done, () => `Taken back. Reviewers are no longer told of ${done.dismissal.id}.`);
    });
}

function showDismissal({ id, path, claim, reason }: Dismissal): string {
  return [
    hanging(`${id}  `, inert(path ? `${path}: ${claim}` : claim)),
    hanging(' '.repeat(id.length + 2), inert(`Dismissed, because: ${reason}`)),
  ].join('\n');
}

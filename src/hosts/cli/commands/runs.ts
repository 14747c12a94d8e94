// The commands that look at stored runs.
import { type Command, Option } from 'commander';
import { describeEvent } from '../../../protocol/display/describe.ts';
import { TAGS, type Tag } from '../../../protocol/run/tags.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { count } from '../../../protocol/text/words.ts';
import { aboutRun } from '../options/run.ts';
import { showReport, showRuns } from '../render/runs.ts';
import { inert, table } from '../render/style.ts';
import type { Session } from '../session.ts';

export function addRunCommands(program: Command, session: Session): void {
  const list =
    (pending: boolean, none: string) =>
    async ({ tag, search, trials }: { tag?: Tag; search?: string; trials?: boolean }): Promise<void> => {
      const { runs } = await session.call('run.list', { pending, tag, search, trials });
      session.print({ runs }, () =>
        runs.length > 0 ? showRuns(runs) : tag || search || trials ? 'No run matches.' : none,
      );
    };
  program
    .command('runs')
    .description("list this project's runs, newest first")
    .addOption(new Option('--tag <tag>', 'only those that were hard in this way').choices(TAGS))
    .option('--search <words>', 'only those whose request has all of these words')
    .option('--trials', 'those of evaluations, in place of your own')
    .action(list(false, 'This project has no runs yet.'));
  program
    .command('pending')
    .description('list the runs that wait for you')
    .action(list(true, 'Nothing waits for you.'));

  aboutRun(program, 'show', 'show where a run stands')
    .option('--evidence', 'print what each line of the receipt rests on')
    .action(async (run: string, { evidence }: { evidence?: boolean }) => {
      const report = await session.call('run.show', { run });
      session.print(report, () => showReport(report, evidence));
    });

  aboutRun(program, 'audit', 'list everything that happened in a run')
    .option('--verify', 'check the chain of events, and every stored prompt, reply and file')
    .action(async (run: string, { verify }: { verify?: boolean }) => {
      const report = await session.call('run.audit', { run, verify });
      const { verified } = report;
      const verdict =
        verified &&
        `Verified: ${count(verified.events, 'event')} in one chain, ending in ${verified.head}, and ${count(verified.blobs, 'stored file')}.`;
      const rows = report.events.map((event) => [
        String(event.seq),
        new Date(event.at).toLocaleTimeString('sv'),
        event.type,
        describeEvent(event),
      ]);
      session.print(report, () =>
        paragraphs(
          table([['SEQ', 'TIME', 'EVENT', 'WHAT'], ...rows]),
          inert(report.warnings.join('\n')),
          verdict,
        ),
      );
    });
}

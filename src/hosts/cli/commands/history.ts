// The commands that keep the stored runs.
import { type Command, Option } from 'commander';
import { EXPORT_FORMATS } from '../../../protocol/export-formats.ts';
import type { ExportFlags } from '../export.ts';
import type { Session } from '../session.ts';
import { RUN } from './steer.ts';

export function addHistoryCommands(program: Command, session: Session): void {
  program
    .command('export')
    .description('write a run as Markdown or JSONL, or its files as a zip or a patch')
    .argument('[run]', RUN[1])
    .option('--all', 'every run of the project, oldest first')
    .addOption(
      new Option('--format <format>', "by default what the output's name ends in, or markdown").choices(
        EXPORT_FORMATS,
      ),
    )
    .option('-o, --output <path>', 'a file, or a folder to put it in; by default stdout')
    .option('--force', 'overwrite the file if it is there')
    .action(async (run: string | undefined, flags: ExportFlags) =>
      (await import('../export.ts')).exportRuns(session, run, flags),
    );

  program
    .command('delete')
    .description('remove a run from the store; the project and recorded decisions stay')
    .argument(...RUN)
    .action(async (run: string) => {
      const deleted = await session.call('run.delete', { run });
      session.print(deleted, () => `Deleted the run ${deleted.run}.`);
    });
}

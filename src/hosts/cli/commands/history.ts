// The commands that keep the stored runs.
import { type Command, Option } from 'commander';
import type { Pruning } from '../../../protocol/config/history.ts';
import { EXPORT_FORMATS } from '../../../protocol/run/export-formats.ts';
import { megabytes } from '../../../protocol/size-limits.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { count } from '../../../protocol/text/words.ts';
import { amount } from '../options/limits.ts';
import { aboutRun, RUN } from '../options/run.ts';
import type { Session } from '../session.ts';
import type { ExportFlags } from './export.ts';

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
      (await import('./export.ts')).exportRuns(session, run, flags),
    );

  aboutRun(program, 'delete', 'remove a run from the store; the project and recorded decisions stay').action(
    async (run: string) => {
      const deleted = await session.call('run.delete', { run });
      session.print(deleted, () => `Deleted the run ${deleted.run}.`);
    },
  );

  program
    .command('prune')
    .description('trim and remove old runs now, as "history" in the config says')
    .option('--dry-run', 'only say what would go')
    .option('--megabytes <n>', 'prune to this size, in place of history.megabytes', amount)
    .action(async ({ dryRun = false, megabytes }: { dryRun?: boolean; megabytes?: number }) => {
      const pruning = await session.call('run.prune', { dryRun, megabytes });
      session.print(pruning, () => showPruning(pruning, dryRun));
    });
}

function showPruning(
  { trimmed, removed, freed_bytes, stored_bytes, over_limit }: Pruning,
  dryRun: boolean,
): string {
  const [trim, remove] = dryRun ? ['Would trim', 'Would remove'] : ['Trimmed', 'Removed'];
  return paragraphs(
    trimmed.length > 0 && `${trim} the transcripts of ${count(trimmed.length, 'run')}: ${trimmed.join(' ')}`,
    removed.length > 0 && `${remove} ${count(removed.length, 'run')}: ${removed.join(' ')}`,
    `${freed_bytes > 0 ? `That frees ${megabytes(freed_bytes)}, and leaves` : 'Nothing is due. The runs take'} ${megabytes(stored_bytes)}.`,
    over_limit &&
      'That is over the size to keep, but the rest is recent, unfinished, contested or behind a decision. `gang8 delete` removes a run.',
  );
}

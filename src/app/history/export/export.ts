// A run as a file that stands alone. It comes in pieces, so that a caller who writes them out holds one at a time.
import { GangError } from '../../../protocol/problem.ts';
import type { ExportFormat } from '../../../protocol/run/export-formats.ts';
import { openBlobs, storedHashes } from '../../../store/blobs.ts';
import { readDecisions } from '../../../store/decisions.ts';
import { readTrim } from '../../../store/trim-note.ts';
import type { Context } from '../../context.ts';
import { gitPrefixOf } from '../diffs.ts';
import { asJsonl } from './jsonl.ts';
import { asMarkdown } from './markdown.ts';
import { asPatch } from './patch.ts';
import type { Pieces, Stored } from './stored.ts';
import { asZip } from './zip.ts';

const WRITERS: Record<ExportFormat, (stored: Stored) => Pieces> = {
  jsonl: asJsonl,
  markdown: asMarkdown,
  patch: asPatch,
  zip: asZip,
};

export async function* exportRun(
  { history, store, root }: Pick<Context, 'history' | 'store' | 'root'>,
  run: string,
  format: ExportFormat,
): Pieces {
  const folder = store.run(run);
  const report = history.report(run);
  if ((format === 'zip' || format === 'patch') && report.files.length === 0)
    throw new GangError('usage', `The run ${run} has no files.`, 'Export it as Markdown or JSONL.');
  yield* WRITERS[format]({
    report,
    // A run at work may have gone on since the report.
    events: history.events(run).slice(0, report.seq),
    decisions: (await readDecisions(store)).filter((decision) => decision.run === run),
    blobs: openBlobs(folder.blobs),
    hashes: new Set(await storedHashes(folder.blobs)),
    trimmed: readTrim(folder),
    prefix: gitPrefixOf({ history, root }, run),
  });
}

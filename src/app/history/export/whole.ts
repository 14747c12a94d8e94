// An export as one value, for a host that cannot stream it.
import { GangError, toProblem } from '../../../protocol/problem.ts';
import { BLIND_MODE } from '../../../protocol/run/conversation.ts';
import { type ExportFormat, unreadable } from '../../../protocol/run/export-formats.ts';
import { megabytes } from '../../../protocol/size-limits.ts';
import type { Context } from '../../context.ts';
import { exportRun } from './export.ts';
import type { Pieces } from './stored.ts';

/** In base 64 it must still fit in a string. */
const MAX_BYTES = 256 * 2 ** 20;

/** Of all runs, those that cannot be read are added to `unread`. */
export async function exportWhole(
  context: Context,
  run: string | undefined,
  format: ExportFormat,
  unread: string[],
): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of run === undefined
    ? exportAll(context, format, unread)
    : exportRun(context, run, format)) {
    const bytes = Buffer.from(piece);
    pieces.push(bytes);
    size += bytes.length;
    if (size <= MAX_BYTES) continue;
    throw new GangError(
      'usage',
      `The export is larger than the limit of ${megabytes(MAX_BYTES)} for one answer.`,
      run ? 'Try another format.' : 'Export one run at a time, or use `gang8 export --all --output FILE`.',
    );
  }
  return Buffer.concat(pieces);
}

async function* exportAll(context: Context, format: ExportFormat, unread: string[]): Pieces {
  if (format === 'zip' || format === 'patch')
    throw new GangError('usage', `A ${format} holds the files of one run.`, 'Name the run.');
  for (const { run, mode, trial } of (await context.history.list()).reverse()) {
    if (trial) continue;
    // A blind council's runs name their seats, so they are for people only.
    if (mode === BLIND_MODE && !context.host.authority.includes('decide')) continue;
    try {
      yield* exportRun(context, run, format);
    } catch (error) {
      unread.push(run);
      yield unreadable(run, toProblem(error), format);
    }
  }
}

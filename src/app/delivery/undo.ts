// Takes a delivery back, as a transaction of its own. Edits made since are merged, and so stay.
import { STATUS_LABELS } from '../../protocol/display/describe.ts';
import { GangError } from '../../protocol/problem.ts';
import type { Result } from '../../protocol/run/events.ts';
import { fold, type RunState } from '../../protocol/run/state.ts';
import { bullets } from '../../protocol/text/markup.ts';
import { listOf, oneLine } from '../../protocol/text/words.ts';
import {
  type Changeset,
  type Entry,
  fileChanges,
  type Receipt,
  seal,
} from '../../protocol/work/changeset.ts';
import type { LogWriter } from '../../store/log.ts';
import { rebase } from '../../workspace/deliver/rebase.ts';
import type { Context } from '../context.ts';
import { deliveryOf, destinationOf } from '../runs/folders.ts';

export function requireDelivered({ start, status, result, notUndone }: RunState): Result {
  if ((status === 'delivered' || notUndone.length > 0) && result) return result;
  throw new GangError(
    'not_open',
    `The run ${start.run} has no delivery to undo; its status is "${STATUS_LABELS[status]}".`,
    'List the runs with `gang8 runs`.',
  );
}

/** The caller owns the run. */
export async function undo(context: Context, log: LogWriter): Promise<void> {
  const state = fold(log.events);
  const { start } = state;
  const result = requireDelivered(state);
  const receipt = log.events.findLast((event) => event.type === 'delivery.finished')?.receipt;
  const due = inverse(result.changeset, receipt).filter(
    ({ path }) => state.status === 'delivered' || state.notUndone.includes(path),
  );
  const { entries, merged, overlaps } = await rebase(destinationOf(context, start), seal(due));
  if (overlaps.length > 0) {
    throw new GangError(
      'conflict',
      `Nothing was undone, because later edits would be lost.\n${bullets(overlaps.map(({ reason }) => reason))}`,
      'Take those edits back first, or undo the later run that made them. `gang8 diff` shows what was delivered.',
    );
  }
  const changeset = seal(entries);
  const changed = new Set(changeset.entries.map(({ path }) => path));
  const left = due.map(({ path }) => path).filter((path) => !changed.has(path));
  if (changed.size === 0) {
    throw new GangError(
      'conflict',
      `Nothing was undone, because the change is not in ${oneLine(listOf(left), 400)} now.`,
      'If it is on another branch or in a stash, bring that back and undo again.',
    );
  }
  log.append({ type: 'undo.started', changeset, merged: merged.filter((path) => changed.has(path)) });
  await log.flush();
  const commit = async (): Promise<void> => {
    log.append({ type: 'undo.finished', left: left.length > 0 ? left : undefined });
    // The line is written, so the undo stands whether or not the disk confirms it.
    await log.flush().catch(() => {});
  };
  const problem = await deliveryOf(context, start, log)(changeset, commit, receipt);
  if (!problem) return;
  log.append({ type: 'undo.finished', problem });
  throw new GangError(problem.code, problem.message, problem.hint);
}

/** Only a bit that the delivery really turned is turned back: the person may have been there first. */
function inverse(changeset: Changeset, receipt: Receipt | undefined): Entry[] {
  const renames = fileChanges(changeset).filter(({ change }) => change === 'rename');
  const movedTo = new Map(renames.map(({ from, path }) => [from, path]));
  const turned = new Set(receipt?.turned?.map(({ path }) => path));
  const bits = new Map(
    changeset.entries
      .filter(({ path }) => turned.has(path))
      .map(({ path, executable }) => [path, !executable]),
  );
  return changeset.entries.map(({ path, base, next }) => ({
    path,
    base: next,
    next: base,
    from: movedTo.get(path),
    executable: bits.get(movedTo.get(path) ?? path),
    authors: [],
  }));
}

// Keeps a project's store within its size and age. Work trees go first, then transcripts, then whole runs, the oldest
// first in each case.
import type { HistoryConfig, Pruning } from '../../protocol/config/history.ts';
import { hasEntry, runsOf } from '../../protocol/run/conversation.ts';
import type { RunEvent } from '../../protocol/run/events.ts';
import type { RunSummary } from '../../protocol/run/report.ts';
import { fold, isFinal } from '../../protocol/run/state.ts';
import { Conversations } from '../../store/conversations.ts';
import { readDecisions } from '../../store/decisions.ts';
import { LogReader } from '../../store/log.ts';
import {
  clearDoomed,
  type Measured,
  measureRuns,
  removeRun,
  transcriptOf,
  trimRun,
} from '../../store/retention.ts';
import { readTrim } from '../../store/trim-note.ts';
import type { Context } from '../context.ts';
import { measureTrees, removeTrees } from './trees.ts';

export const DAY_MS = 86_400_000;
/** How long a run that waits keeps its work trees. */
const TREE_DAYS = 7;

export async function prune(context: Context, policy: HistoryConfig, dryRun = false): Promise<Pruning> {
  const { store, feed } = context;
  if (!dryRun) await clearDoomed(store);
  const runs = await measureRuns(store);
  const trees = await measureTrees(context);
  const before = [...runs, ...trees].reduce((sum, { bytes }) => sum + bytes, 0);
  const [trimmed, removed] = [new Set<string>(), new Set<string>()];
  let stored = before;
  const isFull = (): boolean => stored > policy.megabytes * 2 ** 20;
  const isOlder = ({ modified }: Pick<Measured, 'modified'>, days = Number.POSITIVE_INFINITY): boolean =>
    Date.now() - Math.floor(modified) >= days * DAY_MS;
  let guarding: Promise<Guarded> | undefined;

  /** One run that cannot be read, or has just been deleted, is passed over. */
  const pass = async (
    isDue: (run: Measured) => boolean,
    act: (run: Measured, events: RunEvent[], guarded: Guarded) => Promise<void>,
  ): Promise<void> => {
    for (const run of runs) {
      if (removed.has(run.folder.id) || !isDue(run)) continue;
      guarding ??= guardedRuns(context);
      const guarded = await guarding;
      const events = guarded.ended.has(run.folder.id) ? eventsAtRest(run) : undefined;
      if (events)
        await act(run, events, guarded).catch((error: unknown) => {
          if (store.has(run.folder.id)) throw error;
        });
    }
  };

  const remove = async (run: Measured, events: RunEvent[], { needed }: Guarded): Promise<void> => {
    const { status, conclusion, result, spending } = fold(events);
    const isContested =
      conclusion?.ended === 'unresolved' ||
      Boolean(conclusion?.dissent.length) ||
      result?.check.outcome === 'disputed';
    const canBeUndone = status === 'delivered' && !isOlder(run, policy.undoDays);
    if (needed.has(run.folder.id) || isContested || canBeUndone) return;
    if (!dryRun && !(await removeRun(run.folder, run.logBytes))) return;
    if (!dryRun) await context.history.spent.add(spending);
    trimmed.delete(run.folder.id);
    removed.add(run.folder.id);
    stored -= run.bytes;
  };

  const trim = async (run: Measured, events: RunEvent[]): Promise<void> => {
    const { hashes, bytes } = await transcriptOf(run.folder, events);
    if (hashes.length === 0 || (!dryRun && !(await trimRun(run, hashes)))) return;
    trimmed.add(run.folder.id);
    run.bytes -= bytes;
    stored -= bytes;
  };

  const open = trees.length > 0 ? (await context.history.list()).filter((run) => !hasEnded(run)) : [];
  for (const left of trees) {
    const isWanted = open.some(({ run }) => run === left.run) && !isOlder(left, TREE_DAYS) && !isFull();
    if (!isWanted && (dryRun || (await removeTrees(context, left.run)))) stored -= left.bytes;
  }
  await pass((run) => isOlder(run, policy.runDays), remove);
  await pass((run) => isFull() || (isOlder(run, policy.transcriptDays) && !readTrim(run.folder)), trim);
  await pass((run) => isFull() && isOlder(run, policy.undoDays), remove);
  for (const run of dryRun ? [] : [...trimmed, ...removed]) feed.appended(run);
  return {
    trimmed: [...trimmed],
    removed: [...removed],
    freed_bytes: before - stored,
    stored_bytes: stored,
    over_limit: isFull(),
  };
}

interface Guarded {
  /** Only these may be touched at all. */
  ended: Set<string>;
  /** These may lose their transcripts, and no more. */
  needed: Set<string>;
}

async function guardedRuns({ store, history }: Context): Promise<Guarded> {
  const runs = await history.list();
  const ended = new Set(runs.filter(hasEnded).map(({ run }) => run));
  for (const kind of ['council', 'chat'] as const)
    for (const conversation of await new Conversations(store, kind).list())
      for (const run of hasEntry(conversation, 'closed') ? [] : runsOf(conversation)) ended.delete(run);

  const earlier = new Map(runs.map(({ run, continues }) => [run, continues]));
  const threads = new Set<string>();
  for (const { run, continues } of runs)
    for (let at = ended.has(run) ? null : continues; at && !threads.has(at); at = earlier.get(at) ?? null)
      threads.add(at);
  return { ended, needed: new Set([...threads, ...(await readDecisions(store)).map(({ run }) => run)]) };
}

function hasEnded({ status, resumable, pending }: RunSummary): boolean {
  return isFinal(status) || (status === 'refused' && !resumable && !pending);
}

/** A run that is damaged or of a newer version is not ours to judge, and an undo that was cut short needs its files. */
function eventsAtRest({ folder }: Measured): RunEvent[] | undefined {
  try {
    const { events } = new LogReader(folder.log).catchUp();
    return events.at(-1)?.type === 'undo.started' ? undefined : events;
  } catch {
    return undefined;
  }
}

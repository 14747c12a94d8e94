// One line-up's try at one case: an ordinary run on the case's tree, and then the hidden tests on what it wrote.
import type { SharedLimit } from '../../engine/budget/shared-limit.ts';
import { GIVEN_MODE } from '../../modes/build/given.ts';
import { type Case, type Lineup, type Trial, titleOf } from '../../protocol/eval/records.ts';
import { fingerprint } from '../../protocol/hash.ts';
import { CONTROL } from '../../protocol/operations/control.ts';
import { parseInput } from '../../protocol/operations/input.ts';
import { toProblem } from '../../protocol/problem.ts';
import type { RunEvent } from '../../protocol/run/events.ts';
import type { RunReport } from '../../protocol/run/report.ts';
import { CARRIED, type Limits } from '../../protocol/run/request.ts';
import { isFinal } from '../../protocol/run/state.ts';
import { oneLine } from '../../protocol/text/words.ts';
import { changeSoFar } from '../../protocol/work/change-so-far.ts';
import { type Changeset, NO_CHANGES } from '../../protocol/work/changeset.ts';
import { openBlobs } from '../../store/blobs.ts';
import { RUN_ID_LENGTH } from '../../store/layout.ts';
import { type Carried, carry, leadsDraft } from '../memory/conversation.ts';
import type { Parts } from '../operations/handlers.ts';
import { chooseRoster, type Setup } from '../roster/setup.ts';
import { startRun } from '../runs/start.ts';
import { withHiddenTests } from './hidden-tests.ts';
import { shortfallOf } from './judge.ts';
import type { OldTree } from './old-tree.ts';
import type { FileState, Task } from './task.ts';

export interface Bench {
  parts: Parts;
  setup: Setup;
  limit: SharedLimit;
  /** Of each run. */
  limits: Omit<Limits, 'usd'>;
  test?: string;
  signal: AbortSignal;
}

export interface Subject {
  item: Case;
  task: Task;
  tree: OldTree;
}

export function trialId(item: Case, lineup: Pick<Lineup, 'id'>): string {
  return fingerprint([item.id, lineup.id]).slice(0, RUN_ID_LENGTH);
}

/** Undefined if it was stopped, or met the limit of the whole. `first` is the lead's own try, for a checker to begin from. */
export async function tryCase(
  bench: Bench,
  subject: Subject,
  lineup: Lineup,
  first?: Trial,
): Promise<Trial | undefined> {
  const { parts, limit, signal } = bench;
  const { item } = subject;
  const id = trialId(item, lineup);
  const nothing = { v: 1, id, case: item.id, lineup, calls: 0, usd: null, ms: 0 } as const;
  const isNew = !parts.history.hasBegun(id);
  const carried = first?.run && isNew ? await firstVersion(parts, first.run) : undefined;
  // What never passed its gates would not have reached the checker.
  if (first && isNew && !carried) return { ...first, id, lineup };
  try {
    await (isNew ? begin(bench, subject, lineup, id, carried) : goOn(bench, id));
  } catch (error) {
    const { code, message } = toProblem(error);
    if (code !== 'no_seat') throw error;
    return { ...nothing, outcome: 'outage', detail: oneLine(message, 300) };
  }
  const report = await carryOut(bench, id);
  const { code, message = '' } = report.error ?? {};
  if (signal.aborted || code === 'interrupted' || (code === 'limit' && limit.refusal)) return undefined;
  const ran = { ...nothing, run: id };
  if (code === 'no_seat' && report.status === 'paused')
    return { ...ran, outcome: 'outage', detail: oneLine(message, 300) };

  const events = parts.history.events(id);
  const changeset = changeSoFar(events) ?? parts.history.state(id).result?.changeset ?? NO_CHANGES;
  const judged = first?.changeset === changeset.hash ? first : await judge(parts, subject, id, changeset);
  const ending = report.error && `It made no offer: ${oneLine(message, 200)}`;
  const { calls, usd, priced_calls } = report.usage;
  return {
    ...ran,
    outcome: judged.outcome,
    detail: [judged.detail, ending].filter(Boolean).join(' ') || undefined,
    cut_at: code === 'limit' && report.status === 'paused' ? fingerprint(bench.limits) : undefined,
    changeset: changeset.hash,
    calls: calls + (first?.calls ?? 0),
    usd:
      first?.usd === null || (usd === null && calls > 0) || priced_calls < answered(events)
        ? null
        : (usd ?? 0) + (first?.usd ?? 0),
    ms: callsMs(events) + (first?.ms ?? 0),
  };
}

/** Nothing of a trial is ever delivered. One that may go on stays paused. */
export async function closeRun({ history, runner }: Parts, { run, outcome, cut_at }: Trial): Promise<void> {
  if (!run || outcome === 'outage' || cut_at || isFinal(history.state(run).status)) return;
  const [offer] = history.state(run).pending;
  await runner.instruct(
    run,
    offer ? { kind: 'decide', id: offer.id, decision: { verdict: 'deny', by: 'eval' } } : { kind: 'cancel' },
  );
  await runner.settled(run);
}

async function firstVersion(parts: Parts, run: string): Promise<Carried | undefined> {
  const draft = await leadsDraft(parts, run);
  if (!draft) return undefined;
  const entries = [...draft.changeset.entries, ...(draft.scaffold?.entries ?? [])];
  const files = entries.flatMap(({ base, next }) => [base ?? [], next ?? []].flat());
  const session = { ...draft.session, after: CARRIED, tree: undefined };
  return carry(parts, run, draft.session, { ...draft, session }, files);
}

async function begin(
  bench: Bench,
  { item, tree }: Subject,
  lineup: Lineup,
  id: string,
  carried?: Carried,
): Promise<void> {
  const { parts, limit, limits, test } = bench;
  const { lead, checker, mode, team, seats } = lineup;
  // A line-up is never tried without one of its seats. This throws, with the reason.
  for (const seat of seats) await chooseRoster(bench.setup, parts.pool, [seat]);
  const input = parseInput(CONTROL['run.start'].input, {
    ...{ prompt: item.request, from: tree.root, to: tree.root, mode, team, test, allowSandboxed: true },
    seats,
    options: { plan: false },
    limits: { ...limits, usd: limit.limits.usd },
  });
  const roles = checker ? { lead, reviewer: checker } : {};
  const trial = { case: item.name, lineup: lineup.lineup };
  await startRun({ ...input, roles }, parts, {
    id,
    trial,
    title: titleOf(item),
    handed: [],
    carried,
    mode: carried && GIVEN_MODE,
  });
}

/** One that failed by itself is not given another try. */
async function goOn({ parts, setup, limit, limits }: Bench, id: string): Promise<void> {
  const { status, error } = parts.history.report(id);
  if (status !== 'paused' || !['interrupted', 'no_seat', 'limit', 'diverged'].includes(error?.code ?? ''))
    return;
  await parts.runner.resume(id, setup, false, (state) => {
    const { usd } = limit.limits;
    const raised = {
      ...state.limits,
      ...limits,
      usd: usd === undefined ? undefined : usd + (state.usage.usd ?? 0),
    };
    return { type: 'run.resumed', limits: raised, guidance: {} };
  });
}

/** Nobody is there to ask: a question is left to the seat, and an install could bring the finished project. */
async function carryOut({ parts: { runner, history }, signal }: Bench, id: string): Promise<RunReport> {
  for (;;) {
    await runner.settled(id, signal);
    if (signal.aborted) {
      await runner.instruct(id, { kind: 'pause' });
      await runner.settled(id);
    }
    const report = history.report(id);
    if (signal.aborted || !report.pending || report.pending.changeset) return report;
    await runner.instruct(id, {
      kind: 'decide',
      id: report.pending.id,
      decision: { verdict: 'deny', by: 'eval' },
    });
  }
}

async function judge(
  { store }: Parts,
  { item, task, tree }: Subject,
  run: string,
  { entries }: Changeset,
): Promise<Pick<Trial, 'outcome' | 'detail'>> {
  if (entries.length === 0) return { outcome: 'unsolved', detail: 'It changed nothing.' };
  const blobs = openBlobs(store.run(run).blobs);
  const written = new Map<string, FileState>();
  for (const { path, from, next, executable = tree.read(from ?? path)?.executable ?? false } of entries)
    written.set(path, next === null ? null : { bytes: await blobs.get(next), executable });
  const files = withHiddenTests(task, item.test_command, written, (path) => tree.read(path));
  const ran = await tree.run(item.test_command, files);
  let detail = shortfallOf(ran, item.expected);
  // A test that passed on the parent may be a flake that two runs did not show.
  const isDoubtful =
    detail && ran.failing.length > 0 && !ran.failing.some((name) => item.expected.failToPass.includes(name));
  if (isDoubtful && item.expected.failToPass.length > 0)
    detail = shortfallOf(await tree.run(item.test_command, files), item.expected);
  return { outcome: detail ? 'unsolved' : 'solved', detail };
}

function answered(events: RunEvent[]): number {
  return events.filter((event) => event.type === 'call.finished' && event.reply && !event.usage.reused)
    .length;
}

/** Cases wait for each other at seats and at the sandbox, so the time of the whole would say little of a line-up. */
function callsMs(events: RunEvent[]): number {
  return events.reduce((total, event) => total + (event.type === 'call.finished' ? event.ms : 0), 0);
}

// A run as programs see it. These fields and exit codes are public: add to them, never rename.
import * as z from 'zod';
import { ReceiptLine, receiptOf } from '../display/receipt.ts';
import { Hash } from '../hash-schema.ts';
import { Problem } from '../problem-schema.ts';
import { Dropout, Role } from '../seats.ts';
import { oneLine } from '../text/words.ts';
import { cachedShare, Usage } from '../usage/usage.ts';
import { FileChange, fileChanges } from '../work/changeset.ts';
import { Check, GateResult } from '../work/check.ts';
import { Package, PackageState } from '../work/plan.ts';
import { CommitState } from './commit.ts';
import { Conclusion, Contest, Round, Take } from './deliberation.ts';
import { RunStart, Status } from './events.ts';
import { TrackedCheck } from './fate.ts';
import { ChosenRoute } from './modes.ts';
import { Pending } from './request.ts';
import { isResumable, type RunState } from './state.ts';
import { TAGS } from './tags.ts';

export const SCHEMA_VERSION = 1;

export const RunSummary = z.object({
  run: z.string(),
  mode: z.string(),
  title: z.string(),
  status: Status,
  resumable: z.boolean(),
  /** True when offline mock seats took part. */
  demonstration: z.boolean(),
  created: z.string(),
  updated: z.string(),
  check: Check.nullable(),
  pending: Pending.nullable(),
  usage: Usage.extend({ cached_share: z.number().optional() }),
  spending: z.array(Usage.extend({ day: z.string(), seat: z.string() })),
  /** The calls under way. */
  active: z.array(
    z.object({ key: z.string(), seat: z.string(), role: Role, package: z.string().optional() }),
  ),
  continues: z.string().nullable(),
  tags: z.array(z.enum(TAGS)),
  degraded: z.array(Dropout),
  error: Problem.nullable(),
  /** The host that began it, and the agent that asked there, if one did. */
  origin: z.string(),
  agent: z.string().nullable(),
  /** Present for a run of an evaluation. */
  trial: RunStart.shape.trial,
});
export type RunSummary = z.infer<typeof RunSummary>;

export const RunReport = RunSummary.extend({
  schema_version: z.literal(SCHEMA_VERSION),
  check: TrackedCheck.nullable(),
  prompt: z.string(),
  answer: z.string().nullable(),
  /** The answer as its author wrote it, for as long as it is not yet checked. */
  draft: z.string().nullable(),
  /** The turn of the latest call's conversation, and the share of its seat's window that it fills. */
  progress: z
    .object({
      seat: z.string(),
      role: Role,
      package: z.string().optional(),
      turn: z.number(),
      window: z.number(),
    })
    .nullable(),
  authors: z.array(z.string()),
  changeset: Hash.nullable(),
  files: z.array(FileChange),
  gates: z.array(GateResult),
  /** What was proved, what was refuted and what is only claimed, as every host shows it. */
  receipt: z.array(ReceiptLine),
  warnings: z.array(z.string()),
  /** The mode that did the work, which under `auto` is the router's choice. */
  route: ChosenRoute.nullable(),
  /** One is `stopped` if it was being written or reviewed when the run came to rest. */
  packages: z.array(Package.extend({ state: z.enum([...PackageState.options, 'stopped']) })),
  /** The failed package that the answer, the files, the gates and the check are of. Null if they are of the whole. */
  result_of: z.string().nullable(),
  /** The last of `rounds`. */
  takes: z.array(Take),
  rounds: z.array(Round),
  conclusion: Conclusion.nullable(),
  verdict: Check.shape.verdict.unwrap().nullable(),
  /** What the seats were given beside the request, earlier decisions and cited passages included. */
  attachments: z.array(z.string()),
  contest: Contest.nullable(),
  commit: CommitState.nullable(),
  /** The last event that this report takes into account. */
  seq: z.number(),
});
export type RunReport = z.infer<typeof RunReport>;

export function toSummary(state: RunState): RunSummary {
  const { start } = state;
  return {
    run: start.run,
    mode: start.request.mode,
    title: oneLine(start.request.title ?? start.request.prompt),
    status: state.status,
    resumable: isResumable(state),
    demonstration: start.roster.some((seat) => seat.kind === 'mock'),
    created: state.created,
    updated: state.updated,
    check: state.result?.check ?? null,
    pending: state.pending[0] ?? null,
    usage: { ...state.usage, cached_share: cachedShare(state.usage) },
    spending: state.spending,
    active: state.active,
    tags: state.tags,
    continues: start.request.continues ?? null,
    degraded: state.degraded,
    error: state.error,
    origin: start.origin,
    agent: start.agent ?? null,
    trial: start.trial,
  };
}

/** The log of a run whose process died still says "running". */
export function asOrphaned(run: RunReport): RunReport {
  const error: Problem = {
    code: 'interrupted',
    message: 'The process that ran this ended before the run did.',
    hint: 'Resume the run; finished calls are not made again.',
  };
  return { ...run, status: 'paused', resumable: true, active: [], error, packages: atRest(run.packages) };
}

function atRest(packages: RunReport['packages']): RunReport['packages'] {
  return packages.map((item) =>
    item.state === 'writing' || item.state === 'reviewing' ? { ...item, state: 'stopped' } : item,
  );
}

export function toReport(state: RunState): RunReport {
  const { result } = state;
  const files = result ? fileChanges(result.changeset) : [];
  const report: Omit<RunReport, 'receipt'> = {
    schema_version: SCHEMA_VERSION,
    ...toSummary(state),
    prompt: state.start.request.prompt,
    answer: result?.answer ?? null,
    draft: state.draft,
    progress: state.progress,
    authors: result?.authors ?? [],
    changeset: result && files.length > 0 ? result.changeset.hash : null,
    files,
    gates: result?.gates ?? [],
    warnings: state.warnings,
    route: state.route,
    packages: state.status === 'running' ? state.packages : atRest(state.packages),
    result_of: state.refusals.at(-1)?.package ?? null,
    takes: state.rounds.at(-1)?.takes ?? [],
    rounds: state.rounds,
    conclusion: state.conclusion,
    verdict: result?.check.verdict ?? null,
    attachments: state.start.request.attachments?.map(({ label }) => label) ?? [],
    contest: state.contest,
    commit: state.commit,
    seq: state.seq,
  };
  return withReceipt(report);
}

export function withReceipt(report: Omit<RunReport, 'receipt'>): RunReport {
  return {
    ...report,
    receipt: receiptOf(report).map(({ topic, text, warning }) => ({ topic, text, warning })),
  };
}

const EXIT_CODES: Partial<Record<Problem['code'], number>> = {
  usage: 2,
  not_found: 2,
  no_seat: 3,
  limit: 4,
  config: 6,
};

export function exitCodeOfProblem(problem: Problem): number {
  return EXIT_CODES[problem.code] ?? 1;
}

export function exitCodeOfRun({ mode, status, error, check, degraded }: RunSummary): number {
  if (error) return exitCodeOfProblem(error);
  // A record is the person's own text, which needs no check.
  if (status === 'denied' || status === 'undone' || mode === 'record') return 0;
  // A review that blocks has done its job well.
  return degraded.length > 0 || (check !== null && !check.verdict && check.outcome !== 'passed') ? 5 : 0;
}

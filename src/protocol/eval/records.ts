// What an evaluation stores: its cases, and each line-up's try at each.
import * as z from 'zod';
import { oneLine } from '../text/words.ts';
import { LEFT_OUT } from './reasons.ts';

export const Reason = z.enum(Object.keys(LEFT_OUT) as (keyof typeof LEFT_OUT)[]);
export type Reason = z.infer<typeof Reason>;

/** What a run of the hidden tests must show. */
export const Expected = z.object({
  /** Tests that fail on the parent and pass on the commit, as far as the runner names them. */
  failToPass: z.array(z.string()),
  /** The runner names the tests that pass, so those must be among them. */
  namesPasses: z.boolean(),
  /** Tests that fail on the commit too, or only sometimes. */
  excused: z.array(z.string()),
  /** Absent where the runner gives no totals. */
  tally: z.object({ leastPassed: z.number(), mostFailed: z.number(), mostSkipped: z.number() }).optional(),
});
export type Expected = z.infer<typeof Expected>;

export const Case = z.object({
  /** Names the task: its tree, its request and its tests. */
  id: z.string(),
  /** A short hash, or the `instance_id` of a case from a file. */
  name: z.string(),
  commit: z.string().nullable(),
  base_commit: z.string(),
  request: z.string(),
  test_command: z.string(),
  expected: Expected,
});
export type Case = z.infer<typeof Case>;

export function titleOf({ request }: Pick<Case, 'request'>): string {
  return oneLine(request.trim().split('\n', 1).join());
}

export const Omission = z.object({ reason: Reason, detail: z.string().optional() });
export type Omission = z.infer<typeof Omission>;

export const Lineup = z.object({
  /** Differs with its seats' models and settings. */
  id: z.string(),
  lineup: z.string(),
  seats: z.array(z.string()),
  models: z.array(z.string()),
  /** Mock seats take part, so no later evaluation is compared with it. */
  demonstration: z.boolean().optional(),
  lead: z.string().optional(),
  checker: z.string().optional(),
  mode: z.string().optional(),
  team: z.string().optional(),
  /** With a checker: the id of its lead alone, whose first version it begins from. */
  alone: z.string().optional(),
});
export type Lineup = z.infer<typeof Lineup>;

export const Trial = z.object({
  v: z.literal(1),
  id: z.string(),
  case: z.string(),
  lineup: Lineup,
  outcome: z.enum(['solved', 'unsolved', 'outage']),
  /** Why it is not solved, or why the run made no offer. */
  detail: z.string().optional(),
  /** Where a limit of its run cut it short: the fingerprint of those limits. Under others it goes on. */
  cut_at: z.string().optional(),
  run: z.string().optional(),
  /** The hash of the change that was judged. */
  changeset: z.string().optional(),
  /** With a checker, these include the lead's first version. */
  calls: z.number(),
  usd: z.number().nullable(),
  ms: z.number(),
});
export type Trial = z.infer<typeof Trial>;

/** The cases and line-ups of the latest evaluation. */
export const Selection = z.object({
  v: z.literal(1),
  id: z.literal('latest'),
  cases: z.array(Case),
  left_out: z.array(Omission.extend({ name: z.string() })),
  lineups: z.array(Lineup),
  label: z.string().optional(),
  warnings: z.array(z.string()),
});
export type Selection = z.infer<typeof Selection>;

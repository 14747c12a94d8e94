// An evaluation as programs see it. These fields are public: add to them, never rename.
import * as z from 'zod';
import { Problem } from '../problem-schema.ts';
import { Case, Lineup, Reason, Trial } from './records.ts';

export const Standing = Lineup.extend({
  solved: z.number(),
  /** Without the cases that an outage cut short. */
  tried: z.number(),
  outages: z.number(),
  /** Wilson's 95% interval for the share that it solves. */
  interval: z.tuple([z.number(), z.number()]),
  /** Over the tried cases. Null unless the cost of each is known. */
  usd: z.number().nullable(),
  usd_per_solved: z.number().nullable(),
  calls: z.number(),
  ms: z.number(),
  /** By the name of each case. */
  results: z.record(z.string(), Trial.pick({ outcome: true, detail: true, run: true })),
});
export type Standing = z.infer<typeof Standing>;

export const Pair = z.object({
  first: z.string(),
  second: z.string(),
  /** How many cases both tried. */
  shared: z.number(),
  only_first: z.array(z.string()),
  only_second: z.array(z.string()),
  /** McNemar's exact test, two-sided. */
  p: z.number(),
  winner: z.string().nullable(),
  /** The second is the first with a checker, so it fixed `only_second` and broke `only_first`. */
  is_check: z.boolean(),
});
export type Pair = z.infer<typeof Pair>;

export const Recommendation = z.object({
  lead: z.string(),
  checker: z.string().nullable(),
  /** A checker that broke more than it fixed, by more than chance. */
  harmful: z.string().optional(),
  reason: z.string(),
});
export type Recommendation = z.infer<typeof Recommendation>;

export const Estimate = z.object({
  /** The tries that have no result yet. */
  runs: z.number(),
  calls: z.number(),
  /** For the seats that have a price. */
  usd: z.number().nullable(),
  /** What would stop the whole. */
  limit: z.string(),
});
export type Estimate = z.infer<typeof Estimate>;

export const EvalReport = z.object({
  cases: z.array(
    Case.omit({ expected: true }).extend({ title: z.string(), fail_to_pass: z.array(z.string()) }),
  ),
  left_out: z.array(
    z.object({
      reason: Reason,
      count: z.number(),
      names: z.array(z.string()),
      example: z.string().optional(),
    }),
  ),
  lineups: z.array(Standing),
  /** Other line-ups that have stored results on these cases. */
  earlier: z.array(Standing),
  pairs: z.array(Pair),
  recommendation: Recommendation.nullable(),
  estimate: Estimate.optional(),
  /** What this command spent. */
  spent: z.object({ calls: z.number(), usd: z.number().nullable() }).optional(),
  warnings: z.array(z.string()),
  /** Why it is not complete. The same command goes on from there. */
  error: Problem.nullable(),
});
export type EvalReport = z.infer<typeof EvalReport>;

export const Progress = z.object({
  phase: z.enum(['cases', 'runs']),
  done: z.number(),
  total: z.number(),
  text: z.string(),
});
export type Progress = z.infer<typeof Progress>;

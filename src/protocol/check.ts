// What was learnt about a piece of work: by code (gates) and by other seats (reviews).
import * as z from 'zod';

export const GateResult = z.object({
  gate: z.string(),
  path: z.string().optional(),
  outcome: z.enum(['passed', 'failed', 'not_checked']),
  detail: z.string().optional(),
});
export type GateResult = z.infer<typeof GateResult>;

export const Finding = z.object({
  severity: z.enum(['P1', 'P2', 'P3']),
  path: z.string().optional(),
  line: z.number().optional(),
  quote: z.string().optional(),
  claim: z.string(),
  /** Whether the quote was found in the work. */
  grounded: z.boolean(),
  seat: z.string(),
});
export type Finding = z.infer<typeof Finding>;

export const Check = z.object({
  outcome: z.enum(['passed', 'disputed', 'refused', 'unchecked']),
  reviewers: z.array(z.string()),
  findings: z.array(Finding),
  /** Why the check is weaker than it could be. */
  caveats: z.array(z.string()),
});
export type Check = z.infer<typeof Check>;

import * as z from 'zod';
import { EvalReport, Progress, Recommendation } from '../eval/report.ts';
import { Limits } from '../run/request.ts';
import { CommandLine } from '../work/command.ts';
import type { Operations } from './operation.ts';

const choice = z.object({
  lineups: z
    .array(z.string())
    .max(20)
    .default([])
    .describe(
      '"a" is a seat alone, "a+b" is a checked by b; or a mode, or a team. By default each healthy seat, and the configured pair',
    ),
  size: z.int().min(1).max(500).optional().describe('The most cases; by default 20, or all that are given'),
  commits: z.int().min(1).max(20_000).default(300).describe('How far back to look'),
  cases: z
    .string()
    .optional()
    .describe("In place of the history: cases as JSON or JSON lines, with SWE-bench's field names"),
  label: z
    .string()
    .trim()
    .min(1)
    .max(40)
    .optional()
    .describe('Keeps these results apart from those that are stored'),
  limits: Limits.pick({ calls: true, usd: true, time: true, turns: true, timeout: true })
    .partial()
    .default({})
    .describe('"calls", "usd" and "time" hold for the whole'),
  jobs: z.int().min(1).max(32).default(4).describe('How many cases run side by side'),
  allowSandboxed: z.boolean().optional().describe('Allow every sandboxed command in this evaluation'),
  test: CommandLine.optional().describe("The project's test command"),
});

export const EVALUATION = {
  'eval.plan': {
    summary:
      "Find the cases in the project's history, and estimate what trying them costs. It runs tests, and calls no model.",
    authority: 'decide',
    input: choice,
    output: EvalReport,
  },
  'eval.run': {
    summary: 'Try each line-up on each case, and wait for that. Stored results are not paid for again.',
    authority: 'decide',
    input: choice,
    output: EvalReport,
  },
  'eval.cases': {
    summary: "The cases as JSON lines with SWE-bench's field names, to be edited and given back.",
    authority: 'decide',
    input: choice,
    output: z.object({ cases: z.string() }),
  },
  'eval.lineups': {
    summary: 'Name the line-ups that an evaluation tries by default.',
    authority: 'read',
    input: z.object({}),
    output: z.object({ lineups: z.array(z.string()) }),
  },
  'eval.progress': {
    summary: 'How far the evaluation of this process has come.',
    authority: 'read',
    input: z.object({}),
    output: z.object({ progress: Progress.nullable() }),
  },
  'eval.stop': {
    summary: 'Stop the evaluation of this process. Asking for it again goes on from there.',
    authority: 'run',
    input: z.object({}),
    output: z.object({}),
  },
  'eval.show': {
    summary: 'The report of the latest evaluation.',
    authority: 'read',
    input: z.object({}),
    output: EvalReport,
  },
  'eval.apply': {
    summary: "Write the latest evaluation's lead and checker into the config.",
    authority: 'configure',
    input: z.object({}),
    output: Recommendation.extend({ config: z.string() }),
  },
} as const satisfies Operations;

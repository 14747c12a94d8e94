import * as z from 'zod';
import { Hash } from '../hash-schema.ts';
import { RunEvent } from '../run/events.ts';
import { RunReport, RunSummary } from '../run/report.ts';
import { TAGS } from '../run/tags.ts';
import { FileChange } from '../work/changeset.ts';
import { type Operations, run } from './operation.ts';

export const READING = {
  'run.list': {
    summary: "List the project's runs, newest first.",
    authority: 'read',
    input: z.object({
      pending: z.boolean().default(false),
      trials: z.boolean().default(false).describe('The runs of evaluations, in place of your own'),
      tag: z.enum(TAGS).optional(),
      search: z.string().optional().describe('Words that are all in the request, or in the id'),
    }),
    output: z.object({
      runs: z.array(RunSummary),
      /** What the runs that have been deleted or pruned had spent, if anything. */
      removed_spending: RunSummary.shape.spending
        .optional()
        .describe('That of deleted runs, and of evaluations'),
    }),
  },
  'run.show': {
    summary: 'Report on one run.',
    authority: 'read',
    input: z.object({ run }),
    output: RunReport,
  },
  'run.diff': {
    summary: "A run's change as a unified diff. While its authors are at work, that is the change so far.",
    authority: 'read',
    input: z.object({ run }),
    output: RunReport.extend({
      diff: z.string(),
      soFar: z.array(FileChange).optional().describe('The files of the diff, where they are not yet checked'),
    }),
  },
  'run.audit': {
    summary: 'Every event of a run.',
    authority: 'read',
    input: z.object({
      run,
      verify: z
        .boolean()
        .default(false)
        .describe('Also check every stored prompt, reply and file against its hash'),
    }),
    output: RunReport.extend({
      events: z.array(RunEvent),
      verified: z.object({ events: z.number(), blobs: z.number(), head: Hash }).optional(),
    }),
  },
  'run.blob': {
    summary: 'A prompt, a reply or a file of a run, by its hash.',
    authority: 'read',
    input: z.object({ run, hash: Hash }),
    output: z.object({ base64: z.string(), text: z.string().nullable() }),
  },
} as const satisfies Operations;

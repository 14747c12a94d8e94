// Everything that a host can ask of the coordinator: names, schemas and the authority each needs.
import * as z from 'zod';
import { Hash } from './changeset.ts';
import { RunEvent } from './events.ts';
import { RunReport, RunSummary } from './report.ts';
import { Guidance, Limits } from './request.ts';
import { SeatStatus } from './seats.ts';

/** `decide` belongs to a person; a host that speaks for an agent never holds it. */
export type Authority = 'read' | 'run' | 'decide' | 'configure';

const run = z.string().describe('A run id, a unique prefix of one, or "latest"');
const decision = z.object({
  run,
  id: z.string().optional().describe('The open request; by default the oldest'),
  changeset: Hash.optional().describe('Fail unless the request is for exactly this changeset'),
});

export const OPERATIONS = {
  'run.start': {
    summary: 'Start a run. It goes on in the background.',
    authority: 'run',
    input: z.object({
      prompt: z.string(),
      mode: z.string().default('focused'),
      seats: z.array(z.string()).optional(),
      limits: Limits.partial().default({}),
    }),
    output: RunReport,
  },
  'run.wait': {
    summary: 'Wait until a run ends or needs a person.',
    authority: 'read',
    input: z.object({ run }),
    output: RunReport,
  },
  'run.resume': {
    summary: 'Carry on a paused or failed run. Finished calls are not made again.',
    authority: 'run',
    input: z.object({
      run,
      limits: Limits.omit({ repairs: true }).partial().default({}),
      guidance: Guidance.default({}),
      force: z.boolean().default(false).describe('Take the run over from an owner on another machine'),
    }),
    output: RunReport,
  },
  'run.pause': {
    summary: 'Stop a run so that it can be resumed.',
    authority: 'run',
    input: z.object({ run }),
    output: RunReport,
  },
  'run.cancel': {
    summary: 'End a run for good.',
    authority: 'run',
    input: z.object({ run }),
    output: RunReport,
  },
  'run.approve': {
    summary: 'Approve an open request. The run goes on in the background.',
    authority: 'decide',
    input: decision,
    output: RunReport,
  },
  'run.deny': {
    summary: 'Deny an open request. A denied change can never be delivered.',
    authority: 'decide',
    input: decision,
    output: RunReport,
  },
  'run.list': {
    summary: "List the project's runs, newest first.",
    authority: 'read',
    input: z.object({ pending: z.boolean().default(false) }),
    output: z.object({ runs: z.array(RunSummary) }),
  },
  'run.show': {
    summary: 'Report on one run.',
    authority: 'read',
    input: z.object({ run }),
    output: RunReport,
  },
  'run.diff': {
    summary: "A run's change as a unified diff.",
    authority: 'read',
    input: z.object({ run }),
    output: RunReport.extend({ diff: z.string() }),
  },
  'run.audit': {
    summary: 'Every event of a run.',
    authority: 'read',
    input: z.object({ run }),
    output: RunReport.extend({ events: z.array(RunEvent) }),
  },
  'run.blob': {
    summary: 'A prompt, a reply or a file of a run, by its hash.',
    authority: 'read',
    input: z.object({ run, hash: Hash }),
    output: z.object({ base64: z.string(), text: z.string().nullable() }),
  },
  'seat.list': {
    summary: 'List the seats and their health, without a paid call.',
    authority: 'read',
    input: z.object({}),
    output: z.object({ seats: z.array(SeatStatus), config: z.string() }),
  },
  'seat.enable': {
    summary: 'Put a seat on the roster or take it off.',
    authority: 'configure',
    input: z.object({ seat: z.string(), enabled: z.boolean() }),
    output: z.object({}),
  },
} as const satisfies Record<
  string,
  { summary: string; authority: Authority; input: z.ZodType; output: z.ZodType }
>;

export type OperationName = keyof typeof OPERATIONS;
export type InputOf<Name extends OperationName> = z.input<(typeof OPERATIONS)[Name]['input']>;
export type ParsedInputOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['input']>;
export type OutputOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['output']>;

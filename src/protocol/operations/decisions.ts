import * as z from 'zod';
import { Hash } from '../changeset.ts';
import { RunReport } from '../report.ts';
import { type Operations, run } from './operation.ts';

const decision = z.object({
  run,
  id: z.string().optional().describe('The open request; by default the oldest'),
  changeset: Hash.optional().describe('Fail unless the request is for exactly this changeset'),
});

export const DECISIONS = {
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
} as const satisfies Operations;

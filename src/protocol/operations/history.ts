import * as z from 'zod';
import { RunReport } from '../report.ts';
import { type Operations, run } from './operation.ts';

export const HISTORY = {
  'run.thread': {
    summary: 'A run and those that it follows on from, oldest first.',
    authority: 'read',
    input: z.object({ run }),
    output: z.object({ runs: z.array(RunReport) }),
  },
  'run.delete': {
    summary: 'Remove a run from the store. The project is not touched.',
    authority: 'decide',
    input: z.object({ run }),
    output: z.object({ run: z.string() }),
  },
} as const satisfies Operations;

// Apart from problem.ts, so that an error can be raised without loading zod.
import * as z from 'zod';

export const Problem = z.object({
  code: z.enum([
    'failed',
    'refused',
    'conflict',
    'cancelled',
    'interrupted',
    'diverged',
    'not_open',
    'damaged',
    'forbidden',
    'internal',
    'usage',
    'not_found',
    'no_seat',
    'limit',
    'config',
  ]),
  /** The cause. */
  message: z.string(),
  /** The next step. */
  hint: z.string(),
});
export type Problem = z.infer<typeof Problem>;

import * as z from 'zod';

/** `decide` belongs to a person; a host that speaks for an agent never holds it. */
export type Authority = 'read' | 'run' | 'decide' | 'configure';

export type Operations = Record<
  string,
  { summary: string; authority: Authority; input: z.ZodType; output: z.ZodType }
>;

export const run = z.string().describe('A run id, a unique prefix of one, or "latest"');

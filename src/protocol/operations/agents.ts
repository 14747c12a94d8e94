import * as z from 'zod';
import type { Operations } from './operation.ts';

export const AgentName = z.enum(['claude', 'codex', 'gemini', 'pi', 'cursor', 'copilot']);
export type AgentName = z.infer<typeof AgentName>;

export const Registration = z.object({
  agent: AgentName,
  file: z.string(),
  /** `keep`: it is somebody else's, has been edited or cannot be read, and `reason` says which. */
  action: z.enum(['add', 'update', 'remove', 'none', 'keep']),
  reason: z.string().optional(),
});
export type Registration = z.infer<typeof Registration>;

const input = z.object({
  agents: z.array(AgentName).default([]).describe('By default, those that are on this machine'),
  dryRun: z.boolean().default(false).describe('Only say what would change'),
});
const output = z.object({ changes: z.array(Registration) });

export const AGENTS = {
  'agent.install': {
    summary: 'Register the MCP server, the slash commands and the skill with other coding agents.',
    authority: 'configure',
    input,
    output,
  },
  'agent.uninstall': {
    summary: 'Remove from other coding agents exactly what was registered.',
    authority: 'configure',
    input,
    output,
  },
} as const satisfies Operations;

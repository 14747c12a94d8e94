// What one skill is.
import type * as z from 'zod';
import type { SkillResult } from '../engine/ports/skills.ts';
import type { View } from '../engine/ports/view.ts';
import type { ToolSpec } from '../protocol/tool-spec.ts';

export interface Skill<Args = unknown> {
  name: string;
  /** Its arguments and what it does, as a prompt lists them. */
  usage: string;
  /** The same, for a seat that calls tools. `args` also takes other spellings. */
  spec: Omit<ToolSpec, 'name'>;
  args: z.ZodType<Args>;
  run(args: Args, view: View, signal: AbortSignal): Promise<SkillResult>;
}

export function refuse(text: string): SkillResult {
  return { ok: false, text };
}

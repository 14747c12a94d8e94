// What a seat may ask the coordinator to do for it.
import * as z from 'zod';
import type { Source } from '../../protocol/config/web.ts';
import type { ToolSpec } from '../../protocol/tool-spec.ts';
import type { Changeset } from '../../protocol/work/changeset.ts';

export interface SkillRequest {
  name: string;
  args: Record<string, unknown>;
}

/** Which bytes of a file a seat was shown. A change is later made against exactly these. */
export const FileVersion = z.object({ path: z.string(), hash: z.string(), whole: z.boolean() });
export type FileVersion = z.infer<typeof FileVersion>;

export interface SkillResult {
  ok: boolean;
  text: string;
  sighting?: FileVersion;
  image?: { hash: string; mediaType: string };
  source?: Source;
  /** An address that was not fetched, because it needs a person's word. */
  unnamed?: string;
  /** What the person should know of it. */
  warning?: string;
}

export interface Skills {
  /** One line per skill, as prompts list them. */
  usage(): Promise<string[]>;
  /** The same skills, as tools. */
  specs(): Promise<ToolSpec[]>;
  /** What the run has looked up on the web so far. */
  consulted(): Source[];
  /** Lets seats fetch any address on this host, in this project, from now on. */
  allowHost(host: string): Promise<void>;
  /** Acts on the project as it would be with `staged` in place. Anything unknown is denied. */
  use(request: SkillRequest, staged: Changeset, signal: AbortSignal): Promise<SkillResult>;
}

// What a seat may ask the coordinator to do for it.
import type { Changeset } from '../../protocol/changeset.ts';

export interface SkillRequest {
  name: string;
  args: Record<string, unknown>;
}

/** Which bytes of a file a seat was shown. A change is later made against exactly these. */
export interface Sighting {
  path: string;
  hash: string;
  whole: boolean;
}

export interface SkillResult {
  ok: boolean;
  text: string;
  sighting?: Sighting;
}

export interface Skills {
  /** One line per skill, as prompts list them. */
  readonly usage: string[];
  /** Acts on the project as it would be with `staged` in place. Anything unknown is denied. */
  use(request: SkillRequest, staged: Changeset, signal: AbortSignal): Promise<SkillResult>;
}

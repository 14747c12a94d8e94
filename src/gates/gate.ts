// What one gate is.
import type { GateResult } from '../protocol/check.ts';

/** A file that the change adds or alters. A text is null for binary content; `before` is absent for a new file. */
export interface ChangedFile {
  path: string;
  before?: string | null;
  after: string | null;
}

export interface Gate {
  name: string;
  /** Undefined where the gate has nothing to say about this file. */
  check(file: ChangedFile): Promise<Omit<GateResult, 'gate' | 'path'> | undefined>;
}

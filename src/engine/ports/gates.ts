// Checks made by code.
import type { Changeset } from '../../protocol/changeset.ts';
import type { GateResult } from '../../protocol/check.ts';

export interface GateInput {
  /** The files to judge. */
  changeset: Changeset;
  /** Other staged files that they build on. */
  inputs: Changeset;
}

export interface Gates {
  /** A gate that throws counts as failed. */
  check(input: GateInput, signal: AbortSignal): Promise<GateResult[]>;
}

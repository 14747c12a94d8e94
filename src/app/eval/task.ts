// A piece of past work, as it is before anything has been run.
import type { Omission } from '../../protocol/eval/records.ts';

/** Null for a file that is not there. */
export type FileState = { bytes: Uint8Array; executable: boolean } | null;

export interface Task {
  name: string;
  commit: string | null;
  base: string;
  request: string;
  /** Each file that the real change touches, before and after. */
  files: Map<string, { before: FileState; after: FileState }>;
  /** What a person's own case says beyond that. */
  given?: {
    hidden: string[];
    /** Without one, nothing shows that the tests can pass. */
    hasSolution: boolean;
    failToPass: string[];
    passToPass: string[];
    command?: string;
  };
}

/** Reading a commit takes a while, so it is put off until its turn comes. */
export interface Candidate {
  name: string;
  load(): Promise<Task | Omission>;
}

// How the engine reaches the user's files.
import type { Changeset } from '../../protocol/changeset.ts';
import type { Problem } from '../../protocol/problem.ts';

export type FileRead =
  { kind: 'file'; bytes: Uint8Array } | { kind: 'missing' } | { kind: 'refused'; reason: string };

/** The project as seats may see it. It cannot write. */
export interface Project {
  readonly root: string;
  /** Every file that is not withheld, sorted. */
  list(): Promise<string[]>;
  read(path: string): Promise<FileRead>;
}

export type Encoded = { ok: true; bytes: Uint8Array } | { ok: false; reason: string };

export interface Codec {
  /** The text of a file, without its byte order mark; null for a binary file. */
  decode(bytes: Uint8Array): string | null;
  /** Text as bytes, in the encoding of the file that it replaces. */
  encode(text: string, original?: Uint8Array): Encoded;
}

/** Where proposed files can be looked at before approval. Blobs can rebuild it. */
export interface Stage {
  put(changeset: Changeset): Promise<void>;
  clear(): Promise<void>;
}

/** Writes all of a changeset into the project, or none of it and says why. Safe to repeat after a crash. */
export type Deliver = (changeset: Changeset) => Promise<Problem | undefined>;

// How the engine reaches the user's files.
import type { Problem } from '../../protocol/problem.ts';
import type { Changeset, Entry, Receipt } from '../../protocol/work/changeset.ts';
import type { Mark } from '../../protocol/work/generated.ts';
import type { Matcher } from './matcher.ts';

export type FileRead =
  | {
      kind: 'file';
      bytes: Uint8Array;
      /** It lies only in the folder to read from, so a change to it adds a file. */
      borrowed?: boolean;
      /** Why it cannot be changed under this name. */
      fixed?: string;
    }
  | { kind: 'missing' }
  | {
      kind: 'refused';
      reason: string;
      /** The path that was surely meant: it looks the same, and it or one of its folders exists. */
      alike?: string;
    };

export interface Rebased {
  /** Every entry, on the project as it is now; those that overlap are as they were. */
  entries: Entry[];
  /** The files that have changed, and merged cleanly. */
  merged: string[];
  overlaps: { path: string; reason: string }[];
}

/** The project as seats may see it. It cannot write. */
export interface Project {
  /** The folder that a delivery writes to. What seats see can differ from its files on disk. */
  readonly root: string;
  /** Its place in its repository: nothing, or a path with a final slash. */
  readonly prefix: string;
  /** Every file that is not withheld, sorted. */
  list(): Promise<readonly string[]>;
  /** Those of the listed `paths` that may hold one of these lower-case texts, in any case. Only reading one tells. */
  sift(paths: string[], texts: string[]): Promise<string[]>;
  readonly matcher: Matcher;
  /** With the person's unsaved changes. */
  read(path: string): Promise<FileRead>;
  /**
   * A file of rules for seats, as the person has it and never as a change under review does. The path may climb with
   * "../" as far as the top of the repository.
   */
  readRules(path: string): Promise<FileRead>;
  /** The files that have some. They may be withheld. */
  unsaved(): string[];
  /** Whether ignore rules, or its name, keep a file from seats. It need not exist. */
  withholds(path: string): Promise<boolean>;
  /**
   * The files at or under these real paths that a command may be given, in the project or in a folder around it,
   * `base`. With `ignored`, those that git ignores count too. Secrets and what .gang8ignore names never do.
   */
  shareable(base: string, paths: string[], ignored: boolean): Promise<string[]>;
  /** What .gitattributes say of those of `paths` that they mark. */
  marks(paths: string[]): Promise<Map<string, Mark>>;
  /** For each file, a value that changes when it does. A file with unsaved text has none. */
  stamps(paths: string[]): (string | undefined)[];
  /** Merges a changeset with what has changed since it was made. It writes only blobs. */
  rebase(changeset: Changeset): Promise<Rebased>;
}

export type Encoded = { ok: true; bytes: Uint8Array } | { ok: false; reason: string };

export interface Codec {
  /** The text of a file, without its byte order mark; null for a binary file. */
  decode(bytes: Uint8Array): string | null;
  /** Text as bytes, in the encoding of the file that it replaces. */
  encode(text: string, original?: Uint8Array): Encoded;
  /** A file made of whole lines of two versions of a text file, in the encoding of the second. */
  splice(first: Uint8Array, second: Uint8Array, mix: (first: string, second: string) => string): Encoded;
}

/** Where proposed files can be looked at before approval. Blobs can rebuild it. */
export interface Stage {
  put(changeset: Changeset): Promise<void>;
  clear(): Promise<void>;
}

/** Records that the files are written and verified. Until it has, a failure or a crash takes them back. */
export type Commit = (receipt: Receipt) => Promise<void>;

/** Writes all of a changeset into the project, or none of it and says why. */
export type Deliver = (changeset: Changeset, commit: Commit) => Promise<Problem | undefined>;

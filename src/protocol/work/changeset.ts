// The exact files on offer. Gates, reviews and approvals name a changeset by its hash.
import * as z from 'zod';
import { fingerprint } from '../hash.ts';
import { Hash } from '../hash-schema.ts';

export const Entry = z.object({
  path: z.string(),
  /** The bytes that the change was made against; null for a new file. */
  base: Hash.nullable(),
  /** The bytes to deliver; null for a deletion. */
  next: Hash.nullable(),
  /** A rename is two entries: a deletion, and an addition that names it here. */
  from: z.string().optional(),
  /**
   * Only where the change turns the executable bit on or off. A new file starts without it, and a renamed one with
   * that of its old name.
   */
  executable: z.boolean().optional(),
  /** Every seat that had a hand in these bytes. */
  authors: z.array(z.string()),
});
export type Entry = z.infer<typeof Entry>;

export const Changeset = z.object({ hash: Hash, entries: z.array(Entry) });
export type Changeset = z.infer<typeof Changeset>;

/** What a delivery did that the entries do not say, and that an undo must take back. */
export const Receipt = z.object({
  /** The folders that it made, outermost first. */
  folders: z.array(z.string()),
  /** The permissions of the files that it removed. */
  deleted: z.array(z.object({ path: z.string(), mode: z.number() })),
  /** The earlier permissions of the files whose executable bit it turned. */
  turned: z.array(z.object({ path: z.string(), mode: z.number() })).optional(),
});
export type Receipt = z.infer<typeof Receipt>;

/** Sorts the entries, drops those that change nothing, and names the result. Later entries win. */
export function seal(entries: Iterable<Entry>): Changeset {
  const byPath = new Map([...entries].map((entry) => [entry.path, entry]));
  const kept = [...byPath.values()]
    .map(withoutIdleBit)
    .filter((entry) => entry.base !== entry.next || entry.executable !== undefined)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  return {
    hash: fingerprint(
      kept.map(({ path, base, next, from, executable }) =>
        executable === undefined ? [path, base, next, from] : [path, base, next, from, executable],
      ),
    ),
    entries: kept,
  };
}

/** A deleted file has no bit to turn, and a new one has none to turn off. */
function withoutIdleBit({ executable, ...entry }: Entry): Entry {
  const isNew = entry.base === null && entry.from === undefined;
  const isIdle = executable === undefined || entry.next === null || (isNew && !executable);
  return isIdle ? entry : { ...entry, executable };
}

export const NO_CHANGES: Changeset = seal([]);

export function combine(...changesets: Changeset[]): Changeset {
  return seal(changesets.flatMap((changeset) => changeset.entries));
}

/** An entry as a person thinks of it: the two halves of a rename are one change. */
export const FileChange = Entry.extend({ change: z.enum(['add', 'edit', 'delete', 'rename']) });
export type FileChange = z.infer<typeof FileChange>;

/** Words to follow the file's name, if the change turns its executable bit. */
export function describeBit({ executable }: Pick<Entry, 'executable'>): string | undefined {
  if (executable === undefined) return undefined;
  return executable ? 'made executable' : 'no longer executable';
}

export function fileChanges({ entries }: Changeset): FileChange[] {
  const deleted = new Map(entries.filter((entry) => entry.next === null).map((entry) => [entry.path, entry]));
  const moved = new Set(entries.filter((entry) => entry.base === null).map((entry) => entry.from));
  return entries.flatMap(({ from, ...entry }): FileChange[] => {
    if (entry.next === null) return moved.has(entry.path) ? [] : [{ ...entry, change: 'delete' }];
    if (entry.base !== null) return [{ ...entry, change: 'edit' }];
    const source = from === undefined ? undefined : deleted.get(from);
    return [source ? { ...entry, from, base: source.base, change: 'rename' } : { ...entry, change: 'add' }];
  });
}

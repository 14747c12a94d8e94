// Works out a commit that holds a changeset and nothing else, and the index that keeps the person's staged work beside it.
import type { Blobs } from '../../engine/ports/store.ts';
import { GangError } from '../../protocol/problem.ts';
import { bullets } from '../../protocol/text/markup.ts';
import { type Changeset, type FileChange, fileChanges } from '../../protocol/work/changeset.ts';
import { atOnce } from '../at-once.ts';
import { mergeBytes } from '../deliver/merge.ts';
import type { Git } from '../git/git.ts';
import { type Item, type Items, indexItems, isSame, treeItems } from './items.ts';

/** One path, from the top of the repository. Undefined stands for no file. */
export interface Move {
  path: string;
  from?: Item;
  to?: Item;
}

export interface CommitPlan {
  /** From HEAD to the commit. */
  tree: Move[];
  /** From the person's index as it is, to theirs with the change. */
  index: Move[];
}

const ABSENT = 'is not committed, so its earlier lines would be committed too';

/** `git` stands at the top, and `nameOf` gives a changeset's path from there. It throws if the person's work is in the way. */
export async function planCommit(
  git: Git,
  blobs: Blobs,
  changeset: Changeset,
  nameOf: (path: string) => string,
): Promise<CommitPlan> {
  const files = fileChanges(changeset).map((file) => ({
    ...file,
    path: nameOf(file.path),
    from: file.from && nameOf(file.from),
  }));
  const [head, index] = await Promise.all([treeItems(git, 'HEAD'), indexItems(git)]);
  const fresh = files.filter(({ path, next }) => next && !head.has(path) && !index.has(path));
  const listed = await git.bytes(['check-ignore', '-z', '--stdin'], {
    input: fresh.map(({ path }) => `./${path}\0`).join(''),
  });
  const ignored = new Set(String(listed ?? '').split('\0'));

  const plan: CommitPlan = { tree: [], index: [] };
  const faults = await atOnce(files, async (file): Promise<string | undefined> => {
    const { path, from = path, base, next } = file;
    if (ignored.has(`./${path}`)) return `${path} is ignored by git.`;
    if (index.get(from)?.isUnmerged) return `${from} has a conflict that is not resolved.`;
    const store = async (hash: string | null): Promise<string | undefined> =>
      hash ? stored(git, path, await blobs.get(hash), head.get(from)) : undefined;
    const ids = { base: await store(base), next: await store(next) };
    const inTree = await carry(git, file, ids, head);
    if (typeof inTree === 'string') return `${from} ${inTree}.`;
    const isStaged = [from, path].some((name) => !isSame(head.get(name), index.get(name)));
    const inIndex = isStaged ? await carry(git, file, ids, index, true) : inTree;
    if (typeof inIndex === 'string') return `${from} has staged work of yours that the change overlaps.`;
    plan.tree.push(...inTree);
    plan.index.push(...inIndex);
    return undefined;
  });
  const found = faults.filter((fault) => fault !== undefined);
  if (found.length === 0) return plan;
  throw new GangError(
    'conflict',
    `The change cannot be committed apart from your own work.\n${bullets(found)}`,
    'Commit your own work in those files first, leave them out, or take the change without a commit.',
  );
}

/** The moves that make one file's change in HEAD or in the index; or why not, in words that follow its name. */
async function carry(
  git: Git,
  { path, from = path, executable }: FileChange,
  { base, next }: { base?: string; next?: string },
  items: Items,
  isIndex = false,
): Promise<Move[] | string> {
  const [source, target] = [items.get(from), items.get(path)];
  const moves = (to?: Item): Move[] =>
    [...(from === path ? [] : [{ path: from, from: source }]), { path, from: target, to }].filter(
      (move: Move) => !isSame(move.from, move.to),
    );
  if (next === undefined) return isIndex && source && source.id !== base ? 'is staged' : moves();
  // After a commit that was cut short, a rename is there already.
  const old = source ?? target;
  if (source && target && from !== path)
    return `is renamed to ${path}, which you have removed and not committed`;
  if (old && !old.mode.startsWith('100')) return 'is not a plain file in git';
  const mode = executable === undefined ? (old?.mode ?? '100644') : executable ? '100755' : '100644';
  if (old?.id === base || old?.id === next) return moves({ mode, id: next });
  if (!old) return ABSENT;
  if (base === undefined)
    return 'is new in the change, and you have removed a file of that name and not committed that';
  if (base === next) return moves({ mode, id: old.id });

  const [before, after, current] = await Promise.all([base, next, old.id].map((id) => git.blob(id)));
  const merged = before && after && current && mergeBytes(before, after, current);
  if (!merged?.ok) return 'has uncommitted work of yours that the change overlaps';
  return moves({ mode, id: await hashed(git, merged.value, '--no-filters') });
}

/** A file as `git add` stores it: through its clean filter, and with its line ends converted. */
async function stored(git: Git, path: string, bytes: Buffer, committed?: Item): Promise<string> {
  const id = await hashed(git, bytes, `--path=${path}`);
  if (!committed || id === committed.id || !bytes.includes('\r\n')) return id;
  // `git add` leaves the line ends of a file that was committed with CRLF, and `hash-object` does not.
  const [old, cleaned] = await Promise.all([git.blob(committed.id), git.blob(id)]);
  const isConverted = cleaned?.toString('latin1') === bytes.toString('latin1').replaceAll('\r\n', '\n');
  return isConverted && old?.includes('\r\n') ? hashed(git, bytes, '--no-filters') : id;
}

async function hashed(git: Git, input: Uint8Array, how: string): Promise<string> {
  return (await git.must(['hash-object', '-w', '--stdin', how], { input })).trim();
}

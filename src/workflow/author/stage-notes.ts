// Tells the people watching what an author has staged, action by action.
import type { AgentSession } from '../../agent/session.ts';
import type { Tool } from '../../agent/skills/tool.ts';
import type { Services } from '../../engine/ports/services.ts';
import type { Run } from '../../engine/run.ts';
import { hunksBetween } from '../../protocol/diff/line-diff.ts';
import type { FileEdit } from '../../protocol/run/events.ts';
import { splitLines } from '../../protocol/text/lines.ts';
import { type Changeset, type Entry, fileChanges, seal } from '../../protocol/work/changeset.ts';
import type { DraftBuilder } from './draft-builder.ts';

/** A codemod may change thousands. */
const MAX_COUNTED_FILES = 200;

export class StageNotes {
  private told = new Map<string, Entry>();
  private before: Changeset;
  private notes = 0;

  constructor(
    private readonly run: Run,
    private readonly who: { seat: string; package?: string },
    private readonly session: AgentSession,
    private readonly builder: DraftBuilder,
  ) {
    this.before = session.staged;
  }

  around(tool: Tool): Tool {
    return tool.effect === 'read' ? tool : { ...tool, use: (run, call) => this.after(tool.use(run, call)) };
  }

  async after<T>(action: Promise<T>): Promise<T> {
    const result = await action;
    const [before, { staged }] = [this.before, this.session];
    if (staged.hash === before.hash) return result;
    // A package's inputs are shown by their own authors.
    const now = this.who.package ? this.builder.own : staged.entries;
    const entries = differing(this.told, now);
    [this.before, this.told] = [staged, byPath(now)];
    await this.run.describe(`staged:${++this.notes}`, async (services) => ({
      type: 'files.staged',
      ...this.who,
      entries,
      edits: await editsBetween(services, before, staged),
    }));
    return result;
  }
}

function byPath(entries: Entry[]): Map<string, Entry> {
  return new Map(entries.map((entry) => [entry.path, entry]));
}

/** One that is gone becomes an entry that changes nothing. */
function differing(earlier: Map<string, Entry>, entries: Entry[]): Entry[] {
  const kept = byPath(entries);
  const gone = [...earlier.values()].filter(({ path }) => !kept.has(path));
  const isSame = ({ path, base, next, executable }: Entry): boolean => {
    const old = earlier.get(path);
    return old?.base === base && old.next === next && old.executable === executable;
  };
  return [
    ...entries.filter((entry) => !isSame(entry)),
    ...gone.map(({ path, base }) => ({ path, base, next: base, authors: [] })),
  ];
}

async function editsBetween(
  { blobs, codec }: Services,
  before: Changeset,
  after: Changeset,
): Promise<FileEdit[]> {
  const [earlier, kept] = [byPath(before.entries), byPath(after.entries)];
  const moved = differing(earlier, after.entries).map((entry) => ({
    ...entry,
    base: (earlier.get(entry.path) ?? { next: entry.base }).next,
  }));
  const linesOf = async (hash: string | null): Promise<string[] | undefined> => {
    const text = hash ? codec.decode(await blobs.get(hash)) : '';
    return text === null ? undefined : splitLines(text);
  };
  const edits: FileEdit[] = [];
  for (const { path, from, change, base, next } of fileChanges(seal(moved))) {
    const isCounted = edits.length < MAX_COUNTED_FILES;
    const [old, fresh] = isCounted ? await Promise.all([base, next].map(linesOf)) : [];
    const hunks = old && fresh && hunksBetween(old, fresh);
    edits.push({
      path,
      from,
      change: kept.has(path) ? change : 'drop',
      added: hunks?.reduce((sum, hunk) => sum + hunk.to - hunk.from, 0),
      removed: hunks?.reduce((sum, hunk) => sum + hunk.end - hunk.start, 0),
    });
  }
  return edits;
}

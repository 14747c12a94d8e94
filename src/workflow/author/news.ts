// What an author must be told between turns: what has changed under it, and the rules of folders that it has entered.
import { folderRules } from '../../agent/folder-rules.ts';
import type { AgentSession } from '../../agent/session.ts';
import { viewOf } from '../../engine/ports/view.ts';
import type { Run } from '../../engine/run.ts';
import { sha256 } from '../../protocol/hash.ts';
import { bullets, paragraphs } from '../../protocol/text/markup.ts';
import { someOf } from '../../protocol/text/words.ts';
import { type Entry, seal } from '../../protocol/work/changeset.ts';
import { parentsOf } from '../../protocol/work/paths.ts';
import type { DraftBuilder } from './draft-builder.ts';

const MAX_NAMES = 30;

export class News {
  /** The files in which the person's edits overlapped the change at the last look. */
  unmerged: string[] = [];
  private readonly folders = new Set<string>();
  private readonly overlaps = new Set<string>();
  /** By path, how each staged file of the project stood when it was last found to be the change's base. */
  private readonly unmoved = new Map<string, string>();

  constructor(
    private readonly session: AgentSession,
    private readonly builder: DraftBuilder,
  ) {}

  async betweenTurns(run: Run): Promise<string> {
    return paragraphs(await this.personsEdits(run), await this.rules(run));
  }

  /** For the folders of what it has read or changed, and of `more`. */
  async rules(run: Run, more: string[] = []): Promise<string> {
    const { session } = this;
    if (run.format < 2) return '';
    const paths = [...more, ...session.seen.keys(), ...this.builder.own.map(({ path }) => path)];
    const entered = paths.filter(
      (path) => path.includes('/') && !this.folders.has(path.slice(0, path.lastIndexOf('/'))),
    );
    for (const folder of entered.flatMap(parentsOf)) this.folders.add(folder);
    const { text, files } = await folderRules(run, 'rules', entered, session.ruleFiles);
    session.ruleFiles.push(...files);
    if (text) session.standing.push(text);
    return text;
  }

  /** For a session that goes on after a pause in which builds, other authors or the person may have changed its files. */
  async sinceLastReply(run: Run): Promise<string> {
    const { seen, staged } = this.session;
    const versions = [...seen.values()];
    const stale = await run.step('stale', [versions, staged.hash], async (services) => {
      const view = viewOf(services, staged);
      const reads = await Promise.all(versions.map(({ path }) => view.read(path)));
      return versions.flatMap(({ path, hash }, at) => {
        const read = reads[at];
        return read?.kind === 'file' && sha256(read.bytes) === hash ? [] : path;
      });
    });
    for (const path of stale) seen.delete(path);
    return stale.length > 0
      ? `These files have changed since you saw them, so read one again before you rely on it: ${someOf(stale, MAX_NAMES)}`
      : '';
  }

  /** Merges the person's edits into the files that the author has changed. Other files are read as they are now anyway. */
  async personsEdits(run: Run): Promise<string> {
    const own = seal(this.builder.own);
    this.unmerged = [];
    if (own.entries.length === 0 || run.format < 2) return '';
    const before = new Map(own.entries.map((entry) => [entry.path, entry]));
    const isMoved = ({ path, base, next }: Entry): boolean =>
      before.get(path)?.base !== base || before.get(path)?.next !== next;
    const found = await run.step('merge', own.hash, async ({ project }) => {
      const stamps = project.stamps(own.entries.map(({ path }) => path));
      const states = new Map(
        own.entries.map(({ path, base }, at) => [path, stamps[at] && `${base} ${stamps[at]}`]),
      );
      // Both halves of a rename are merged together.
      const doubted = own.entries.filter(
        ({ path, from, next }) =>
          from || !next || !states.get(path) || states.get(path) !== this.unmoved.get(path),
      );
      const { entries, merged, overlaps } = await project.rebase(seal(doubted));
      for (const { path } of doubted) this.unmoved.set(path, states.get(path) ?? '');
      for (const path of [...merged, ...overlaps.map((overlap) => overlap.path)]) this.unmoved.delete(path);
      return merged.length + overlaps.length > 0
        ? { entries: entries.filter(isMoved), merged, overlaps }
        : null;
    });
    if (!found) return '';
    this.builder.restage(found.entries);
    this.unmerged = found.overlaps.map(({ path }) => path);
    const overlaps = found.overlaps.filter(({ path }) => !this.overlaps.has(path));
    for (const { path } of overlaps) this.overlaps.add(path);
    return paragraphs(
      found.merged.length > 0 &&
        `The developer has edited ${someOf(found.merged, MAX_NAMES)} meanwhile. Their edits are merged with yours, so read before you edit again, and keep what they did.`,
      overlaps.length > 0 &&
        `The developer has been working too, and this cannot be merged with your change:\n${bullets(overlaps.map(({ reason }) => reason))}\nUse drop_change on each, read it, and make your change again on their text.`,
    );
  }
}

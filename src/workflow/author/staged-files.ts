// The staged files of one seat, as each of its actions finds and leaves them.
import type { Services } from '../../engine/ports/services.ts';
import type { FileVersion } from '../../engine/ports/skills.ts';
import { MAX, megabytes } from '../../protocol/size-limits.ts';
import { Masker } from '../../protocol/text/secrets.ts';
import { unique } from '../../protocol/text/words.ts';
import type { Changeset, Entry } from '../../protocol/work/changeset.ts';
import { checkPath, isAlike, pathKey } from '../../protocol/work/paths.ts';
import type { FileAction } from '../../replies/actions.ts';
import { applyEdits, newFile, replaceWhole } from '../../replies/edits/apply.ts';
import type { Reading } from '../../replies/reading.ts';
import { SimilarNames } from './similar-names.ts';
import { unmasked, type Written } from './unmasking.ts';

export interface StagingRequest {
  seat: string;
  actions: FileAction[];
  staged: Changeset;
  seen: FileVersion[];
  /** The only paths that the seat may write. Absent: any. */
  outputs?: string[];
  /** The run's salt and request, from which masked credentials are put back. */
  salt: string;
  prompt: string;
}

export interface Rejection {
  /** Which of the actions. */
  index: number;
  message: string;
  /** `unseen`: show it the file. `mendable`: it must try again. `barred`: it must do without. */
  kind: 'unseen' | 'mendable' | 'barred';
}

export class Rejected extends Error {
  constructor(
    readonly kind: Rejection['kind'],
    message: string,
  ) {
    super(message);
  }
}

function orSendBack<T>(reading: Reading<T>): T {
  if (!reading.ok) throw new Rejected('mendable', reading.complaint);
  return reading.value;
}

export class StagedFiles {
  readonly entries: Map<string, Entry>;
  readonly seen: Map<string, FileVersion>;
  private readonly spellings = new SimilarNames();
  private readonly outputs: Set<string> | undefined;

  constructor(
    private readonly services: Services,
    private readonly request: StagingRequest,
  ) {
    this.entries = new Map(request.staged.entries.map((entry) => [entry.path, entry]));
    this.seen = new Map(request.seen.map((sighting) => [sighting.path, sighting]));
    this.outputs = request.outputs && new Set(request.outputs);
    for (const entry of request.staged.entries) if (entry.next) this.spellings.claim(entry.path);
  }

  async apply(action: FileAction): Promise<void> {
    const file = await this.open(action.path);
    if (action.kind === 'artifact' && file.next === null) {
      const restored = await this.undeleted(file);
      if (restored) return this.change(restored, action);
      this.claimName(file.path);
      const { content } = await this.unmasked(action, '');
      // A file that is moved away and then written anew keeps its encoding.
      const original = file.base === null ? undefined : await this.services.blobs.get(file.base);
      return this.write(file, orSendBack(newFile(file.path, content)), original, true);
    }
    if (file.next === null && this.isDone(action, file.path)) return;
    if (file.next === null)
      throw new Rejected('barred', 'There is no such file. To create one, write it whole.');
    if (action.kind === 'delete' && file.base === null && !this.entries.has(file.path))
      throw new Rejected('barred', 'It lies in the folder to read from, which is never written.');
    if (action.kind === 'delete') return this.set({ ...file, next: null });
    if (action.kind === 'rename') return this.rename(file, await this.open(action.to, file.path));
    return this.change({ ...file, next: file.next }, action);
  }

  async holdsText(path: string): Promise<boolean> {
    const { next } = await this.open(path);
    return next !== null && this.services.codec.decode(await this.services.blobs.get(next)) !== null;
  }

  /** Writing a text file that an earlier reply deleted replaces it whole, so the deletion is taken back first. */
  private async undeleted({ path, base }: Entry): Promise<(Entry & { next: string }) | undefined> {
    if (base === null || [...this.entries.values()].some(({ from }) => from === path)) return undefined;
    if (this.services.codec.decode(await this.services.blobs.get(base)) === null) return undefined;
    this.claimName(path);
    this.entries.delete(path);
    return { path, base, next: base, authors: [] };
  }

  /** Asked for a repair, a model often sends its whole reply again. */
  private isDone(action: FileAction, path: string): boolean {
    if (!this.entries.has(path)) return false;
    if (action.kind !== 'rename') return action.kind === 'delete';
    const target = checkPath(action.to);
    return target.ok && this.entries.get(target.path)?.from === path;
  }

  private async change(file: Entry & { next: string }, written: Written): Promise<void> {
    const bytes = await this.services.blobs.get(file.next);
    const text = this.services.codec.decode(bytes);
    if (text === null) throw new Rejected('mendable', 'It is a binary file, which text cannot change.');
    const action = await this.unmasked(written, text);
    const sighting = this.seen.get(file.path);
    const known =
      text === '' || (file.base === null && !file.from) || (sighting?.hash === file.next && sighting.whole);
    if (action.kind === 'artifact' && !known) {
      throw new Rejected(
        'unseen',
        'It would replace a file that you have not seen in full. Read it below, then edit it, or send it whole again.',
      );
    }
    const changed =
      action.kind === 'edit' ? applyEdits(text, action.blocks) : replaceWhole(text, action.content);
    return this.write(file, orSendBack(changed), bytes, known);
  }

  private async unmasked<Action extends Written>(action: Action, text: string): Promise<Action> {
    const { services, request, seen } = this;
    async function* shown(): AsyncIterable<string> {
      yield request.prompt;
      for (const { hash } of [...request.seen, ...seen.values()])
        yield services.codec.decode(await services.blobs.get(hash)) ?? '';
    }
    return orSendBack(await unmasked(action, text, new Masker(request.salt), shown));
  }

  /** The file as it stands for this seat: staged, or as it was shown, or as it is now. It may be `moving`'s new name. */
  private async open(written: string, moving?: string): Promise<Entry> {
    const checked = checkPath(written);
    if (!checked.ok) throw new Rejected('barred', `${checked.reason}.`);
    const { path } = checked;
    const { outputs } = this.request;
    if (outputs && !this.outputs?.has(path) && !outputs.some((output) => isAlike(output, path))) {
      throw new Rejected(
        'barred',
        outputs.length > 0
          ? `${path} is not yours. You may write only: ${outputs.join(', ')}.`
          : 'This task writes no files.',
      );
    }
    const staged = this.entries.get(path);
    if (staged) return staged;
    const read = await this.services.project.read(path);
    if (read.kind === 'refused' && read.alike) {
      // A rename may be just what makes a name plain.
      const isMadePlain = read.alike === moving && pathKey(moving) !== pathKey(path);
      return isMadePlain ? { path, base: null, next: null, authors: [] } : this.open(read.alike);
    }
    if (read.kind === 'refused') throw new Rejected('barred', read.reason);
    const found = read.kind === 'file' ? read : undefined;
    if (found?.fixed) throw new Rejected('barred', found.fixed);
    const next = this.seen.get(path)?.hash ?? (found ? await this.services.blobs.put(found.bytes) : null);
    return { path, base: found?.borrowed ? null : next, next, authors: [] };
  }

  private rename(source: Entry, target: Entry): void {
    if (target.next !== null) throw new Rejected('barred', `${target.path} already exists.`);
    this.claimName(target.path);
    const sighting = this.seen.get(source.path);
    if (sighting) this.seen.set(target.path, { ...sighting, path: target.path });
    this.set({ ...source, next: null, executable: undefined });
    this.set({
      ...target,
      next: source.next,
      from: source.base === null ? source.from : source.path,
      executable: source.executable,
      authors: source.authors,
    });
  }

  private async write(
    file: Entry,
    text: string,
    original: Uint8Array | undefined,
    whole: boolean,
  ): Promise<void> {
    const encoded = this.services.codec.encode(text, original);
    if (!encoded.ok) throw new Rejected('mendable', encoded.reason);
    if (encoded.bytes.length > MAX.fileBytes)
      throw new Rejected(
        'barred',
        `It would be larger than the limit of ${megabytes(MAX.fileBytes)} for a file.`,
      );
    const next = await this.services.blobs.put(encoded.bytes);
    this.seen.set(file.path, { path: file.path, hash: next, whole });
    if (next !== (this.entries.get(file.path) ?? { next: file.base }).next) this.set({ ...file, next });
  }

  private set(entry: Entry): void {
    // What it saw of the project's own file still counts, should it write that file anew.
    if (entry.next === null && this.seen.get(entry.path)?.hash !== entry.base) this.seen.delete(entry.path);
    this.entries.set(entry.path, { ...entry, authors: unique([...entry.authors, this.request.seat]) });
  }

  private claimName(path: string): void {
    const collision = this.spellings.claim(path);
    if (collision) throw new Rejected('barred', collision);
  }
}

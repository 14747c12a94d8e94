// Turns a seat's file actions into changeset entries. It reads the project and writes only blobs.
import type { Sighting } from '../engine/ports/skills.ts';
import type { World } from '../engine/ports/world.ts';
import { type Changeset, type Entry, seal } from '../protocol/changeset.ts';
import { checkPath, parentsOf, pathKey } from '../protocol/paths.ts';
import { unique } from '../protocol/words.ts';
import type { FileAction } from '../replies/actions.ts';
import { applyEdits, replaceWhole } from '../replies/edits.ts';

export interface StagingRequest {
  seat: string;
  actions: FileAction[];
  staged: Changeset;
  seen: Sighting[];
  /** The only paths that the seat may write. Absent: any. */
  outputs?: string[];
}

export interface Rejection {
  /** Which of the actions. */
  index: number;
  message: string;
  /** `unseen`: show it the file. `mendable`: it must try again. `barred`: it must do without. */
  kind: 'unseen' | 'mendable' | 'barred';
}

export interface StagingResult {
  staged: Changeset;
  /** The seat knows what it wrote. */
  sightings: Sighting[];
  rejections: Rejection[];
}

class Rejected extends Error {
  constructor(
    readonly kind: Rejection['kind'],
    message: string,
  ) {
    super(message);
  }
}

export async function stageActions(world: World, request: StagingRequest): Promise<StagingResult> {
  const table = new Table(world, request);
  const rejections: Rejection[] = [];
  for (const [index, action] of request.actions.entries()) {
    try {
      await table.apply(action);
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      rejections.push({
        index,
        kind: error.kind,
        message: `${action.kind.toUpperCase()} ${action.path}: ${error.message}`,
      });
    }
  }
  return { staged: seal(table.entries.values()), sightings: [...table.seen.values()], rejections };
}

class Table {
  readonly entries: Map<string, Entry>;
  readonly seen: Map<string, Sighting>;
  /** Each staged file and folder under its case-blind name. */
  private readonly spellings = new Map<string, string>();

  constructor(
    private readonly world: World,
    private readonly request: StagingRequest,
  ) {
    this.entries = new Map(request.staged.entries.map((entry) => [entry.path, entry]));
    this.seen = new Map(request.seen.map((sighting) => [sighting.path, sighting]));
    for (const entry of request.staged.entries) if (entry.next) this.claimName(entry.path);
  }

  async apply(action: FileAction): Promise<void> {
    const file = await this.open(action.path);
    if (action.kind === 'artifact' && file.next === null) {
      this.claimName(file.path);
      return this.write(file, action.content, undefined, true);
    }
    if (file.next === null) throw new Rejected('barred', 'There is no such file. ARTIFACT creates one.');
    if (action.kind === 'delete') return this.set({ ...file, next: null });
    if (action.kind === 'rename') return this.rename(file, await this.open(action.to));

    const bytes = await this.world.blobs.get(file.next);
    const text = this.world.codec.decode(bytes);
    if (text === null) throw new Rejected('mendable', 'It is a binary file, which text cannot change.');
    const sighting = this.seen.get(file.path);
    const known =
      text === '' || (file.base === null && !file.from) || (sighting?.hash === file.next && sighting.whole);
    if (action.kind === 'artifact' && !known) {
      throw new Rejected(
        'unseen',
        'It would replace a file that you have not seen in full. Read it below, then use EDIT, or send it whole again.',
      );
    }
    const changed =
      action.kind === 'edit' ? applyEdits(text, action.blocks) : replaceWhole(text, action.content);
    if (!changed.ok) throw new Rejected('mendable', changed.complaint);
    return this.write(file, changed.value, bytes, known);
  }

  /** The file as it stands for this seat: staged, or as it was shown, or as it is now. */
  private async open(written: string): Promise<Entry> {
    const checked = checkPath(written);
    if (!checked.ok) throw new Rejected('barred', `${checked.reason}.`);
    const { path } = checked;
    const { outputs } = this.request;
    if (outputs && !outputs.includes(path)) {
      throw new Rejected(
        'barred',
        outputs.length > 0
          ? `${path} is not yours. You may write only: ${outputs.join(', ')}.`
          : 'This task writes no files.',
      );
    }
    const staged = this.entries.get(path);
    if (staged) return staged;
    const read = await this.world.project.read(path);
    if (read.kind === 'refused') throw new Rejected('barred', read.reason);
    const base =
      this.seen.get(path)?.hash ?? (read.kind === 'file' ? await this.world.blobs.put(read.bytes) : null);
    return { path, base, next: base, authors: [] };
  }

  private rename(source: Entry, target: Entry): void {
    if (target.next !== null) throw new Rejected('barred', `${target.path} already exists.`);
    this.claimName(target.path);
    const sighting = this.seen.get(source.path);
    if (sighting) this.seen.set(target.path, { ...sighting, path: target.path });
    this.set({ ...source, next: null });
    this.set({
      ...target,
      next: source.next,
      from: source.base === null ? source.from : source.path,
      authors: source.authors,
    });
  }

  private async write(
    file: Entry,
    text: string,
    original: Uint8Array | undefined,
    whole: boolean,
  ): Promise<void> {
    const encoded = this.world.codec.encode(text, original);
    if (!encoded.ok) throw new Rejected('mendable', encoded.reason);
    const next = await this.world.blobs.put(encoded.bytes);
    this.seen.set(file.path, { path: file.path, hash: next, whole });
    if (next !== file.next) this.set({ ...file, next });
  }

  private set(entry: Entry): void {
    if (entry.next === null) this.seen.delete(entry.path);
    this.entries.set(entry.path, { ...entry, authors: unique([...entry.authors, this.request.seat]) });
  }

  private claimName(path: string): void {
    const names = [...parentsOf(path).map((folder) => `${folder}/`), path];
    const keyOf = (name: string): string => pathKey(name.replace(/\/$/, ''));
    for (const name of names) {
      const taken = this.spellings.get(keyOf(name)) ?? name;
      if (taken !== name)
        throw new Rejected('barred', `${name} collides with ${taken}, which is also being written.`);
    }
    for (const name of names) this.spellings.set(keyOf(name), name);
  }
}

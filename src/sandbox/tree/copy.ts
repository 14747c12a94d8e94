// A copy of the project as seats may see it, with unsaved text and the staged change. Commands write in it, so nothing
// there is trusted: no link is followed, and what each file should hold is kept outside.
import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, posix, sep } from 'node:path';
import type { Files } from '../../engine/ports/services.ts';
import { MAX } from '../../protocol/size-limits.ts';
import type { Masker } from '../../protocol/text/secrets.ts';
import type { Changeset, Entry } from '../../protocol/work/changeset.ts';
import { parentsOf } from '../../protocol/work/paths.ts';
import { attempt } from '../supply/host.ts';
import { inTurns } from './in-turns.ts';
import { linksIn } from './links.ts';
import { leaveOpenWords } from './open-words.ts';
import { Originals, type Wanted } from './originals.ts';
import { type Stamp, stampOf, statsOf } from './stamps.ts';

/** Each takes a search of the project. */
const MAX_WORDS = 30;

export interface Held {
  /** That of the file that it was given, or a link's target. */
  source: string;
  /** The copy's file as it stood once it held those bytes. */
  stamp: Stamp | 'spoilt' | 'left out';
}

export function blobSource(hash: string, mode: number): string {
  return `blob ${hash} ${isExecutable(mode)}`;
}

export function isExecutable(mode: number): boolean {
  return process.platform !== 'win32' && (mode & 0o100) !== 0;
}

export class ProjectCopy {
  readonly originals: Originals;
  /** The paths that the next sync must look at, beside those that have changed in the project. */
  private due: Set<string>;
  /** By the author, so that they are not taken for the person's new files when they come back. */
  private deleted = new Set<string>();
  /** The sources whose credentials the masker has learnt in this process. */
  private readonly learnt = new Set<string>();

  constructor(
    readonly folder: string,
    readonly files: Files,
    readonly masker: Masker,
    readonly held = new Map<string, Held>(),
  ) {
    this.originals = new Originals(files.project);
    this.due = new Set(held.keys());
  }

  /** Brings the copy to the project as it is now, with `staged` applied. Returns the files that the person had changed. */
  async sync(staged: Changeset, signal: AbortSignal): Promise<string[]> {
    const { originals, held } = this;
    const isFirst = held.size === 0;
    const known = new Set(this.masker.words);
    const entries = new Map(staged.entries.map((entry) => [entry.path, entry]));
    const changed = await originals.refresh(new Set(entries.keys()), signal);
    const due = new Set([...changed, ...this.due, ...entries.keys()]);
    this.due = new Set(entries.keys());

    const isPersons = (source = 'file '): boolean => /^(file|typed) /.test(source);
    const refreshed: string[] = [];
    const wanted = new Map<string, Wanted>();
    const links: string[] = [];
    const folders = new Set<string>();
    this.ensureFolder('', folders);
    await inTurns(due, signal, (path) => {
      const [entry, before] = [entries.get(path), held.get(path)?.source];
      const want = entry ? this.staged(entry) : originals.files.get(path);
      if (!isFirst && !entry && before !== want?.source && isPersons(before) && !this.deleted.has(path))
        refreshed.push(path);
      if (want) wanted.set(path, want);
      else if (before?.startsWith('link ')) links.push(path);
      else if (before) this.remove(path);
    });
    this.deleted = new Set(staged.entries.flatMap(({ path, next }) => (next ? [] : path)));
    await inTurns(wanted, signal, ([path, want]) => this.write(path, want, folders));
    for (const [path, target] of isFirst ? await linksIn(this.files.project, [...wanted.keys()]) : []) {
      held.set(path, { source: `link ${target}`, stamp: 'spoilt' });
      links.push(path);
    }
    for (const path of links) this.restoreLink(path, folders);
    const words = this.masker.words.filter((word) => !known.has(word));
    await leaveOpenWords(
      this.files,
      this.masker,
      words.sort((a, b) => a.length - b.length).slice(0, MAX_WORDS),
      [...originals.listed],
    );
    return refreshed;
  }

  /** Notes what a command has made of a path. The next sync puts it right, unless it has been staged by then. */
  record(path: string, held?: Held): void {
    if (held) this.held.set(path, held);
    else if (this.held.delete(path)) this.deleted.add(path);
    this.due.add(path);
  }

  /** Whether the project's file is still the one that the copy was given. */
  async isUnchanged(path: string): Promise<boolean> {
    return (await this.originals.sourceNow(path)) === this.held.get(path)?.source;
  }

  private staged({ path, next, from, executable }: Entry): Wanted | undefined {
    if (!next) return undefined;
    const { project, blobs } = this.files;
    const usual = statsOf(join(project.root, from ?? path))?.mode ?? 0o644;
    const mode = executable === undefined ? usual : executable ? usual | 0o111 : usual & ~0o111;
    return { source: blobSource(next, mode), mode, content: () => blobs.get(next) };
  }

  private async write(
    path: string,
    { source, content, mode = 0o644, stamp }: Wanted,
    folders: Set<string>,
  ): Promise<void> {
    const held = this.held.get(path);
    const isCurrent = held?.source === source && held.stamp !== 'spoilt';
    if (isCurrent && this.learnt.has(source)) return;
    const { project, codec, keyIn } = this.files;
    const [original, file] = [project.root + sep + path, this.folder + sep + path];
    const isHuge = stamp !== undefined && stamp[0] > MAX.fileBytes;
    const bytes = content ? await content() : isHuge ? undefined : attempt(() => readFileSync(original));
    // A file that holds a seat's key is withheld, and a command could print it in a form that no mask knows.
    const isLeftOut = !isHuge && (!bytes || (await keyIn(bytes)) !== undefined);
    if (bytes && !isLeftOut) this.masker.learn(codec.decode(bytes) ?? '');
    this.learnt.add(source);
    if (isCurrent) return;
    if (this.held.has(path) || !folders.has(`new ${posix.dirname(path)}`)) this.remove(path);
    this.held.set(path, { source, stamp: 'left out' });
    if (isLeftOut) return;
    this.ensureFolder(posix.dirname(path), folders);
    if (bytes) writeFileSync(file, bytes, { flag: 'wx', mode: mode | 0o600 });
    else copyFileSync(original, file, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    this.held.set(path, { source, stamp: stampOf(lstatSync(file)) });
  }

  private restoreLink(path: string, folders: Set<string>): void {
    const { source, stamp } = this.held.get(path) ?? {};
    if (!source || stamp !== 'spoilt') return;
    this.remove(path);
    this.ensureFolder(posix.dirname(path), folders);
    try {
      symlinkSync(source.slice('link '.length), join(this.folder, path));
      this.held.set(path, { source, stamp: stampOf(lstatSync(join(this.folder, path))) });
    } catch {
      // Windows lets few users make links.
    }
  }

  /** Unless a link or a file stands where one of its folders should be. */
  private remove(path: string): void {
    this.held.delete(path);
    if (parentsOf(path).every((parent) => statsOf(join(this.folder, parent))?.isDirectory()))
      rmSync(join(this.folder, path), { recursive: true, force: true });
  }

  /** `made` are those that were seen to in this pass, with "new" before those that it made. */
  private ensureFolder(folder: string, made: Set<string>): void {
    if (made.has(folder)) return;
    if (folder !== '' && folder !== '.') this.ensureFolder(posix.dirname(folder), made);
    const place = join(this.folder, folder);
    made.add(folder);
    if (statsOf(place)?.isDirectory()) return;
    rmSync(place, { force: true });
    mkdirSync(place);
    made.add(`new ${folder}`);
  }
}

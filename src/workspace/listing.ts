// The files that seats may see, found without holding up the event loop however large the project is.
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { RULE_FILES, type Rules } from './withheld.ts';

interface Walk {
  /** Sorted. */
  files: string[];
  /** The folders and the rule files that were read. */
  sources: string[];
  rules: string;
  began: number;
}

const STRETCH_MS = 8;
const ENTRIES_AT_ONCE = 256;
const FOLDERS_AHEAD = 8;
/** What reading a folder may take on average, and by how much all reads together may pass that. */
const QUICK_READ_MS = 0.25;
const PATIENCE_MS = 25;
/** A smaller project is simply walked again. */
const KEPT_FROM_FILES = 5000;
/** Bounds the harm where a file system keeps its times badly. */
const KEPT_MS = 5 * 60_000;
/** The coarsest clock that a file system has. */
const TICK_MS = 2000;

export class Listing {
  private last: Walk | undefined;
  private restsAt = 0;
  private patienceMs = 0;

  /** `isHidden` is asked of each folder that the rules would show. */
  constructor(
    private readonly root: string,
    private readonly isHidden: (folder: string) => boolean,
  ) {}

  async files(rules: Rules): Promise<readonly string[]> {
    if (this.last && (await this.stillHolds(this.last, rules))) return this.last.files;
    const walk: Walk = { files: [], sources: [], rules: rules.text, began: Date.now() };
    this.patienceMs = PATIENCE_MS;
    await this.visit(walk, '', await this.entriesOf(''), rules);
    this.last = walk.files.length >= KEPT_FROM_FILES ? walk : undefined;
    return walk.files;
  }

  /** Depth first, so that paths come out sorted and few folders are in memory at once. */
  private async visit(walk: Walk, prefix: string, entries: Dirent[], rules: Rules): Promise<void> {
    const names: string[] = [];
    walk.sources.push(prefix);
    for (const [index, entry] of entries.entries()) {
      if (index % ENTRIES_AT_ONCE === 0) await this.pace();
      if (RULE_FILES.includes(entry.name)) walk.sources.push(prefix + entry.name);
      // With its slash, a folder sorts where its files do.
      const name = entry.isDirectory() ? `${entry.name}/` : entry.isFile() && entry.name;
      if (name && !rules.withholds(prefix + name, entry.name)) names.push(name);
    }
    names.sort();
    const folders = names.filter((name) => name.endsWith('/')).map((name) => prefix + name);
    const ahead = folders.splice(0, FOLDERS_AHEAD).map((folder) => this.entriesOf(folder));
    for (const name of names) {
      const path = prefix + name;
      if (!name.endsWith('/')) {
        walk.files.push(path);
        continue;
      }
      ahead.push(...folders.splice(0, 1).map((folder) => this.entriesOf(folder)));
      const inside = (await ahead.shift()) ?? [];
      if (!this.isHidden(path)) await this.visit(walk, path, inside, await rules.enter(path, inside));
    }
  }

  /** Waiting for a quick disk takes half the time of asking it in the background. A slow one must not be waited for. */
  private async entriesOf(folder: string): Promise<Dirent[]> {
    const [path, options] = [this.root + sep + folder, { withFileTypes: true } as const];
    const began = performance.now();
    try {
      if (this.patienceMs < 0) return await readdir(path, options);
      const entries = readdirSync(path, options);
      this.patienceMs += QUICK_READ_MS - (performance.now() - began);
      return entries;
    } catch {
      return [];
    }
  }

  /** Adding, removing or renaming a file changes its folder's time. */
  private async stillHolds({ sources, rules, began }: Walk, now: Rules): Promise<boolean> {
    if (rules !== now.text || Math.abs(Date.now() - began) > KEPT_MS) return false;
    try {
      for (const source of sources) {
        if (performance.now() > this.restsAt) await this.pace();
        const { ctimeMs, mtimeMs } = statSync(this.root + sep + source);
        if (Math.max(ctimeMs, mtimeMs) > began - TICK_MS) return false;
      }
      return true;
    } catch {
      return false;
    }
  }

  private async pace(): Promise<void> {
    if (performance.now() <= this.restsAt) return;
    await nextTurn();
    this.restsAt = performance.now() + STRETCH_MS;
  }
}

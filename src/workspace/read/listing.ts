// The files that seats may see, found without holding up the event loop however large the project is.
import type { Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { atOnce } from '../at-once.ts';
import { RULE_FILES, type Rules } from './withheld.ts';

interface Walk {
  /** Sorted. */
  files: string[];
  /** The folders and the rule files that were read. */
  sources: string[];
  rules: string;
  /** The repositories inside, whose rules also come from outside their folders. */
  nested: { prefix: string; above: Rules; rules: string }[];
  began: number;
}

interface Folder {
  prefix: string;
  /** What the rules show. A folder's name ends in a slash, and so sorts where its files do. */
  names: string[];
  rules: Rules;
}

const ENTRIES_AT_ONCE = 256;
const FOLDERS_AHEAD = 8;
/** A smaller project is simply walked again. */
const KEPT_FROM_FILES = 5000;
/** Bounds the harm where a file system keeps its times badly. */
const KEPT_MS = 5 * 60_000;
/** The coarsest clock that a file system has. */
const TICK_MS = 2000;

export class Listing {
  private last: Walk | undefined;

  /** `isHidden` is asked of each folder that the rules would show. */
  constructor(
    private readonly root: string,
    private readonly isHidden: (folder: string) => boolean,
  ) {}

  async files(rules: Rules): Promise<readonly string[]> {
    if (this.last && (await this.stillHolds(this.last, rules))) return this.last.files;
    const walk: Walk = { files: [], sources: [], rules: rules.text, nested: [], began: Date.now() };
    await this.visit(walk, await this.open(walk, '', rules));
    this.last = walk.files.length >= KEPT_FROM_FILES ? walk : undefined;
    return walk.files;
  }

  /** Depth first, so that paths come out sorted and few folders are in memory at once. */
  private async visit(walk: Walk, { prefix, names, rules }: Folder): Promise<void> {
    const inner = names.filter(isFolder);
    const ahead: Promise<Folder>[] = [];
    let at = 0;
    for (const [index, name] of inner.entries()) {
      for (const next of inner.slice(index + ahead.length, index + FOLDERS_AHEAD))
        ahead.push(this.open(walk, prefix + next, rules));
      const place = names.indexOf(name, at);
      addFiles(walk.files, prefix, names.slice(at, place));
      at = place + 1;
      const folder = await ahead.shift();
      if (folder) await this.visit(walk, folder);
    }
    addFiles(walk.files, prefix, names.slice(at));
  }

  private async open(walk: Walk, prefix: string, above: Rules): Promise<Folder> {
    const entries =
      prefix !== '' && this.isHidden(prefix)
        ? []
        : await readdir(this.root + sep + prefix, { withFileTypes: true }).catch(() => []);
    const rules = prefix === '' ? above : await above.enter(prefix, entries);
    const names: string[] = [];
    walk.sources.push(prefix, ...entries.filter(holdsRules).map(({ name }) => prefix + name));
    if (prefix !== '' && entries.some(({ name }) => name === '.git'))
      walk.nested.push({ prefix, above, rules: rules.text });
    for (let at = 0; at < entries.length; at += ENTRIES_AT_ONCE) {
      if (at > 0) await nextTurn();
      addShown(names, prefix, entries.slice(at, at + ENTRIES_AT_ONCE), rules);
    }
    return { prefix, names: names.sort(), rules };
  }

  /** Adding, removing or renaming a file changes its folder's time. */
  private async stillHolds({ sources, rules, nested, began }: Walk, now: Rules): Promise<boolean> {
    if (rules !== now.text || Math.abs(Date.now() - began) > KEPT_MS) return false;
    try {
      const changed = await atOnce(sources, async (source) => {
        const { ctimeMs, mtimeMs } = await stat(this.root + sep + source);
        return Math.max(ctimeMs, mtimeMs) > began - TICK_MS;
      });
      if (changed.includes(true)) return false;
      for (const { prefix, above, rules } of nested)
        if ((await above.enter(prefix)).text !== rules) return false;
      return true;
    } catch {
      return false;
    }
  }
}

const isFolder = (name: string): boolean => name.endsWith('/');
const holdsRules = ({ name }: Dirent): boolean => RULE_FILES.includes(name);

// The loops over every file stand apart, because V8 takes long to compile one inside an async function.
function addShown(names: string[], prefix: string, entries: Dirent[], rules: Rules): void {
  for (const entry of entries) {
    const name = entry.isFile() ? entry.name : entry.isDirectory() && `${entry.name}/`;
    if (name && !rules.withholds(prefix + name, entry.name)) names.push(name);
  }
}

function addFiles(files: string[], prefix: string, names: string[]): void {
  for (const name of names) files.push(prefix + name);
}

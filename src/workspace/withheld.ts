// Which files are kept from seats: what the project ignores, and what usually holds secrets.
import { existsSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { normalPath, parentsOf } from '../protocol/paths.ts';
import { systemCode } from '../protocol/problem.ts';
import { codec } from './codec.ts';
import { readIfThere } from './looks.ts';
import { Patterns } from './patterns.ts';

const ALWAYS = new Patterns(
  `.git node_modules/ .gang8-*.tmp
  .env .env[-_.~]* \\#.env*# *.env .envrc .dev.vars !.env[-_.]example !.env[-_.]sample !.env[-_.]template
  !example.env !sample.env
  *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx id_rsa* id_dsa* id_ecdsa* id_ed25519* !id_*.pub
  .netrc _netrc .pgpass .pypirc .git-credentials .htpasswd credentials.json *.tfstate *.tfstate.backup
  .ssh/ .aws/ .gnupg/ .kube/`.replace(/\s+/g, '\n'),
);
const OURS = '.gang8ignore';
const GITS = '.gitignore';
export const RULE_FILES = [OURS, GITS];

/** `locate` turns a project path into the path that the patterns speak of. */
interface Layer {
  patterns: Patterns;
  locate(path: string): string;
}

/** The ignore rules in force in one folder: its own, and those of the folders above it. */
export class Rules {
  private readonly all: Patterns[];

  private constructor(
    private readonly root: string,
    /** The files that the person has allowed by name, with `!path` in the root's .gang8ignore. */
    readonly allowed: ReadonlySet<string>,
    /** Nearest first. Git's rules are kept apart, so that none of them can lift one of ours. */
    private readonly ours: Layer[],
    private readonly gits: Layer[],
    /** Whether a path here can be withheld for the sake of its folder, whatever its own name. */
    private readonly isSwept: boolean,
  ) {
    this.all = [ALWAYS, ...[...ours, ...gits].map(({ patterns }) => patterns)];
  }

  static async atRoot(root: string): Promise<Rules> {
    const named = (await textOf(join(root, OURS))).match(/^![^*?\r\n]+$/gm) ?? [];
    const allowed = new Set(named.map((line) => normalPath(line.replace(/^!\/?/, ''))));
    const gits = await repositoryLayers(root);
    const isSwept = gits.some(({ patterns: { isSweeping, names, folders }, locate }) => {
      const above = locate('./').split('/');
      return isSweeping || above.some((name) => name !== '' && (names.test(name) || folders.test(name)));
    });
    return new Rules(root, allowed, [], gits, isSwept).enter('');
  }

  /** Differs whenever the rules do. */
  get text(): string {
    return JSON.stringify(this.all.map(({ text }) => text));
  }

  /** `prefix` is a folder's path with a final slash. Its `entries`, if known, save looking for rules. */
  async enter(prefix: string, entries?: { name: string }[]): Promise<Rules> {
    const isSwept = this.isSwept || (prefix !== '' && this.sweeps(prefix));
    const mayHave = (file: string): boolean => entries?.some(({ name }) => name === file) ?? true;
    if (isSwept === this.isSwept && !mayHave(OURS) && !mayHave(GITS)) return this;
    const own = async (name: string): Promise<Layer[]> =>
      mayHave(name) ? layersIn(join(this.root, prefix, name), (path) => path.slice(prefix.length)) : [];
    const [ours, gits] = [await own(OURS), await own(GITS)];
    return new Rules(
      this.root,
      this.allowed,
      [...ours, ...this.ours],
      [...gits, ...this.gits],
      isSwept || [...ours, ...gits].some(({ patterns }) => patterns.isSweeping),
    );
  }

  /** Of an entry of this folder. A folder's path ends in a slash. */
  withholds(path: string, name = posix.basename(path)): boolean {
    if (!this.isSwept && !this.all.some(({ names }) => names.test(name))) return false;
    return ALWAYS.exact.ignores(path) || (verdictOf(this.ours, path) ?? verdictOf(this.gits, path) ?? false);
  }

  /** A folder that one layer ignores, and a nearer one lifts, still counts against its files in the first. */
  private sweeps(folder: string): boolean {
    const name = posix.basename(folder);
    return [...this.ours, ...this.gits].some(
      ({ patterns: { folders, names, exact }, locate }) =>
        folders.test(name) || (names.test(name) && exact.ignores(locate(folder))),
    );
  }
}

export async function isWithheld(root: string, path: string): Promise<boolean> {
  let rules = await Rules.atRoot(root);
  if (rules.allowed.has(path)) return false;
  for (const folder of parentsOf(path)) {
    if (rules.withholds(`${folder}/`)) return true;
    rules = await rules.enter(`${folder}/`);
  }
  return rules.withholds(path);
}

/** The nearest rule that speaks of the path decides. */
function verdictOf(layers: Layer[], path: string): boolean | undefined {
  for (const { patterns, locate } of layers) {
    const { ignored, unignored } = patterns.exact.test(locate(path));
    if (ignored || unignored) return ignored;
  }
  return undefined;
}

/** The rules of the repository that the project lies in. One that ignores the project itself has no say in it. */
async function repositoryLayers(root: string): Promise<Layer[]> {
  const folders = [root];
  for (let top = root; !existsSync(join(top, '.git')); top = dirname(top)) {
    if (top === dirname(top)) return [];
    folders.push(dirname(top));
  }
  const seenFrom = (folder: string) => (path: string) =>
    join(relative(folder, root), path).replaceAll('\\', '/');
  const top = folders.at(-1) ?? root;
  const layers = await Promise.all([
    ...folders.slice(1).map((folder) => layersIn(join(folder, GITS), seenFrom(folder))),
    layersIn(join(top, '.git', 'info', 'exclude'), seenFrom(top)),
  ]);
  return top !== root && verdictOf(layers.flat(), './') ? [] : layers.flat();
}

async function layersIn(file: string, locate: Layer['locate']): Promise<Layer[]> {
  const text = await textOf(file);
  return text === '' ? [] : [{ patterns: new Patterns(text), locate }];
}

/** Rules that are there and cannot be read withhold everything that they might have. */
async function textOf(file: string): Promise<string> {
  try {
    const bytes = await readIfThere(file);
    return bytes ? (codec.decode(bytes) ?? '*') : '';
  } catch (error) {
    return ['ENOTDIR', 'EISDIR'].includes(systemCode(error) ?? '') ? '' : '*';
  }
}

// Which files are kept from seats: what the project ignores, and what usually holds secrets.
import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { normalPath, parentsOf } from '../protocol/paths.ts';
import { systemCode } from '../protocol/problem.ts';
import { codec } from './codec.ts';
import { readIfThere } from './writer.ts';

const patternsOf = (text: string): Ignore => ignore({ allowRelativePaths: true }).add(text);

const ALWAYS = patternsOf(
  `.git node_modules/ .gang8-*.tmp
  .env .env[-_.~]* \\#.env*# *.env .envrc .dev.vars !.env[-_.]example !.env[-_.]sample !.env[-_.]template
  !example.env !sample.env
  *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx id_rsa* id_dsa* id_ecdsa* id_ed25519* !id_*.pub
  .netrc _netrc .pgpass .pypirc .git-credentials .htpasswd credentials.json *.tfstate *.tfstate.backup
  .ssh/ .aws/ .gnupg/ .kube/`.replace(/\s+/g, '\n'),
);
const OURS = '.gang8ignore';
const GITS = '.gitignore';

/** `locate` turns a project path into the path that the patterns speak of. */
interface Layer {
  patterns: Ignore;
  locate(path: string): string;
}

/** The ignore rules in force in one folder: its own, and those of the folders above it. */
export class Rules {
  private constructor(
    private readonly root: string,
    /** The files that the person has allowed by name, with `!path` in the root's .gang8ignore. */
    readonly allowed: ReadonlySet<string>,
    /** Nearest first. Git's rules are kept apart, so that none of them can lift one of ours. */
    private readonly ours: Layer[],
    private readonly gits: Layer[],
  ) {}

  static async atRoot(root: string): Promise<Rules> {
    const named = (await textOf(join(root, OURS))).match(/^![^*?\r\n]+$/gm) ?? [];
    const allowed = new Set(named.map((line) => normalPath(line.replace(/^!\/?/, ''))));
    return new Rules(root, allowed, [], await repositoryLayers(root)).enter('');
  }

  /** `prefix` is a folder's path with a final slash. `names`, its entries if known, saves looking for rules. */
  async enter(prefix: string, names?: string[]): Promise<Rules> {
    const own = async (name: string): Promise<Layer[]> =>
      names?.includes(name) === false
        ? []
        : layersIn(join(this.root, prefix, name), (path) => path.slice(prefix.length));
    return new Rules(
      this.root,
      this.allowed,
      [...(await own(OURS)), ...this.ours],
      [...(await own(GITS)), ...this.gits],
    );
  }

  /** A folder's path ends in a slash. */
  withholds(path: string): boolean {
    return ALWAYS.ignores(path) || (verdictOf(this.ours, path) ?? verdictOf(this.gits, path) ?? false);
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
    const { ignored, unignored } = patterns.test(locate(path));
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
  return text === '' ? [] : [{ patterns: patternsOf(text), locate }];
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

// Which files are kept from seats: what the project ignores, and what usually holds secrets.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { parentsOf } from '../protocol/paths.ts';

const ALWAYS = ignore().add([
  '.git',
  'node_modules/',
  '.env',
  '.env.*',
  '!.env.example',
  '!.env.sample',
  '*.pem',
  '*.key',
  '*.p12',
  '*.pfx',
  'id_rsa',
  'id_ecdsa',
  'id_ed25519',
  '.netrc',
  '.ssh/',
  '.aws/',
]);
const IGNORE_FILES = ['.gitignore', '.gang8ignore'];

/** The ignore rules in force in one folder: its own, and those of the folders above it. */
export class Rules {
  private constructor(
    private readonly root: string,
    private readonly layers: { prefix: string; patterns: Ignore }[],
  ) {}

  static atRoot(root: string): Promise<Rules> {
    return new Rules(root, []).enter('');
  }

  /** `prefix` is a folder's path with a final slash. `names`, its entries if known, saves looking for rules. */
  async enter(prefix: string, names?: string[]): Promise<Rules> {
    const present = IGNORE_FILES.filter((name) => names?.includes(name) ?? true);
    const texts = await Promise.all(
      present.map((name) => readFile(join(this.root, prefix, name), 'utf8').catch(() => '')),
    );
    if (texts.every((text) => text === '')) return this;
    const patterns = ignore({ allowRelativePaths: true }).add(texts.join('\n'));
    return new Rules(this.root, [{ prefix, patterns }, ...this.layers]);
  }

  /** A folder's path ends in a slash. The nearest rule that speaks of it decides. */
  withholds(path: string): boolean {
    if (ignore.isPathValid(path) ? ALWAYS.ignores(path) : true) return true;
    for (const { prefix, patterns } of this.layers) {
      const { ignored, unignored } = patterns.test(path.slice(prefix.length));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

export async function isWithheld(root: string, path: string): Promise<boolean> {
  let rules = await Rules.atRoot(root);
  for (const folder of parentsOf(path)) {
    if (rules.withholds(`${folder}/`)) return true;
    rules = await rules.enter(`${folder}/`);
  }
  return rules.withholds(path);
}

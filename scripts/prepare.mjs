// npm runs this before it packs the CLI, and when it installs it from git.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeLicences } from './lib/licences.mjs';
import { build, ensureInstalled } from './lib/project.mjs';
import { ROOT, WINDOWS } from './lib/shell.mjs';

const { env } = process;
const isClone = basename(ROOT).startsWith('git-clone');

// npm prepares a clone twice: while it installs the clone's own packages, and then to pack it.
if (isClone && env._PACOTE_NO_PREPARE_ && realpathSync(env.INIT_CWD ?? '.') === realpathSync(ROOT))
  process.exit(0);
// `npm pack` installs nothing first, and neither does a global install from git.
if (!existsSync(join(ROOT, 'node_modules', 'esbuild'))) ensureInstalled();
build();
writeLicences();

// With --global, npm's first pass links the clone into place, and it would unpack through that link and delete both.
const place = join(env.npm_config_global_prefix ?? '', WINDOWS ? '' : 'lib', 'node_modules', 'gang-of-8');
if (isClone && existsSync(place) && realpathSync(place) === realpathSync(ROOT)) {
  unlinkSync(place);
  mkdirSync(place);
}

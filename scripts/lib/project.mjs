// Brings a fresh clone to where it can run: packages, bundles and a sample to work on.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, onPath, ROOT, setUp, TOOLS } from './shell.mjs';

export const CLI = join(ROOT, 'dist', 'cli.js');

/** @type {() => void} */
export function ensureInstalled() {
  const stamp = join(ROOT, 'node_modules', '.lockfile-hash');
  const wanted = createHash('sha256')
    .update(readFileSync(join(ROOT, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  // An npm that runs this script hands its own flags down.
  const args = [
    'ci',
    '--global=false',
    '--dry-run=false',
    '--prefix',
    ROOT,
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ];
  if (!setUp('Installing packages', onPath('npm') ?? 'npm', args))
    fail('The packages could not be installed; see above.');
  writeFileSync(stamp, wanted);
}

/** @type {() => void} */
export function ensureBuilt() {
  ensureInstalled();
  const built = existsSync(CLI) ? statSync(CLI).mtimeMs : 0;
  const sources = ['src', 'webview', 'media'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)),
  );
  const fresh = [...sources, 'package.json', 'scripts/build.mjs'].every(
    (source) => statSync(join(ROOT, source)).mtimeMs <= built,
  );
  if (!fresh) build();
}

/** @type {() => void} */
export function build() {
  if (!setUp('Building', process.execPath, ['scripts/build.mjs'])) fail('The build failed; see above.');
}

/**
 * The copy is kept, and whatever was done in it; delete it to start again.
 * @type {() => string}
 */
export function ensureSample() {
  const copy = join(TOOLS, 'sample');
  if (!existsSync(copy)) cpSync(join(ROOT, 'scripts', 'sample'), copy, { recursive: true });
  return copy;
}

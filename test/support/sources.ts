import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './tools.ts';

const FOLDERS = ['src', 'webview', 'media', 'scripts'];
const FILES = ['package.json', 'package-lock.json', 'tsconfig.json', '.npmignore', '.npmrc', '.gitignore'];

/** What a clone needs in order to build. A build empties dist/, which other tests are running. */
export function copySources(to: string) {
  for (const name of [...FOLDERS, ...FILES]) cpSync(join(ROOT, name), join(to, name), { recursive: true });
}

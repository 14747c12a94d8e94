// The real programs that `npm test` found or installed.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const VSIX = join(ROOT, 'test-results', 'gang-of-8.vsix');

const found = join(ROOT, '.tools', 'found.json');
export const tools = existsSync(found) ? JSON.parse(readFileSync(found, 'utf8')) : {};

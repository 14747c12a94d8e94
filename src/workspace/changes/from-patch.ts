// The changes of a patch that the person hands over, and the project's files as they are with it applied.
import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Project } from '../../engine/ports/project.ts';
import {
  type FilePatch,
  field,
  hunksOf,
  isAddition,
  isBinary,
  isCutOff,
  patched,
  renamed,
  says,
  sideNames,
} from '../../protocol/diff/patch.ts';
import { gitBlobId } from '../../protocol/hash.ts';
import { codec, decodeLines } from '../codec.ts';
import type { Git } from '../git/git.ts';
import type { Repositories } from '../git/repositories.ts';
import { type Found, pointersOf, type Side, sectionsOf, type Versions } from './change.ts';
import { isDeletion, Places } from './patch-places.ts';

const IN_SUBMODULE = 'A submodule, whose files the patch does not hold, so they were not read';
/** With `diff.submodule` set, this is all that git may say of one. */
const SUBMODULE_LINE = /^Submodule (.+?) (?:contains \w+ content|[\da-f]+\.{2,3}[\da-f]+\b.*)$/gm;

/** `unpatched` are the project's files that the patch does not fit. */
export async function changesFromPatch(
  patch: Buffer,
  repositories: Repositories,
  open: (folder: string) => Project,
): Promise<Found & { versions: Versions; unpatched: string[] }> {
  const { git } = repositories;
  const project = open(git.folder);
  const places = new Places(repositories, open);
  const sections = sectionsOf(patch);
  const base = await places.baseOf(sections.map(({ file }) => file));
  const found: Found = { changes: [], withheld: [], unread: [] };
  const versions: Versions = new Map();
  /** For each path, the blob that its latest change began with. */
  const began = new Map<string, string | undefined>();
  const unpatched = new Set<string>();
  const working = async (path: string): Promise<Side> => {
    const read = await project.read(path);
    return read.kind === 'file' ? read.bytes : read.kind === 'missing' ? null : undefined;
  };

  for (const { bytes, file: given } of sections) {
    const path = places.pathOf(nameOf(given, base), base);
    const from = given.from && places.pathOf(given.from, base);
    if (await places.withholds(given)) {
      found.withheld.push(path);
      continue;
    }
    const own = await working(path);
    const now = versions.has(path) ? versions.get(path) : own;
    const text = isUtf8(bytes) ? given.text : decodeLines(bytes, own ? [own] : []);
    const file = renamed({ ...given, text }, path, from);
    if (pointersOf(file)) {
      found.changes.push({ file, before: async () => undefined, after: async () => undefined });
      found.unread.push({
        path,
        why: IN_SUBMODULE,
      });
      continue;
    }
    if (isCutOff(file))
      found.unread.push({ path, why: 'The patch ends in the middle of a hunk, so the rest was not read' });
    const after = await afterOf(
      git,
      file,
      now ?? (from ? (versions.get(from) ?? (await working(from))) : now),
    );
    found.changes.push({ file, before: () => beforeOf(git, file, after), after: async () => after });

    // `git log -p` goes backwards, and then the first version is the one that stands.
    const [oldId, newId] = idsOf(file);
    const isEarlier = newId !== undefined && began.get(path) === newId;
    began.set(path, oldId);
    if (isEarlier || own === undefined) continue;
    if (from && says(file, 'rename from ')) versions.set(from, null);
    if (after !== undefined) versions.set(path, after);
    if (after === undefined && own && !isBinary(file)) unpatched.add(path);
    else unpatched.delete(path);
  }
  for (const [, name = ''] of String(patch).matchAll(SUBMODULE_LINE))
    if (!sections.some(({ file }) => file.path.startsWith(`${name}/`)))
      found.unread.push({ path: places.pathOf(name, base), why: IN_SUBMODULE });
  return { ...found, versions, unpatched: [...unpatched] };
}

/**
 * `diff -u old/a.js src/a.js` looks like two prefixes, and means the file that is there. So does a path
 * whose first slash `git diff --no-index` took for its prefix's.
 */
function nameOf(file: FilePatch, base: string): string {
  const named = says(file, 'diff --')
    ? [`/${file.path}`].filter((name) => name.startsWith(base))
    : sideNames(file).reverse();
  return [file.path, ...named].find((name) => name && existsSync(resolve(base, name))) ?? file.path;
}

/** The working file may be from before the patch, from after it, or from another time. */
async function afterOf(git: Git, file: FilePatch, now: Side): Promise<Side> {
  if (isDeletion(file)) return null;
  const [oldId, newId] = idsOf(file);
  if (now && newId && gitBlobId(now).startsWith(newId)) return now;
  const stored = newId ? await git.blob(newId) : undefined;
  if (stored && (isBinary(file) || applied(file, stored, 'back'))) return stored;
  if (isBinary(file)) return undefined;
  if (isAddition(file)) return applied(file, Buffer.alloc(0), 'forth');

  const [back, forth] = [applied(file, now, 'back'), applied(file, now, 'forth')];
  // Lines added at a file's end fit there again, and lines taken from it can always be put back.
  const adds = hunksOf(file).reduce((sum, { oldLines, newLines }) => sum + newLines - oldLines, 0) >= 0;
  if (back && (adds || !forth)) return now;
  return forth ?? applied(file, oldId ? await git.blob(oldId) : undefined, 'forth');
}

async function beforeOf(git: Git, file: FilePatch, after: Side): Promise<Side> {
  if (isAddition(file)) return null;
  const [oldId] = idsOf(file);
  if (isBinary(file)) return oldId ? git.blob(oldId) : undefined;
  return applied(file, after === null ? Buffer.alloc(0) : after, 'back');
}

function applied(file: FilePatch, bytes: Side, way: 'forth' | 'back'): Buffer | undefined {
  const text = bytes && codec.decode(bytes);
  const result = typeof text === 'string' ? patched(file, text, way) : undefined;
  return result === undefined ? undefined : Buffer.from(result);
}

/** The blobs that git names for the two sides. */
function idsOf(file: FilePatch): (string | undefined)[] {
  const ids = /^([\da-f]{7,})\.\.([\da-f]{7,})/.exec(field(file, 'index ') ?? '')?.slice(1) ?? [];
  return ids.map((id) => (/^0+$/.test(id) ? undefined : id));
}

// Maps a project path to a place on disk, and refuses any that is not plainly a file inside the root.
import type { Stats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { checkPath, parentsOf } from '../protocol/paths.ts';
import { systemCode } from '../protocol/problem.ts';

/** `stats` is absent when no file is there yet. */
export type Place = { ok: true; path: string; file: string; stats?: Stats } | { ok: false; reason: string };

/** `root` is a real path. Links are never followed: one could lead outside, or give a withheld file another name. */
export async function confine(root: string, written: string): Promise<Place> {
  const checked = checkPath(written);
  if (!checked.ok) return { ok: false, reason: `${checked.reason}.` };
  const { path } = checked;
  const file = join(root, path);

  let stats: Stats | undefined;
  for (const part of [...parentsOf(path), path]) {
    try {
      stats = await lstat(join(root, part));
    } catch (error) {
      const code = systemCode(error);
      return code === 'ENOENT'
        ? { ok: true, path, file }
        : { ok: false, reason: `${path} cannot be reached (${code}).` };
    }
    if (stats.isSymbolicLink())
      return { ok: false, reason: `${part} is a symbolic link, and links are not followed.` };
    if (part !== path && !stats.isDirectory())
      return { ok: false, reason: `${part} is a file, so nothing can be inside it.` };
  }
  if (stats?.isFile()) return { ok: true, path, file, stats };
  return { ok: false, reason: `${path} is ${stats?.isDirectory() ? 'a folder' : 'not a regular file'}.` };
}

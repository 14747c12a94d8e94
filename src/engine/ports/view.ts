// The project as it would be with the staged files in place.

import type { Changeset } from '../../protocol/changeset.ts';
import { normalPath } from '../../protocol/paths.ts';
import type { FileRead } from './project.ts';
import type { Files } from './world.ts';

export interface View extends Pick<Files, 'blobs' | 'codec'> {
  /** The files inside a folder, at any depth. The empty path is the root. */
  list(folder: string): Promise<string[]>;
  read(path: string): Promise<FileRead>;
}

export function viewOf({ project, blobs, codec }: Files, staged: Changeset): View {
  const overlay = new Map(staged.entries.map(({ path, next }) => [path, next]));
  return {
    blobs,
    codec,

    async list(folder) {
      const prefix = folderPrefix(folder);
      const all = new Set([...(await project.list()), ...overlay.keys()]);
      return [...all].filter((path) => overlay.get(path) !== null && `${path}/`.startsWith(prefix)).sort();
    },

    async read(path) {
      const next = overlay.get(normalPath(path));
      if (next === undefined) return project.read(path);
      return next === null ? { kind: 'missing' } : { kind: 'file', bytes: await blobs.get(next) };
    },
  };
}

export function folderPrefix(folder: string): string {
  return /^[./]?\/?$/.test(folder.trim()) ? '' : `${normalPath(folder)}/`;
}

/** Empty for a file that is missing, withheld or binary. */
export async function textIn(view: View, path: string): Promise<string> {
  const read = await view.read(path);
  return (read.kind === 'file' && view.codec.decode(read.bytes)) || '';
}

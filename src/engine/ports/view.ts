// The project as it would be with the staged files in place.
import type { Changeset } from '../../protocol/work/changeset.ts';
import { normalPath } from '../../protocol/work/paths.ts';
import { hasFile, inside, withPaths } from '../../protocol/work/sorted-paths.ts';
import type { FileRead, Project } from './project.ts';
import type { Files } from './services.ts';

export interface View
  extends Pick<Files, 'blobs' | 'codec'>,
    Pick<Project, 'sift' | 'matcher' | 'withholds'> {
  /** The files inside a folder, at any depth, sorted. The empty path is the root. */
  list(folder: string): Promise<readonly string[]>;
  read(path: string): Promise<FileRead>;
}

export function viewOf({ project, blobs, codec }: Files, staged: Changeset): View {
  const overlay = new Map(staged.entries.map(({ path, next }) => [path, next]));
  return {
    blobs,
    codec,
    matcher: project.matcher,
    withholds: (path) => project.withholds(path),

    async list(folder) {
      const prefix = folderPrefix(folder);
      const staged = [...overlay.keys()];
      const written = staged.filter((path) => overlay.get(path) !== null);
      const all = withPaths(await project.list(), written, staged);
      const file = prefix.slice(0, -1);
      return hasFile(all, file) ? [file, ...inside(all, prefix)] : inside(all, prefix);
    },

    async sift(paths, texts) {
      const found = new Set(await project.sift(paths, texts));
      return paths.filter((path) => found.has(path) || overlay.has(path));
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

/** The file or folder that a seat means by a path, which may differ from it in characters that look alike. */
export async function meantBy(view: View, path: string): Promise<string> {
  const read = await view.read(path);
  return (read.kind === 'refused' && read.alike) || path;
}

/** Empty for a file that is missing, withheld or binary. */
export async function textIn(view: View, path: string): Promise<string> {
  const read = await view.read(path);
  return (read.kind === 'file' && view.codec.decode(read.bytes)) || '';
}

// A map of the project that fits a prompt: folders are opened from the top until the space is used.
import { SOURCE_FOLDER } from '../protocol/paths.ts';
import { count } from '../protocol/words.ts';

const MAX_CHARS = 8000;

interface Folder {
  path: string;
  files: string[];
}

export function projectMap(files: readonly string[]): string {
  if (files.length === 0) return 'The project has no files yet.';
  const lines = new Set<string>();
  const queue: Folder[] = [{ path: '', files: [...files] }];
  let room = MAX_CHARS;
  let hidden = 0;

  for (const folder of queue) {
    const { loose, folders } = open(folder);
    const entries = [...folders.map(summary), ...loose];
    const needed = entries.reduce((sum, line) => sum + line.length + 1, 0);
    if (needed > room && folder.path !== '') continue;
    lines.delete(summary(folder));
    for (const line of entries) {
      room -= line.length + 1;
      if (room >= 0) lines.add(line);
      else hidden++;
    }
    if (hidden === 0) queue.push(...folders);
  }
  const closed = hidden > 0 || lines.size < files.length || [...lines].some((line) => line.endsWith(')'));
  const note = `${count(files.length, 'file')} in all${closed ? '; list_dir shows what is not listed here' : ''}.`;
  const twins = files.some((file) => file.startsWith(SOURCE_FOLDER))
    ? [
        `${SOURCE_FOLDER} holds, read-only, those files of the folder to read from whose names the project also uses.`,
      ]
    : [];
  return [
    ...[...lines].sort(),
    ...(hidden > 0 ? [`(${hidden} more at the top level)`] : []),
    note,
    ...twins,
  ].join('\n');
}

function summary({ path, files }: Folder): string {
  return `${path} (${count(files.length, 'file')})`;
}

function open(folder: Folder): { loose: string[]; folders: Folder[] } {
  const loose: string[] = [];
  const folders = new Map<string, Folder>();
  for (const file of folder.files) {
    const path = file.slice(0, file.indexOf('/', folder.path.length) + 1);
    if (path === '') loose.push(file);
    else if (folders.has(path)) folders.get(path)?.files.push(file);
    else folders.set(path, { path, files: [file] });
  }
  return { loose, folders: [...folders.values()] };
}

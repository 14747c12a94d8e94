// A map of the project that fits a prompt: folders are opened from the top until the space is used.
import { count } from '../protocol/text/words.ts';
import { SOURCE_FOLDER } from '../protocol/work/paths.ts';
import { endOf, inside } from '../protocol/work/sorted-paths.ts';

/** Reckoned with every path in full. */
const MAX_CHARS = 8000;
const CROWD = 8;

interface Folder {
  path: string;
  /** Where its files lie in the project's list. */
  start: number;
  end: number;
}

/** `files` is sorted. */
export function projectMap(files: readonly string[]): string {
  if (files.length === 0) return 'The project has no files yet.';
  const lines = new Set<string>();
  const queue: Folder[] = [{ path: '', start: 0, end: files.length }];
  const crowded = new Map<string, string[]>();
  let room = MAX_CHARS;
  let hidden = 0;

  for (const folder of queue) {
    const { loose, folders } = open(files, folder);
    if (folder.path !== '' && loose.length + folders.length > room) continue;
    const entries = [...folders.map(summary), ...loose];
    const needed = entries.reduce((sum, line) => sum + line.length + 1, 0);
    if (needed > room && folder.path !== '') continue;
    if (folder.path !== '' && loose.length >= CROWD) crowded.set(folder.path, loose);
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
  const twins =
    inside(files, SOURCE_FOLDER).length > 0
      ? [
          `${SOURCE_FOLDER} holds, read-only, those files of the folder to read from whose names the project also uses.`,
        ]
      : [];
  return [
    ...grouped([...lines], crowded),
    ...(hidden > 0 ? [`(${hidden} more at the top level)`] : []),
    note,
    ...twins,
  ].join('\n');
}

function summary({ path, start, end }: Folder): string {
  return `${path} (${count(end - start, 'file')})`;
}

/** Skips over each inner folder, so that the cost follows the map and not the project. */
function open(files: readonly string[], folder: Folder): { loose: string[]; folders: Folder[] } {
  const loose: string[] = [];
  const folders: Folder[] = [];
  for (let start = folder.start; start < folder.end; ) {
    const file = files[start] ?? '';
    const path = file.slice(0, file.indexOf('/', folder.path.length) + 1);
    const end = path === '' ? start + 1 : endOf(files, path);
    if (path === '') loose.push(file);
    else folders.push({ path, start, end });
    start = end;
  }
  return { loose, folders };
}

/** A folder's path, repeated before each of its many files, would be most of the map. */
function grouped(lines: string[], crowded: Map<string, string[]>): string[] {
  const listed = new Set([...crowded.values()].flat());
  const groups = [...crowded].map(([path, files]) =>
    [`${path} holds:`, ...files.map((file) => ` ${file.slice(path.length)}`)].join('\n'),
  );
  return [...lines.filter((line) => !listed.has(line)), ...groups].sort();
}

// The recent commits that change both source and tests, as tasks.
import { roleOf } from '../../policy/tests/test-files.ts';
import type { Omission } from '../../protocol/eval/records.ts';
import { isProse } from '../../workflow/checks/blame.ts';
import { isSplit } from './hidden-tests.ts';
import { newNames } from './new-names.ts';
import { EXECUTABLE, LINK, type OldFile, type OldFiles } from './old-files.ts';
import type { Candidate, FileState, Task } from './task.ts';

const [MAX_FILES, MAX_NEW_NAMES] = [50, 8];
const ABSENT = '000000';
const NAME_CHARS = 10;

interface Commit {
  id: string;
  parent?: string;
  message: string;
  changes: { before: OldFile; after: OldFile }[];
}

/** Newest first. A merge repeats the work of its commits. */
export async function recentCommits(old: OldFiles, most: number): Promise<Candidate[]> {
  const options =
    '-z --raw --no-merges --no-renames --no-abbrev --no-show-signature --relative --encoding=UTF-8'.split(
      ' ',
    );
  const fields =
    (await old.git.fields(
      'log',
      ...options,
      '--format=%H %P%x00%B',
      `--max-count=${most}`,
      'HEAD',
      '--',
      '.',
    )) ?? [];
  const commits: Commit[] = [];
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [head, text = ''] = [fields[at]?.trim() ?? '', fields[at + 1]];
    const [first = '', second, from = '', to = ''] = head.replace(/^:/, '').split(' ');
    if (!head.startsWith(':')) commits.push({ id: first, parent: second, message: text.trim(), changes: [] });
    else
      commits.at(-1)?.changes.push({
        before: { path: text, mode: first, id: from },
        after: { path: text, mode: second ?? '', id: to },
      });
  }
  return commits.map((commit) => ({ name: commit.id.slice(0, NAME_CHARS), load: () => taskOf(old, commit) }));
}

async function taskOf(old: OldFiles, { id, parent, message, changes }: Commit): Promise<Task | Omission> {
  if (!parent) return { reason: 'first' };
  const shown: Commit['changes'] = [];
  for (const change of changes) {
    const sides = [change.before, change.after];
    const isPlain = sides.every(({ mode }) => mode !== LINK);
    if (isPlain && (await old.isShown(change.before)) && (await old.isShown(change.after)))
      shown.push(change);
  }
  const roles = shown.flatMap(({ after: { path } }) => (isProse(path) ? [] : roleOf(path, '')));
  if (roles.every((role) => role === 'code')) return { reason: 'noTests' };
  if (roles.every((role) => role === 'test' || role === 'set-up')) return { reason: 'noSource' };
  if (shown.length > MAX_FILES) return { reason: 'large' };

  const states = new Map<OldFile, FileState>();
  const present = shown.flatMap(({ before, after }) => [before, after]).filter(({ mode }) => mode !== ABSENT);
  for await (const [file, bytes] of old.read(present))
    states.set(file, { bytes, executable: file.mode === EXECUTABLE });
  const files: Task['files'] = new Map(
    shown.map(({ before, after }) => [
      after.path,
      { before: states.get(before) ?? null, after: states.get(after) ?? null },
    ]),
  );
  const { tests, source } = isSplit(files);
  if (!tests) return { reason: 'noTests' };
  if (!source) return { reason: 'noSource' };
  if (/^[\x21-\x7e]*$/.test(message)) return { reason: 'terse' };

  const names = await newNames(old, parent, files, message);
  if (names.length > MAX_NEW_NAMES) return { reason: 'names' };
  const hint = `Use these new names, which tests rely on: ${names.map((name) => `\`${name}\``).join(', ')}.`;
  const request = names.length > 0 ? `${message}\n\n${hint}` : message;
  return { name: id.slice(0, NAME_CHARS), commit: id, base: parent, request, files };
}

// The names that a commit's tests need, and that nobody could know from its message and the project before it.
import { posix } from 'node:path';
import { withoutComments } from '../../policy/tests/declared-tests.ts';
import { graft, roleOf } from '../../policy/tests/test-files.ts';
import { unique } from '../../protocol/text/words.ts';
import { isProse } from '../../workflow/checks/blame.ts';
import { textOf } from './hidden-tests.ts';
import type { OldFiles } from './old-files.ts';
import type { Task } from './task.ts';

const NAME = /[A-Za-z_]\w{2,}/g;
/** A title or a message is no name, and its words would give the answer away. */
const SENTENCE = /"""[\s\S]*?"""|(["'`])(?:\\.|(?!\1)[^\\\n])*\1/g;
const DECLARED =
  /\b(?:function\*?|class|def|fn|func(?: \([^)]*\))?|struct|enum|trait|interface|export (?:const|let|var|type))\s+(\w+)|\b(?:exports|prototype)\.(\w+) *=|^\s+(?:(?:static|async|get|set|public) )*(\w+)\([^)]*\)[^={;\n]*\{$/gm;
const FOLDERS_OWN = /^(index|mod|__init__)$/;

export async function newNames(
  old: OldFiles,
  base: string,
  files: Task['files'],
  message: string,
): Promise<string[]> {
  const [tests, source, earlier]: [string[], string[], string[]] = [[], [], []];
  const paths: string[] = [];
  for (const [path, { before, after }] of files) {
    if (isProse(path) || !after) continue;
    const role = roleOf(path, '');
    const [then, now] = [textOf(before), textOf(after)];
    const [ownTests, ownCode] =
      role === 'shared'
        ? [graft(path, then, now), graft(path, now, then)]
        : role === 'code'
          ? [then, now]
          : [now, then];
    tests.push(added(path, then, ownTests));
    if (ownCode === then) continue;
    source.push(added(path, then, ownCode));
    earlier.push(bare(path, then));
    if (!before) paths.push(path);
  }
  const wordsIn = (text: string): Set<string> => new Set(text.match(NAME));
  const [used, said, known] = [tests.join('\n'), wordsIn(message), wordsIn(earlier.join('\n'))];
  const written = wordsIn(source.join('\n'));
  const doubted = [...wordsIn(used)].filter(
    (name) => written.has(name) && !said.has(name) && !known.has(name),
  );
  const declared = new Set([...source.join('\n').matchAll(DECLARED)].flatMap((match) => match.slice(1)));
  const patterns = doubted.flatMap((name) => ['-e', name]);
  const found =
    doubted.length > 0
      ? await old.git.text('grep', '-I', '-h', '-o', '-w', '-F', ...patterns, base, '--', '.')
      : '';
  const elsewhere = new Set(found?.split('\n'));

  const isNeeded = (path: string): boolean => {
    const stem = posix.parse(path).name;
    // Tests that lie in the file itself are put back there.
    return (
      roleOf(path, '') === 'shared' ||
      used.includes(FOLDERS_OWN.test(stem) ? posix.basename(posix.dirname(path)) : stem)
    );
  };
  const needed = paths.filter((path) => isNeeded(path) && !message.includes(path));
  const names = doubted.filter(
    (name) =>
      declared.has(name) || (!elsewhere.has(name) && !needed.some((path) => posix.parse(path).name === name)),
  );
  return unique([...needed, ...names]);
}

function added(path: string, then: string, now: string): string {
  const earlier = new Set(bare(path, then).split('\n'));
  return bare(path, now)
    .split('\n')
    .filter((line) => !earlier.has(line))
    .join('\n');
}

function bare(path: string, text: string): string {
  return withoutComments(path, text.replaceAll('\r', '')).replace(SENTENCE, (literal) =>
    /\s/.test(literal) ? '""' : literal,
  );
}

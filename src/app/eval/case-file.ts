// Cases that a person wrote or edited, with SWE-bench's field names.
import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { roleOf } from '../../policy/tests/test-files.ts';
import type { Omission } from '../../protocol/eval/records.ts';
import { GangError, messageOf } from '../../protocol/problem.ts';
import { objectIn } from '../../protocol/text/json.ts';
import { oneLine } from '../../protocol/text/words.ts';
import { prefixOf } from '../../workspace/git/layout.ts';
import type { Found } from './find-cases.ts';
import { OldTree, type Site } from './old-tree.ts';
import type { Candidate, Task } from './task.ts';

const HINT =
  'Each case needs instance_id, base_commit, problem_statement and test_patch. See docs/evaluation.md.';
/** SWE-bench keeps its lists as JSON inside a string. */
const Names = z
  .preprocess(
    (names) => (typeof names === 'string' && names.startsWith('[') ? objectIn(names) : names),
    z.array(z.string()),
  )
  .nullish();
const Instance = z.object({
  instance_id: z.string().trim().min(1).max(200),
  base_commit: z.string().trim().regex(/^[^-]/),
  problem_statement: z.string().trim().min(1),
  test_patch: z.string(),
  patch: z.string().nullish(),
  FAIL_TO_PASS: Names,
  PASS_TO_PASS: Names,
  test_command: z.string().nullish(),
});
type Instance = z.infer<typeof Instance>;

function listIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new GangError(
      'usage',
      `The list of cases is not JSON: ${oneLine(messageOf(error), 200)}`,
      'Correct the file.',
    );
  }
}

/** A JSON list, one object, or an object on each line. */
export function readInstances(text: string): Instance[] {
  const whole = text.trimStart().startsWith('[') ? listIn(text) : objectIn(text);
  const rows =
    whole === undefined
      ? text
          .split('\n')
          .filter((line) => line.trim())
          .map(objectIn)
      : [whole].flat();
  if (rows.length === 0) throw new GangError('usage', 'The file of cases is empty.', HINT);
  const seen = new Set<string>();
  return rows.map((row, at) => {
    const { data, error } = Instance.safeParse(row);
    const fault =
      row === undefined
        ? 'It is not JSON.'
        : error
          ? z.prettifyError(error)
          : seen.has(data.instance_id) && 'Its instance_id is used twice.';
    if (fault || !data)
      throw new GangError('usage', `Case ${at + 1} of the file cannot be read.\n${fault}`, HINT);
    seen.add(data.instance_id);
    return data;
  });
}

export function candidatesOf(site: Site, instances: Instance[]): Candidate[] {
  return instances.map((instance, at) => ({
    name: instance.instance_id,
    load: () => taskOf(site, instance, at),
  }));
}

async function taskOf(site: Site, instance: Instance, at: number): Promise<Task | Omission> {
  const { instance_id: name, base_commit, test_patch, patch } = instance;
  const base = await site.old.git.text('rev-parse', '--verify', '--quiet', `${base_commit}^{commit}`);
  if (!base) return { reason: 'first', detail: `${oneLine(base_commit)} is no commit here` };
  return OldTree.with(site, `patch-${at}`, base, async (tree) => {
    const git = site.old.git.at(tree.root);
    const strip = `-p${prefixOf(site.context.root).split('/').length}`;
    const pathsIn = async (input: string): Promise<string[]> => {
      // Backwards too, for the old name of a rename.
      const lists = await Promise.all(
        [[], ['-R']].map((way) => git.must(['apply', strip, '--numstat', '-z', ...way], { input })),
      );
      return lists.flatMap((list) => list.split('\0').flatMap((line) => line.split('\t').at(-1) || []));
    };
    try {
      const patches = [test_patch, patch ?? ''].map((text) => text.replace(/(?<=[^\n])$/, '\n'));
      const [hidden = [], solved = []] = await Promise.all(
        patches.map((text) => (text ? pathsIn(text) : [])),
      );
      const before = new Map([...hidden, ...solved].map((path) => [path, tree.read(path)]));
      for (const input of patches.filter(Boolean))
        await git.must(['apply', strip, '--whitespace=nowarn'], { input });
      const files: Task['files'] = new Map();
      for (const [path, earlier] of before)
        if (await site.old.isShown({ path, mode: '' }))
          files.set(path, { before: earlier, after: tree.read(path) });
      const given = {
        hidden: hidden.filter((path) => !solved.includes(path)),
        hasSolution: solved.length > 0,
        failToPass: instance.FAIL_TO_PASS ?? [],
        passToPass: instance.PASS_TO_PASS ?? [],
        command: instance.test_command ?? undefined,
      };
      return { name, commit: null, base, request: instance.problem_statement, files, given };
    } catch (error) {
      return { reason: 'patch', detail: oneLine(messageOf(error), 200) };
    }
  });
}

/** One line of JSON for each case that came from the history. */
export async function writeInstances({ old }: Site, cases: Found['cases']): Promise<string> {
  const lines = cases.map(async ({ item, task }) => {
    const diffOf = async (isTest: boolean): Promise<string> => {
      const paths = [...task.files.keys()].filter(
        (path) => ['test', 'set-up'].includes(roleOf(path, '')) === isTest,
      );
      const args = [
        '--literal-pathspecs',
        'diff-tree',
        '-p',
        '--binary',
        '--no-renames',
        task.base,
        task.commit ?? '',
        '--',
        ...paths,
      ];
      const patch = paths.length > 0 ? await old.git.bytes(args) : undefined;
      // JSON holds only Unicode, so another encoding goes as a binary patch.
      return String(
        (!patch || isUtf8(patch) ? patch : await old.git.bytes(['-c', 'core.bigFileThreshold=1', ...args])) ??
          '',
      );
    };
    const instance: Instance = {
      instance_id: item.name,
      base_commit: item.base_commit,
      problem_statement: item.request,
      test_patch: await diffOf(true),
      patch: await diffOf(false),
      FAIL_TO_PASS: item.expected.failToPass,
      test_command: item.test_command,
    };
    return `${JSON.stringify(instance)}\n`;
  });
  return (await Promise.all(lines)).join('');
}

// Keeps the tasks whose tests fail before the real change and pass after it, twice over. No model is called.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Case, Omission, type Selection } from '../../protocol/eval/records.ts';
import { fingerprint, sha256 } from '../../protocol/hash.ts';
import { count, oneLine } from '../../protocol/text/words.ts';
import { dependenciesOf } from '../../sandbox/dependencies.ts';
import { sitesOf } from '../../sandbox/supply/virtualenvs.ts';
import { JsonFileCache } from '../../seats/json-file-cache.ts';
import { evaluationsOf } from '../../store/evaluations.ts';
import { folderOf } from '../runs/folders.ts';
import { textOf, withHiddenTests } from './hidden-tests.ts';
import { bites, expectedOf, isTestOf, whyBroken } from './judge.ts';
import { OldTree, type Site } from './old-tree.ts';
import type { Candidate, Task } from './task.ts';

/** As many as the sandbox runs side by side. */
const AT_ONCE = 2;
/** A toolchain may have been put right unseen. */
const BROKEN_LIFE_MS = 3_600_000;
const Verdict = z.object({ at: z.number(), found: z.union([Case, Omission]) });

export interface Found extends Pick<Selection, 'left_out'> {
  cases: { item: Case; task: Task }[];
}

export async function findCases(
  site: Site,
  candidates: Candidate[],
  { size, test }: { size: number; test?: string },
  tell: (done: number, text: string) => void,
): Promise<Found> {
  const cache = new JsonFileCache(join(evaluationsOf(site.context.store), 'cases'), Verdict);
  const setting = [await packagesStamp(site), site.sandbox, site.commands.timeout];
  const results: (Found['cases'][number] | Omission)[] = [];
  const kept = (): number => results.filter((result) => 'item' in result).length;
  let [next, open] = [0, 0];

  const examine = async ({ load }: Candidate): Promise<(typeof results)[number]> => {
    const task = await load();
    if ('reason' in task) return task;
    const key = [idOf(task, test), task.name, setting];
    const known = await cache.get(key);
    const isStale =
      known &&
      'reason' in known.found &&
      known.found.reason === 'broken' &&
      Date.now() - known.at > BROKEN_LIFE_MS;
    const found =
      known && !isStale
        ? known.found
        : await OldTree.with(site, idOf(task, test), task.base, (tree) => validate(tree, task, test));
    if (found !== known?.found) await cache.put(key, { at: Date.now(), found });
    return 'reason' in found ? found : { item: found, task };
  };
  // None is begun that might be one too many, so the cases are the newest however long each takes.
  const work = async (): Promise<void> => {
    for (let candidate = candidates[next]; candidate && kept() + open < size; candidate = candidates[next]) {
      site.signal.throwIfAborted();
      const at = next++;
      open++;
      tell(kept(), `Trying the tests of ${candidate.name}; ${count(at, 'commit')} looked at`);
      results[at] = await examine(candidate).finally(() => open--);
    }
  };
  const failure = (await Promise.allSettled(Array.from({ length: AT_ONCE }, work))).find(
    ({ status }) => status === 'rejected',
  );
  if (failure?.status === 'rejected') throw failure.reason;
  return {
    cases: results.filter((result) => 'item' in result),
    left_out: results.flatMap((result, at) =>
      'reason' in result ? { ...result, name: candidates[at]?.name ?? '' } : [],
    ),
  };
}

function idOf({ base, request, files, given }: Task, test?: string): string {
  const hashes = [...files].map(([path, { after }]) => [path, after && sha256(after.bytes)]);
  return fingerprint([base, request, hashes, given, test]).slice(0, 16);
}

/** It changes when packages are installed. */
async function packagesStamp({ context }: Site): Promise<unknown> {
  const folders = dependenciesOf(context.root, await folderOf(context, context.root).list()).map((folder) =>
    join(context.root, folder),
  );
  const marks = folders.flatMap((folder) => [
    join(folder, '.package-lock.json'),
    join(folder, '.modules.yaml'),
    ...sitesOf(folder),
  ]);
  return [
    folders,
    context.host.env.VIRTUAL_ENV,
    marks.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs),
  ];
}

async function validate(tree: OldTree, task: Task, test?: string): Promise<Case | Omission> {
  const { name, commit, base, request, files, given } = task;
  const real = new Map([...files].map(([path, { after }]) => [path, after]));
  const command = given?.command ?? test ?? (await tree.usualTests(real));
  if (!command) return { reason: 'noCommand' };
  const parent = withHiddenTests(task, command, new Map(), (path) => tree.read(path));

  const before = await tree.run(command, parent);
  if (before.exit === 0) return { reason: 'passes' };
  const texts = [...real.values()].map(textOf);
  const unknown = given?.failToPass.find((name) => !isTestOf(name, before, texts));
  if (unknown) return { reason: 'unknownTest', detail: oneLine(unknown) };
  const afters = given?.hasSolution === false ? [] : [await tree.run(command, real)];
  for (const after of afters) {
    const omission = whyBroken(after) ?? (bites(before, after) ? undefined : { reason: 'passes' as const });
    if (omission) return omission;
  }
  const again = await tree.run(command, parent);
  if (afters.length > 0) afters.push(await tree.run(command, real));
  if (again.exit === 0 || afters.some(whyBroken)) return { reason: 'flaky' };
  if (afters.length === 0 && before.cut === 'start') return whyBroken(before) ?? { reason: 'broken' };
  const expected = expectedOf([before, again], afters, given);
  if ('reason' in expected) return expected;
  return { id: idOf(task, test), name, commit, base_commit: base, request, test_command: command, expected };
}

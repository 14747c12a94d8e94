// The rules of the folders in which a seat works, which it is given once it touches their files.
import type { Run } from '../engine/run.ts';
import { paragraphs } from '../protocol/text/markup.ts';
import { unique } from '../protocol/text/words.ts';
import { checkPath, parentsOf } from '../protocol/work/paths.ts';
import { survey } from './project-context.ts';
import { rulesOf, type ShownRules } from './rule-files.ts';

const INTRODUCTION =
  "These rules hold for the files in their folders, beside the project's own. Where rules differ, the nearer folder's hold.";

/**
 * For the files at `paths`, as one step. `known` are the `files` of earlier results, which are not shown again, and
 * nor is what every seat is told at the start. The text is empty if there is nothing new.
 */
export async function folderRules(
  run: Run,
  key: string,
  paths: readonly string[],
  known: Iterable<string> = [],
): Promise<ShownRules> {
  const parents = paths.map(checkPath).flatMap((checked) => (checked.ok ? parentsOf(checked.path) : []));
  const folders = unique(parents.map((parent) => `${parent}/`)).sort();
  if (folders.length === 0) return { text: '', files: [] };
  const given = [...known].sort();
  const { ruleFiles = [] } = await survey(run);
  const { text, files } = await run.step(key, [folders, given], (services) =>
    rulesOf(services, folders, [...ruleFiles, ...given]),
  );
  return { text: text && paragraphs(INTRODUCTION, text), files };
}

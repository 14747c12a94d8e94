// Runs the project's formatter on the files that seats have changed. Whatever goes wrong, a file stays as its author
// wrote it, and the result says so.
import {
  type Command,
  describeOutcome,
  execute,
  type Permit,
  permitFor,
  standingPermit,
  termsFor,
} from '../../agent/skills/run-command.ts';
import type { Run } from '../../engine/run.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { someOf, unique } from '../../protocol/text/words.ts';
import { combine, type Entry, seal } from '../../protocol/work/changeset.ts';
import type { GateResult } from '../../protocol/work/check.ts';
import { hasGeneratedName } from '../../protocol/work/generated.ts';
import { changesOf, type Draft, madeBy, producedBy, settling, type Work } from '../draft.ts';
import { argumentFor, inBatches } from './file-arguments.ts';
import { namedCommands } from './tests/run-tests.ts';

const MAX_NAMES = 10;

export interface FormatOptions {
  /** Raises a card for a formatter that is not allowed yet. */
  asking?: number;
  /** The gates that need no command. */
  judge(work: Work): Promise<GateResult[]>;
}

interface Attempt {
  /** By path: the hash of each file that the formatter accepted, as it left it. */
  done: Map<string, string>;
  problems: string[];
}

export async function formatWork(run: Run, start: Work, options: FormatOptions): Promise<Work> {
  if (changesOf(start.drafts).entries.length === 0) return start;
  const { format } = await namedCommands(run, start.drafts);
  if (!format) return start;
  let work = start;
  for (const [index, draft] of start.drafts.entries())
    work = { ...work, drafts: work.drafts.with(index, await formatDraft(run, format, work, draft, options)) };
  return work;
}

/** What came of formatting the drafts, whenever that was. */
export function formatResults(drafts: Draft[]): GateResult[] {
  const results = drafts.flatMap(({ formatting }) => formatting?.result ?? []);
  return [...new Map(results.map((result) => [result.detail, result])).values()];
}

async function formatDraft(
  run: Run,
  command: string,
  work: Work,
  draft: Draft,
  options: FormatOptions,
): Promise<Draft> {
  const due = await dueIn(run, draft);
  if (due.length === 0) return draft;
  const order: Command = {
    skill: 'run_tests',
    command,
    why: "This is the project's formatter. The names of the changed files are added to it.",
    staged: combine(work.inputs, changesOf(work.drafts)),
    asking: options.asking,
    retries: draft.retries,
  };
  const permit =
    standingPermit(order, await termsFor(run, order)) ??
    (options.asking === undefined ? undefined : await permitFor(run, order));
  const notRun = permit
    ? `\`${command}\` was denied, so the change is not formatted.`
    : `\`${command}\` was not run, because it is not allowed yet, so the change is not formatted.`;
  const { done, problems } =
    permit && !('denied' in permit)
      ? await formatFiles(run, order, permit, due)
      : { done: new Map<string, string>(), problems: [notRun] };

  const harmed = await harmedBy(run, done, work, draft, options);
  for (const path of harmed) done.delete(path);
  if (harmed.length > 0)
    problems.push(
      `\`${command}\` broke, emptied or took back the change to ${someOf(harmed, MAX_NAMES)}, so that is offered as it was written.`,
    );
  return withResult(draft, command, { done, problems });
}

/** Text that a seat wrote. What a tool made is left as that tool wants it. */
async function dueIn(run: Run, draft: Draft): Promise<Entry[]> {
  const built = producedBy(draft);
  const due: Entry[] = [];
  for (const entry of draft.changeset.entries) {
    const { path, next } = entry;
    if (!next || draft.formatting?.settled[path] === next || built.includes(path) || hasGeneratedName(path))
      continue;
    if (await run.text(next)) due.push(entry);
  }
  return due;
}

async function formatFiles(run: Run, order: Command, { terms, by }: Permit, due: Entry[]): Promise<Attempt> {
  const { shell = 'sh' } = terms;
  const attempt: Attempt = { done: new Map(), problems: [] };
  const unsafe = due.filter(({ path }) => argumentFor(path, shell) === undefined);
  if (unsafe.length > 0)
    attempt.problems.push(
      `${someOf(pathsOf(unsafe), MAX_NAMES)} is not formatted, because cmd.exe would not take the name as text.`,
    );

  const format = async (files: Entry[]): Promise<void> => {
    const produces = pathsOf(files);
    const command = [order.command, ...produces.map((path) => argumentFor(path, shell))].join(' ');
    const ran = await execute(run, { ...order, command, produces }, terms, by);
    if (!ran.denied && ran.exit === 0) {
      for (const { path, next } of files) attempt.done.set(path, ran.produced[path] ?? next ?? '');
      return;
    }
    // Most formatters fail on a kind of file that they do not know, which says nothing about the other kinds.
    const kinds = unique(produces.map(kindOf));
    if (!ran.denied && !ran.cut && kinds.length > 1)
      for (const kind of kinds) await format(files.filter(({ path }) => kindOf(path) === kind));
    else
      attempt.problems.push(
        paragraphs(
          `\`${order.command}\` failed on ${someOf(produces, MAX_NAMES)}, so that is offered as it was written.`,
          describeOutcome(order.command, ran),
        ),
      );
  };
  const safe = due.filter((entry) => !unsafe.includes(entry));
  for (const batch of inBatches(safe, order.command, shell)) await format(batch);
  return attempt;
}

/** A formatter that is given another language's file may mangle it and exit with 0. */
async function harmedBy(
  run: Run,
  done: Attempt['done'],
  work: Work,
  draft: Draft,
  { judge }: FormatOptions,
): Promise<string[]> {
  const changed = draft.changeset.entries.filter(({ path, next }) => (done.get(path) ?? next) !== next);
  if (changed.length === 0) return [];
  const failing = async (version: Draft): Promise<(string | undefined)[]> =>
    (await judge({ ...work, drafts: work.drafts.map((other) => (other === draft ? version : other)) }))
      .filter(({ outcome }) => outcome === 'failed')
      .flatMap(({ path, cause }) => [path, cause]);
  const after = await failing(applied(draft, done));
  const before = after.length > 0 ? await failing(draft) : [];
  const harmed: string[] = [];
  for (const { path, base } of changed) {
    const next = done.get(path) ?? '';
    if (next === base || (after.includes(path) && !before.includes(path)) || !(await run.text(next)))
      harmed.push(path);
  }
  return harmed;
}

function applied(draft: Draft, done: Attempt['done']): Draft {
  const entries = draft.changeset.entries.map((entry) => ({
    ...entry,
    next: done.get(entry.path) ?? entry.next,
  }));
  // What a command wrote still counts as that once it is formatted.
  const made =
    draft.made && unique([...draft.made, ...madeBy(draft).flatMap((path) => done.get(path) ?? [])]);
  return { ...draft, changeset: seal(entries), made };
}

function withResult(draft: Draft, command: string, { done, problems }: Attempt): Draft {
  const formatted = applied(draft, done);
  const earlier = new Set(draft.formatting?.changed);
  const changed = pathsOf(
    draft.changeset.entries.filter(
      ({ path, next }) => earlier.has(path) || (done.get(path) ?? next) !== next,
    ),
  );
  const deed = changed.length > 0 ? `\`${command}\` reformatted ${someOf(changed, MAX_NAMES)}.` : '';
  const parts = problems.map((problem) => problem.split('\n'));
  // Only the first line is shown beside the offer.
  const gist = [deed, ...parts.map(([first]) => first)].join(' ').trim();
  const result: GateResult = {
    gate: 'format',
    command,
    outcome: problems.length > 0 ? 'not_checked' : 'passed',
    detail: paragraphs(
      gist || `\`${command}\` changed nothing.`,
      ...parts.map((lines) => lines.slice(1).join('\n').trim()),
    ),
  };
  return { ...formatted, formatting: { ...settling(formatted, [...done.keys()]), changed, result } };
}

function pathsOf(entries: Entry[]): string[] {
  return entries.map(({ path }) => path);
}

function kindOf(path: string): string {
  return /\.[^./]+$/.exec(path)?.[0] ?? '';
}

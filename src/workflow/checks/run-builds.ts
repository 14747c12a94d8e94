// Carries out the builds that authors declared. A built file is the bytes that its command wrote, never typed ones.
import { describeOutcome, runCommand, shortKey } from '../../agent/skills/run-command.ts';
import type { Run } from '../../engine/run.ts';
import { MAX, megabytes } from '../../protocol/size-limits.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { listOf } from '../../protocol/text/words.ts';
import { type Changeset, combine, type Entry, NO_CHANGES, seal } from '../../protocol/work/changeset.ts';
import type { GateResult } from '../../protocol/work/check.ts';
import type { Build } from '../../replies/builds.ts';
import { changesOf, type Draft, producedBy, type Work } from '../draft.ts';

/** Whether the draft's built files were made from the files as they now stand. */
export function isBuilt(draft: Draft, { inputs, drafts }: Work): boolean {
  const { built, changeset, scaffold = NO_CHANGES } = draft;
  if (!built) return !draft.builds?.length;
  // A file that has since been left out changes nothing about what was built.
  const own = combine(changeset, scaffold).entries;
  const used = combine(inputs, changesOf(drafts)).entries.filter(({ path }) => Object.hasOwn(built, path));
  return [...own, ...used].every(({ path, next }) => built[path] === next);
}

/** The work with every build done that is due, and the builds that failed. */
export async function buildAll(run: Run, start: Work): Promise<{ work: Work; failures: GateResult[] }> {
  let work = start;
  const failures: GateResult[] = [];
  for (const [index, draft] of start.drafts.entries()) {
    if (isBuilt(draft, work)) continue;
    const around = combine(work.inputs, changesOf(work.drafts.filter((other) => other !== draft)));
    const outcome = await buildDraft(run, draft, around);
    if ('gate' in outcome) failures.push(outcome);
    else work = { ...work, drafts: work.drafts.with(index, outcome) };
  }
  return { work, failures };
}

async function buildDraft(run: Run, draft: Draft, around: Changeset): Promise<Draft | GateResult> {
  const { builds = [], scaffold = NO_CHANGES } = draft;
  const produced = producedBy(draft);
  let changeset = seal(draft.changeset.entries.filter(({ path }) => !produced.includes(path)));
  for (const build of builds) {
    const made = await runBuild(run, build, draft, combine(around, scaffold, changeset));
    if ('gate' in made) return made;
    changeset = combine(changeset, made);
  }
  const { entries } = combine(around, scaffold, changeset);
  return { ...draft, changeset, built: Object.fromEntries(entries.map(({ path, next }) => [path, next])) };
}

async function runBuild(
  run: Run,
  { command, produces }: Build,
  { seat, retries }: Draft,
  staged: Changeset,
): Promise<Changeset | GateResult> {
  const failure = (detail: string): GateResult => ({
    gate: 'build',
    path: produces[0],
    outcome: 'failed',
    command,
    detail,
  });
  const targets = await run.step(`targets:${shortKey(produces)}`, produces, ({ project, blobs }) =>
    Promise.all(
      produces.map(async (path) => {
        const read = await project.read(path);
        const refusal = read.kind === 'refused' ? read.reason : read.kind === 'file' ? read.fixed : undefined;
        return {
          path,
          refusal,
          base: read.kind === 'file' && !read.borrowed ? await blobs.put(read.bytes) : null,
        };
      }),
    ),
  );
  const refusal = targets.find((target) => target.refusal)?.refusal;
  if (refusal) return failure(refusal);

  const why = `${seat} builds ${listOf(produces)} with it.`;
  const ran = await runCommand(run, { skill: 'build_artifact', command, why, staged, produces, retries });
  if (ran.denied) return { ...failure(describeOutcome(command, ran)), denied: !ran.said };
  if (ran.exit !== 0) return failure(describeOutcome(command, ran));

  const entries = targets.flatMap(({ path, base }): Entry[] => {
    const next = ran.produced[path];
    return next ? [{ path, base, next, authors: [seat] }] : [];
  });
  const absent = produces.filter((path) => !entries.some((entry) => entry.path === path));
  if (absent.length === 0) return seal(entries);
  return failure(
    paragraphs(
      `\`${command}\` exited with 0 but did not write ${listOf(absent)} as a plain file of at most ${megabytes(MAX.fileBytes)}.`,
      ran.output,
    ),
  );
}

// Runs the gates on a piece of work: its formatter, the static ones, then its builds, then its tests.
import { shortKey } from '../../agent/skills/run-command.ts';
import type { GateInput } from '../../engine/ports/gates.ts';
import type { Run } from '../../engine/run.ts';
import type { GateResult } from '../../protocol/work/check.ts';
import { applyAdditions } from '../author/add-dependency.ts';
import { authorsOf, changesOf, type Draft, madeBy, producedBy, retriesOf, type Work } from '../draft.ts';
import { gateFaults } from './faults.ts';
import { buildAll, isBuilt } from './run-builds.ts';
import { formatResults, formatWork } from './run-formatter.ts';
import { runTests } from './tests/run-tests.ts';

export interface GatedWork extends Work {
  gates: GateResult[];
  /** The project's stamp from just before the gates ran. */
  project?: string;
}

export interface GateOptions {
  /** False leaves declared builds undone, as for a candidate that may never be chosen. */
  build?: boolean;
  /** Raises a card for the project's usual tests, where they would be left as not run. Each asking has its number. */
  askForTests?: number;
  /** False runs only the gates that need no command. */
  commands?: boolean;
  /** False leaves every byte as it is. A formatter may be an author's code, so a review must follow it. */
  format?: boolean;
}

export function passesGates({ gates }: GatedWork): boolean {
  return gateFaults(gates).length === 0;
}

/** Cheapest first: nobody is asked to approve a command for work that does not even parse. */
export async function runGates(run: Run, start: Work, options: GateOptions = {}): Promise<GatedWork> {
  const { build = true, askForTests, commands = true, format = commands } = options;
  const judge = (version: Work): Promise<GateResult[]> => runStaticGates(run, version);
  const added = format ? await applyAdditions(run, start) : { work: start, failures: [] };
  let work = format ? await formatWork(run, added.work, { asking: askForTests, judge }) : start;
  const project = build ? await stampBefore(run, work) : undefined;
  let gates = [...added.failures, ...(await runStaticGates(run, work))];
  const isSound = (): boolean => passesGates({ ...work, gates });
  const isWhole = (): boolean => work.drafts.every((draft) => isBuilt(draft, work));

  if (build && isSound() && !isWhole()) {
    const outcome = await buildAll(run, work);
    work = outcome.work;
    gates = [...(await runStaticGates(run, work)), ...outcome.failures];
  }
  const changeset = changesOf(work.drafts);
  const hasChecks = work.drafts.some(({ assignment, proofs }) => assignment.checks?.length || proofs?.length);
  if (commands && isSound() && (build || isWhole()) && (changeset.entries.length > 0 || hasChecks))
    gates = [...gates, ...(await runTests(run, work, askForTests))];
  gates = [...formatResults(work.drafts), ...gates];

  if (gates.length > 0) {
    const note = {
      type: 'gates.ran',
      package: work.package,
      authors: authorsOf(work.drafts),
      changeset: changeset.hash,
      results: gates,
    } as const;
    run.root.note(`gates:${shortKey(note)}/results`, note);
  }
  return { ...work, gates, project };
}

/** The work, with no earlier result of a gate or a command standing for it. */
export function afresh<T extends { drafts: Draft[] }>(work: T): T {
  const retries = retriesOf(work.drafts) + 1;
  return { ...work, drafts: work.drafts.map((draft) => ({ ...draft, retries })) };
}

/** Keyed as the gates are, so that a result that is used again comes with the stamp of its own time. */
async function stampBefore(run: Run, work: Work): Promise<string | undefined> {
  const { hash, entries } = changesOf(work.drafts);
  if (work.package || (entries.length === 0 && !work.drafts.some(({ builds }) => builds))) return undefined;
  return run.root.step(`project:${shortKey([hash, retriesOf(work.drafts)])}`, null, (services) =>
    services.projectStamp(),
  );
}

/** The gates that need nobody's approval. */
function runStaticGates(run: Run, work: Work): Promise<GateResult[]> {
  const { drafts, inputs } = work;
  const input: GateInput = {
    changeset: changesOf(drafts),
    inputs,
    partial: work.package !== undefined,
    outputs: drafts.every(({ assignment }) => assignment.outputs)
      ? drafts.flatMap(({ assignment }) => assignment.outputs ?? [])
      : undefined,
    built: [...drafts.filter((draft) => isBuilt(draft, work)).flatMap(producedBy), ...drafts.flatMap(madeBy)],
    unbuilt: drafts.filter((draft) => !isBuilt(draft, work)).flatMap(producedBy),
  };
  if (input.changeset.entries.length + input.unbuilt.length === 0) return Promise.resolve([]);
  // Keyed by content and shared by the whole run, so the same bytes are never judged twice.
  const subject = {
    ...input,
    changeset: input.changeset.hash,
    inputs: inputs.hash,
    retries: retriesOf(work.drafts) || undefined,
  };
  return run.root.step(`gates:${shortKey(subject)}`, subject, ({ gates }, signal) =>
    gates.check(input, signal),
  );
}

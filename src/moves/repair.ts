// Sends faults back to the authors whose files they are in.

import type { Run } from '../engine/run.ts';
import { combine } from '../protocol/changeset.ts';
import type { Finding, GateResult } from '../protocol/check.ts';
import { fingerprint } from '../protocol/hash.ts';
import { paragraphs, tagged } from '../protocol/markup.ts';
import type { Guidance } from '../protocol/request.ts';
import { unique } from '../protocol/words.ts';
import { addresseesOf, faultsOf, suspectsOf } from './blame.ts';
import { changesOf, type Draft, versionOf, type Work } from './draft.ts';
import { firstOf, noteDropouts } from './handover.ts';
import { unownedPaths, widened } from './unowned.ts';
import { writeAs } from './write.ts';

export interface Fault {
  path?: string;
  text: string;
  /** A reviewer named this file as the one to change. */
  named?: boolean;
  /** Mending it may take any file that no package owns. */
  open?: boolean;
  /** `path` is a guess: a change anywhere can fail a test. */
  guessed?: boolean;
}

/** How many more owners are asked about a failed test, once the first has found nothing to change. */
const FURTHER_SUSPECTS = 2;
const MAY_BE_ELSEWHERE =
  "The cause may be in another package's files. If it is not in yours, change nothing and say so.";

export function gateFaults(results: readonly GateResult[]): Fault[] {
  return results
    .filter(({ outcome }) => outcome === 'failed')
    .map(({ gate, path, cause, detail }) => ({
      path: cause ?? path,
      text: `The ${gate} gate failed${path ? ` on ${path}` : ''}: ${detail}`,
      guessed: gate === 'tests' || gate === 'check',
    }));
}

/** Minor findings go back only when they are all that a failing review has to say. */
export function reviewFaults(findings: readonly Finding[]): Fault[] {
  const serious = findings.filter(({ severity }) => severity !== 'P3');
  return (serious.length > 0 ? serious : findings).map((finding) => {
    const { severity, path, line, quote, claim, grounded } = finding;
    const quoted = quote ? `\nIt quotes${grounded ? '' : ' this, which is not in the file'}: ${quote}` : '';
    const found = `A reviewer found (${severity})${path ? ` in ${path}` : ''}${line ? `, line ${line}` : ''}: ${claim}${quoted}`;
    return { path, text: paragraphs(found, trialNote(finding)), named: true };
  });
}

function trialNote({ test, reproduced, trial, output = '' }: Finding): string | undefined {
  if (!test || !reproduced) return trial;
  return paragraphs(
    `The reviewer's test reproduces it. It is not in the project and you cannot change it. \`${test.command}\` must pass after your repair:`,
    tagged('test', test.content, { path: test.path }),
    tagged('output', output),
  );
}

/** The mended work; undefined if no author changed anything. An author that fails keeps its earlier draft. */
export async function repair(
  run: Run,
  work: Work,
  faults: Fault[],
  guidance: Guidance = {},
): Promise<Work | undefined> {
  const addressed = addresseesOf(work.drafts, guidance);
  const seatFor = (draft: Draft): string | undefined =>
    addressed.length === 0 || addressed.includes(draft) ? guidance.seat : undefined;
  const asked: Draft[] = [];
  const mended = await Promise.all(
    work.drafts.map((draft) => {
      const own = faultsOf(draft, work, faults, addressed);
      if (own.length === 0) return draft;
      asked.push(draft);
      return mend(run, work, draft, own, seatFor(draft));
    }),
  );
  const drafts = work.drafts.map((draft, index) => mended[index] ?? draft);
  if (drafts.some((draft, index) => draft !== work.drafts[index])) return { ...work, drafts };
  const guesses = faults.filter(({ guessed }) => guessed);
  // An owner that never answered has not ruled itself out.
  if (guidance.package || guesses.length === 0 || mended.includes(undefined)) return undefined;

  const suspects = suspectsOf(work.drafts, guesses).filter((draft) => !asked.includes(draft));
  for (const suspect of suspects.slice(0, FURTHER_SUSPECTS)) {
    const draft = await mend(run, work, suspect, guesses, seatFor(suspect));
    if (draft && draft !== suspect) return { ...work, drafts: drafts.with(drafts.indexOf(suspect), draft) };
  }
  return undefined;
}

/** The same draft if its author changed nothing, and none if it gave no usable reply. */
async function mend(
  run: Run,
  work: Work,
  draft: Draft,
  faults: Fault[],
  seat = draft.seat,
): Promise<Draft | undefined> {
  const { package: id } = draft.assignment;
  const scope = run.scope(`repair:${id ?? work.drafts.indexOf(draft) + 1}`);
  const mended = await rewrite(scope, work, draft, faults, seat);
  // What is mended as part of the whole has no review of its own to come.
  if (id && !work.package)
    scope.note('done', { type: 'package.changed', package: id, state: 'done', seat: (mended ?? draft).seat });
  return mended;
}

async function rewrite(
  run: Run,
  work: Work,
  draft: Draft,
  faults: Fault[],
  seat: string,
): Promise<Draft | undefined> {
  const { assignment } = draft;
  const unowned = unownedPaths(
    work,
    faults.flatMap(({ path, named }) => (named && path) || []),
  );
  const isOpen = faults.some(({ open }) => open);
  const order = {
    assignment: widened(assignment, unowned),
    inputs: combine(work.inputs, changesOf(work.drafts.filter((other) => other !== draft))),
    mend: {
      draft,
      faults: paragraphs(
        ...faults.map(({ text }) => text),
        work.drafts.length > 1 && faults.some(({ guessed }) => guessed) && MAY_BE_ELSEWHERE,
      ),
      paths: faults.flatMap(({ path }) => path ?? []),
    },
    mayTake: (paths: string[]) => (isOpen ? unownedPaths(work, paths) : []),
  };
  // No other seat steps in unasked: it would become an author, and be lost as a reviewer.
  const outcome = await firstOf(run, {
    role: assignment.role,
    seats: [seat],
    attempt: (scope) => writeAs(scope, seat, order),
  });
  noteDropouts(run, assignment.role, outcome.misses);
  if (!outcome.ok) return undefined;
  if (substanceOf(outcome.value) === substanceOf(draft)) return draft;
  const { answer, changeset } = outcome.value;
  const written = changeset.entries.map(({ path }) => path);
  const taken = unique([...unowned.filter((path) => written.includes(path)), ...order.mayTake(written)]);
  return { ...outcome.value, assignment: widened(assignment, taken), answer: answer || draft.answer };
}

/** All that a repair can change. */
function substanceOf(draft: Draft): string {
  return fingerprint([versionOf(draft), draft.builds, draft.scaffold?.hash, draft.installed]);
}

// One author's try at the faults in its draft.
import { noteDropouts, type SeatMiss, trySeats } from '../../agent/try-seats.ts';
import type { Run } from '../../engine/run.ts';
import { fingerprint } from '../../protocol/hash.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { unique } from '../../protocol/text/words.ts';
import { combine } from '../../protocol/work/changeset.ts';
import { writeAs } from '../author/write.ts';
import type { WriteTask } from '../author/write-task.ts';
import { changesOf, type Draft, versionOf, type Work } from '../draft.ts';
import type { Fault } from './faults.ts';
import { unownedPaths, widened } from './unowned-files.ts';

export interface Fix {
  /** `declined`: it answered, and changed nothing. `lost`: it gave no usable reply. */
  outcome: 'changed' | 'declined' | 'lost';
  draft: Draft;
  /** The paths that its author tried to write, its own or not. */
  attempted: string[];
  /** Why it was lost. */
  miss?: SeatMiss;
}

const MAY_BE_ELSEWHERE =
  "The cause may be in another package's files. If it is not in yours, change nothing and say so.";

export async function fixDraft(
  run: Run,
  work: Work,
  draft: Draft,
  faults: Fault[],
  seat = draft.seat,
): Promise<Fix> {
  const { package: id } = draft.assignment;
  const scope = run.scope(`repair:${id ?? work.drafts.indexOf(draft) + 1}`);
  const fix = await rewrite(scope, work, draft, faults, seat);
  // What is fixed as part of the whole has no review of its own to come.
  if (id && !work.package)
    scope.note('done', { type: 'package.changed', package: id, state: 'done', seat: fix.draft.seat });
  return fix;
}

async function rewrite(run: Run, work: Work, draft: Draft, faults: Fault[], seat: string): Promise<Fix> {
  const { assignment } = draft;
  const unowned = unownedPaths(
    work,
    faults.flatMap(({ path, named }) => (named && path) || []),
  );
  const attempted: string[] = [];
  const isOpen = faults.some(({ open }) => open);
  const order = {
    assignment: widened(assignment, unowned),
    inputs: combine(work.inputs, changesOf(work.drafts.filter((other) => other !== draft))),
    fix: {
      draft,
      faults: paragraphs(
        ...faults.map(({ text }) => text),
        work.drafts.length > 1 && faults.some(({ guessed }) => guessed) && MAY_BE_ELSEWHERE,
      ),
      paths: faults.flatMap(({ path }) => path ?? []),
    },
    mayTake(paths: string[]) {
      attempted.push(...paths);
      return isOpen ? unownedPaths(work, paths) : [];
    },
  } satisfies WriteTask;
  // No other seat steps in unasked: it would become an author, and be lost as a reviewer.
  const outcome = await trySeats(run, {
    role: assignment.role,
    seats: [seat],
    attempt: (scope) => writeAs(scope, seat, order),
  });
  noteDropouts(run, assignment.role, outcome.misses);
  if (!outcome.ok) return { outcome: 'lost', draft, attempted, miss: outcome.misses.at(-1) };
  const { answer, changeset } = outcome.value;
  if (substanceOf(outcome.value) === substanceOf(draft))
    return {
      outcome: 'declined',
      attempted,
      draft: { ...draft, session: outcome.value.session, objection: answer === draft.answer ? '' : answer },
    };
  const written = changeset.entries.map(({ path }) => path);
  const taken = unique([...unowned.filter((path) => written.includes(path)), ...order.mayTake(written)]);
  return {
    outcome: 'changed',
    attempted,
    draft: { ...outcome.value, assignment: widened(assignment, taken), answer: answer || draft.answer },
  };
}

/** All that a repair can change. */
function substanceOf(draft: Draft): string {
  return fingerprint([versionOf(draft), draft.builds, draft.scaffold?.hash, draft.installed]);
}

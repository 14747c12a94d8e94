// One author carries out one assignment, or mends its earlier draft.
import type { Run } from '../engine/run.ts';
import { type Changeset, combine, seal } from '../protocol/changeset.ts';
import { paragraphs } from '../protocol/markup.ts';
import { normalPath } from '../protocol/paths.ts';
import { unique } from '../protocol/words.ts';
import { isAnnouncement } from '../replies/announcement.ts';
import { accept, type Reading, sendBack } from '../replies/reading.ts';
import type { Reply } from '../replies/reply.ts';
import { type Attempt, ask, type Missed, missed } from './ask.ts';
import { briefing } from './briefing.ts';
import { Clerk } from './clerk.ts';
import { Desk, type LentSkill } from './desk.ts';
import type { Assignment, Draft } from './draft.ts';
import { insist } from './handover.ts';
import { authorPrompt, authorSystem } from './write-prompts.ts';

export interface Order {
  assignment: Assignment;
  inputs: Changeset;
  /** The draft to mend, and what is wrong with it. */
  mend?: { draft: Draft; faults: string; paths: string[] };
  guidance?: string;
  /** Skills for this conversation alone, made afresh for each seat that attempts it. */
  lend?(seat: string): LentSkill[];
}

const CORRECTIONS = 2;

/** A first draft, from the first of `seats` that can write it. */
export async function write(run: Run, seats: string[], order: Order): Promise<Draft> {
  const { role, package: id } = order.assignment;
  const { value } = await insist(run, {
    role,
    package: id,
    seats,
    attempt: (scope, seat, guidance) => writeAs(scope, seat, { ...order, guidance }),
  });
  return value;
}

export async function writeAs(run: Run, seat: string, order: Order): Promise<Attempt<Draft>> {
  const { assignment, inputs, mend } = order;
  const { role, outputs, package: id } = assignment;
  if (id) run.note('writing', { type: 'package.changed', package: id, state: 'writing', seat });

  const lent = order.lend?.(seat) ?? [];
  const desk = new Desk(mend ? combine(inputs, mend.draft.changeset) : inputs, lent);
  const clerk = new Clerk(desk, seat, outputs);
  const written = mend?.draft.changeset.entries.map(({ path }) => path) ?? [];
  const wanted = unique([
    ...(mend?.paths ?? []),
    ...written,
    ...(outputs ?? []),
    ...(assignment.reads ?? []),
  ]);
  const [project, files] = await Promise.all([briefing(run), desk.show(run, 'files', wanted)]);
  const theirs = new Set(inputs.entries.map(({ path }) => path));
  const promoted = new Set<string>();
  let answer = '';
  let reminded = false;

  const take = (reply: Reply, scope: Run): Promise<string | undefined> => {
    for (const action of reply.actions) if (action.kind === 'promote') promoted.add(normalPath(action.path));
    return clerk.take(scope, reply);
  };

  const read = async (reply: Reply, scope: Run): Promise<Reading<Draft> | Missed> => {
    if (reply.actions.some(({ kind }) => kind === 'build' || kind === 'produces')) {
      return sendBack(
        'Commands cannot be run here, so BUILD and PRODUCES have no effect. Reply without them.',
      );
    }
    const complaint = await take(reply, scope);
    // A correction is often bare blocks, or an apology; the account of the work came with the first reply.
    if (answer === '' || (!complaint && clerk.touched.size === 0)) answer = reply.answer;
    if (complaint) return sendBack(complaint);
    if (clerk.touched.size === 0 && isAnnouncement(reply.answer))
      return missed('stalled', 'It announced the work in place of doing it.');

    const own = desk.staged.entries.filter(({ path }) => !theirs.has(path));
    const unstaged = [...promoted].filter((path) => !clerk.touched.has(path) && !written.includes(path));
    for (const path of unstaged) promoted.delete(path);
    if (unstaged.length > 0)
      return sendBack(
        `PROMOTE names ${unstaged.join(', ')}, which you have not written. Write it, or name what you did write.`,
      );

    const owed = mend ? [] : (outputs ?? []).filter((path) => !clerk.touched.has(path));
    if (owed.length > 0 && !reminded) {
      reminded = true;
      return sendBack(
        `You still owe ${owed.join(', ')}. What you have sent is kept; send only what is missing. If a file that exists needs no change, say so.`,
      );
    }
    const absent = owed.filter((path) => own.length === 0 || !desk.seen.has(path));
    if (absent.length > 0) return missed('unusable', `It did not write ${absent.join(', ')}.`);

    const moved = new Set(own.filter(({ path }) => promoted.has(path)).map(({ from }) => from));
    const offered =
      promoted.size > 0 && !outputs
        ? own.filter(({ path }) => promoted.has(path) || moved.has(path) || written.includes(path))
        : own;
    return accept({
      assignment,
      seat,
      authors: unique([...(mend?.draft.authors ?? []), seat]),
      answer,
      changeset: seal(offered),
    });
  };

  return ask(run, {
    seat,
    role,
    package: id,
    system: authorSystem(project),
    prompt: paragraphs(
      authorPrompt(project, run.request.prompt, order, files),
      ...lent.map(({ guide }) => guide),
    ),
    desk,
    corrections: CORRECTIONS,
    read,
    keep: async (reply, scope) =>
      reply.actions.every(({ kind }) => kind === 'skill') && reply.flaws.length === 0
        ? undefined
        : ((await take(reply, scope)) ?? 'Your blocks are staged.'),
  });
}

// Draft, critique, revise: one seat does the work, and others advise it.
import { noteDropouts, trySeats } from '../../agent/try-seats.ts';
import type { Run } from '../../engine/run.ts';
import { seatsFor } from '../../policy/roles.ts';
import { paragraphs, tagged } from '../../protocol/text/markup.ts';
import { unique } from '../../protocol/text/words.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { write, writeAs } from '../author/write.ts';
import { renderForReview, showSections } from '../review/render-for-review.ts';
import { charter } from './charter.ts';
import { CONCLUDING } from './conclusion-prompts.ts';
import { collectOpinions, type Opinion, opinionOf } from './opinions.ts';

const BRIEF =
  'Other models will criticise your work, and you will revise it. Do it in full now, as if it were final.';
const CRITIC =
  'Another model has done this, and you are consulted on it. Say what is wrong, missing or unproven, most important first, each with its basis and what you would do. Do not redo the work or change any file. If it is right, say so in a line and invent nothing.';
const ASKING =
  '"questions" lists what only the developer can settle and the work depends on. Each stops the run, so it is usually [].';
const CRITIC_CLOSING = `End with one JSON object on a line of its own: {"confidence": 0.7, "done": false, "questions": []}
"done" is true if you concur, with no objection that matters. "confidence" is the chance, from 0 to 1, that you are right. ${ASKING}`;

/** `closing` asks for more of the footer. */
export async function propose(run: Run, closing = ''): Promise<Opinion> {
  const assignment = { role: 'lead' as const, charter: await charter(run), brief: BRIEF };
  return opinionOf(
    await write(run.scope('propose'), seatsFor(run, 'lead'), {
      assignment,
      inputs: NO_CHANGES,
      closing: footer(closing),
    }),
  );
}

export async function critique(run: Run, { draft }: Opinion, seats: string[]): Promise<Opinion[]> {
  const changes = draft.changeset.entries.length > 0 && showSections(await renderForReview(run, [draft]));
  const brief = paragraphs(CRITIC, tagged('answer', draft.answer), changes);
  return collectOpinions(run.scope('critique'), {
    role: 'consultant',
    seats,
    brief: () => brief,
    closing: CRITIC_CLOSING,
    inputs: draft.changeset,
    guidance: draft.guidance,
  });
}

/** An author that fails here keeps the work that it has done. */
export async function revise(
  run: Run,
  author: Opinion,
  remarks: Opinion[],
  answers?: string,
  closing = '',
): Promise<Opinion> {
  const { draft } = author;
  const faults =
    paragraphs(...remarks.map((remark) => tagged('consultant', remark.draft.answer))) ||
    'The developer has answered, below.';
  const order = {
    assignment: draft.assignment,
    inputs: NO_CHANGES,
    fix: { draft, faults, paths: [] },
    guidance: answers ? [answers] : [],
    closing: footer(closing),
  };
  const outcome = await trySeats(run.scope('revise'), {
    role: 'lead',
    seats: [draft.seat],
    attempt: (scope, seat) => writeAs(scope, seat, order),
  });
  noteDropouts(run, 'lead', outcome.misses);
  return outcome.ok ? opinionOf(outcome.value) : { ...author, gone: true };
}

/** Everyone's questions as one numbered list, so that the person is stopped once. */
export async function askPerson(run: Run, opinions: Opinion[]): Promise<string | undefined> {
  const questions = unique(opinions.flatMap(({ stance }) => stance.questions));
  if (questions.length === 0) return undefined;
  const detail = questions.map((question, index) => `${index + 1}. ${question}`).join('\n');
  const { text } = await run.wait('questions', {
    kind: 'question',
    title: "Answer the seats' questions",
    detail,
  });
  return `${detail}\n\n${text ? `My answers:\n${text}` : 'I leave these to you. Say what you assumed.'}`;
}

export function objectors(remarks: Opinion[]): Opinion[] {
  return remarks.filter(({ stance }) => stance.done !== true);
}

function footer(more: string): string {
  return `${CONCLUDING}\n- Add ${ASKING}${more && `\n- ${more}`}`;
}

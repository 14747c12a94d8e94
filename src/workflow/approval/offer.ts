// Checked work as it is put before a person.
import * as z from 'zod';
import type { Run } from '../../engine/run.ts';
import { Problem } from '../../protocol/problem-schema.ts';
import { Result } from '../../protocol/run/events.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { unique } from '../../protocol/text/words.ts';
import { putOnStage, resultOf } from '../checks/result.ts';
import type { CheckedWork } from '../checks/review-work.ts';
import { Draft } from '../draft.ts';
import { unreadIn } from '../review/render-for-review.ts';
import { Part } from './parts.ts';
import { researchNote } from './sources.ts';

/** Text that code sets above and below the answer, where no author can reword it, however often it is revised. */
export const Frame = z.object({
  above: z.string().optional(),
  below: z.string().optional(),
});
export type Frame = z.infer<typeof Frame>;

export const Offer = z.object({
  result: Result,
  drafts: z.array(Draft),
  frame: Frame.optional(),
  /** The stamp of the project on which it passed its gates. */
  project: z.string().optional(),
  /** What the person has left out of it. */
  leftOut: z.array(Part).optional(),
  /** Why it is offered again. */
  reason: z.string().optional(),
  /** Why the last approval wrote nothing. */
  problem: Problem.optional(),
});
export type Offer = z.infer<typeof Offer>;

/** `comment` is what the person has said since their request. */
export async function offerOf(
  run: Run,
  checked: CheckedWork,
  frame: Frame = {},
  comment?: string,
): Promise<Offer> {
  await putOnStage(run, checked);
  const bare = resultOf(checked);
  const answer = paragraphs(frame.above, bare.answer, frame.below, await researchNote(run, comment));
  const check = {
    ...bare.check,
    caveats: unique([...bare.check.caveats, ...(await unreadIn(run, checked.drafts))]),
  };
  return { result: { ...bare, answer, check }, drafts: checked.drafts, frame, project: checked.project };
}

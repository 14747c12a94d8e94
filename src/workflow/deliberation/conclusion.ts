// How a deliberation ends: a recommendation by a seat, and around it a record that code writes and no seat can reword.
import type { Run } from '../../engine/run.ts';
import { seatsFor, startingWith } from '../../policy/roles.ts';
import { type Conclusion, type Ended, letterOf } from '../../protocol/run/deliberation.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { listOf } from '../../protocol/text/words.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { write } from '../author/write.ts';
import type { Outcome } from '../finish.ts';
import { guidanceOf } from '../guidance.ts';
import { charter } from './charter.ts';
import { CHAIR, CONCLUDING, DISSENT, showConclusion, showOtherTakes } from './conclusion-prompts.ts';
import { showTakes } from './debate.ts';
import { type Opinion, opinionOf, takeOf } from './opinions.ts';

export interface Deliberation {
  /** What the body is called, such as "Council". */
  name: string;
  invited: string[];
  opinions: Opinion[];
  ended: Ended;
  /** More for the chair to weigh. */
  evidence?: string;
  /** More for the person to read above the answer. */
  remark?: string;
}

/** A chair draws the takes together. If it fails, the next seat takes the chair. */
export async function synthesise(
  run: Run,
  { name, invited, opinions, ended, evidence, remark }: Deliberation,
): Promise<Outcome> {
  const present = opinions.map(({ draft }) => draft.seat);
  const absent = invited.filter((seat) => !opinions.some(({ draft, gone }) => draft.seat === seat && !gone));
  const lost = absent.length > 0 ? ` ${listOf(absent)} dropped out.` : '';
  if (opinions.length < 2) {
    return {
      drafts: opinions.map(({ draft }) => draft),
      above: `**Only ${listOf(present)} answered, so this is one seat's view and not a ${name.toLowerCase()}'s.**${lost}`,
    };
  }

  const chairs = startingWith(run, ...seatsFor(run, 'synthesizer').filter((seat) => !absent.includes(seat)));
  const assignment = {
    role: 'synthesizer' as const,
    charter: await charter(run),
    brief: paragraphs(CHAIR, showTakes(opinions), evidence),
  };
  const chair = opinionOf(
    await write(run.scope('chair'), chairs, {
      assignment,
      inputs: NO_CHANGES,
      guidance: guidanceOf(...opinions.map(({ draft }) => draft)),
      closing: `${CONCLUDING}\n${DISSENT}`,
    }),
  );

  const named = chair.stance.dissent;
  const readable = named?.every((letter) => opinions.some((_, place) => letterOf(place) === letter));
  // A member's own word that it still disagrees outweighs the chair's silence.
  const dissenters = opinions.filter(
    ({ stance }, place) => stance.done === false || (readable && named?.includes(letterOf(place))),
  );
  const others = opinions.filter((opinion) => !dissenters.includes(opinion)).map(takeOf);
  const outcome = conclude(run, chair, { ended, dissenters, heard: opinions });
  return {
    ...outcome,
    above: paragraphs(
      `**${name} of ${listOf(present)}, chaired by ${chair.draft.seat}.**${lost}`,
      outcome.above,
      remark,
    ),
    below: paragraphs(outcome.below, showOtherTakes(others, !readable)),
  };
}

export function conclude(
  run: Run,
  { draft, stance }: Opinion,
  { ended, dissenters, heard }: { ended: Ended; dissenters: Opinion[]; heard: Opinion[] },
): Outcome {
  const conclusion: Conclusion = {
    ended,
    dissent: dissenters.map(takeOf),
    options: stance.options,
    actions: stance.actions,
  };
  run.note('ended', { type: 'deliberation.ended', conclusion });
  return { drafts: [draft], ...showConclusion(conclusion, heard.map(takeOf)) };
}

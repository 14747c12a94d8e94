// One round of a deliberation: seats speak in parallel, in text, and say how sure they are.
import { panel } from '../../agent/panel.ts';
import type { Run } from '../../engine/run.ts';
import type { Take } from '../../protocol/run/deliberation.ts';
import type { Role } from '../../protocol/seats.ts';
import { type Changeset, NO_CHANGES } from '../../protocol/work/changeset.ts';
import { readStance, type Stance } from '../../replies/decisions/stance.ts';
import { writeAs } from '../author/write.ts';
import type { Draft } from '../draft.ts';
import { charter } from './charter.ts';

/** A draft whose footer has been read and taken off. */
export interface Opinion {
  draft: Draft;
  stance: Stance;
  /** The seat has dropped out since it said this. */
  gone?: boolean;
}

export interface Poll {
  role: Role;
  seats: string[];
  brief(seat: string): string;
  /** Asks for the footer. */
  closing: string;
  /** Staged files that they speak about. */
  inputs?: Changeset;
  essential?: boolean;
  guidance?: string[];
}

export async function collectOpinions(
  run: Run,
  { role, seats, brief, closing, inputs = NO_CHANGES, essential, guidance = [] }: Poll,
): Promise<Opinion[]> {
  const rules = await charter(run);
  const answers = await panel(run, {
    role,
    seats,
    essential,
    attempt: (scope, seat, _place, said) =>
      writeAs(scope, seat, {
        assignment: { role, charter: rules, brief: brief(seat), outputs: [] },
        inputs,
        closing,
        guidance: [...guidance, ...said],
      }),
  });
  return answers.map(({ value }) => opinionOf(value));
}

export function opinionOf(draft: Draft): Opinion {
  const stance = readStance(draft.answer);
  return { draft: { ...draft, answer: stance.text }, stance };
}

export function takeOf({ draft, stance }: Opinion): Take {
  return { seat: draft.seat, text: draft.answer, confidence: stance.confidence, done: stance.done };
}

export function noteRound(run: Run, round: number, opinions: Opinion[]): void {
  run.note('heard', { type: 'panel.heard', round, takes: opinions.map(takeOf) });
}

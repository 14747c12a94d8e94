// One lead answers, or makes the change. It may pull in specialists.

import type { Run } from '../engine/run.ts';
import { delegation } from '../moves/delegate.ts';
import type { Outcome } from '../moves/finish.ts';
import { guided } from '../moves/guidance.ts';
import { questionFrom } from '../moves/question.ts';
import { write } from '../moves/write.ts';
import { seatsFor } from '../policy/roles.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';

export async function focused(run: Run, brief?: string): Promise<Outcome> {
  // A seat that takes over is told what its predecessor was.
  const answers: string[] = [];
  const draft = await write(run.scope('lead'), seatsFor(run, 'lead'), {
    assignment: { role: 'lead', brief },
    inputs: NO_CHANGES,
    guidance: answers,
    lend: (seat) => [...delegation(run, [seat]), questionFrom(seat, (answer) => answers.push(answer))],
  });
  return guided({ drafts: [draft] }, answers);
}

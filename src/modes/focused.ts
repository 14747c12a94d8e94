// One lead answers, or makes the change. It may pull in specialists.

import type { Run } from '../engine/run.ts';
import { delegation } from '../moves/delegate.ts';
import type { Outcome } from '../moves/finish.ts';
import { questionFrom } from '../moves/question.ts';
import { write } from '../moves/write.ts';
import { seatsFor } from '../policy/roles.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';

export async function focused(run: Run, brief?: string): Promise<Outcome> {
  const draft = await write(run.scope('lead'), seatsFor(run, 'lead'), {
    assignment: { role: 'lead', brief },
    inputs: NO_CHANGES,
    lend: (seat) => [...delegation(run, [seat]), questionFrom(seat)],
  });
  return { drafts: [draft] };
}

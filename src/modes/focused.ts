// One lead answers, or makes the change.
import type { Run } from '../engine/run.ts';
import type { Outcome } from '../moves/finish.ts';
import { write } from '../moves/write.ts';
import { seatsFor } from '../policy/roles.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';

export async function focused(run: Run): Promise<Outcome> {
  const draft = await write(run.scope('lead'), seatsFor(run, 'lead'), {
    assignment: { role: 'lead' },
    inputs: NO_CHANGES,
  });
  return { drafts: [draft] };
}

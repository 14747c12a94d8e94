// The step that writes to the project. It takes no signal: a stop waits for it, so none can leave half a change.
import { GangError, type Problem } from '../protocol/problem.ts';
import { type Changeset, seal } from '../protocol/work/changeset.ts';
import type { Execution } from './execution.ts';

export async function deliverOnce(
  execution: Execution,
  key: string,
  { entries }: Changeset,
): Promise<Problem | undefined> {
  const recorded = execution.replay.deliveries.get(key);
  if (recorded) return recorded.problem;
  const changeset = seal(entries);
  if (!execution.replay.isApproved(changeset.hash))
    throw new GangError(
      'forbidden',
      'Nobody approved this change, so it was not delivered.',
      'Start a new run.',
    );

  const { log, deliver } = execution.environment;
  const subject = { key, changeset: changeset.hash };
  return execution.perform(async () => {
    execution.record({ type: 'delivery.started', ...subject });
    await log.flush();
    const problem = await deliver(changeset, async (receipt) => {
      execution.record({ type: 'delivery.finished', ...subject, receipt });
      // The line is written, so the delivery stands whether or not the disk confirms it.
      await log.flush().catch(() => {});
    });
    if (problem) execution.record({ type: 'delivery.finished', ...subject, problem });
    return problem;
  });
}

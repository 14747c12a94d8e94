// A retried submission starts one run. Its key names the run, so that holds across restarts and processes.
import { fingerprint, sha256 } from '../protocol/hash.ts';
import type { ParsedInputOf } from '../protocol/operations.ts';
import { GangError } from '../protocol/problem.ts';
import { RUN_ID_LENGTH } from '../store/layout.ts';
import type { Parts } from './operations/handlers.ts';
import { startRun } from './start.ts';

export async function submit(input: ParsedInputOf<'run.start'>, parts: Parts): Promise<string> {
  const { idempotencyKey: key } = input;
  if (key === undefined) return startRun(input, parts);
  const [id, submission] = [sha256(key).slice(0, RUN_ID_LENGTH), fingerprint(input)];
  if (!parts.history.hasBegun(id)) await startRun(input, parts, { id, submission });
  if (parts.history.state(id).start.submission === submission) return id;
  throw new GangError(
    'conflict',
    `That idempotency key was used for another request, the run ${id}.`,
    'Repeat that request exactly, or use a new key. Nothing was started.',
  );
}

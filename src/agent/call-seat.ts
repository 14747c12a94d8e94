// One turn's call to a seat, with its retries and fallback models.
import type { Call, CallResult } from '../engine/ports/seats.ts';
import type { Run } from '../engine/run.ts';
import { isTimeout, type SeatFailure } from '../protocol/seats.ts';

const OUTAGES: SeatFailure['kind'][] = [
  'missing',
  'auth',
  'quota',
  'rate_limit',
  'server',
  'network',
  'timeout',
  'model',
  'crashed',
];
const AGAIN = 'Run the evaluation again once the seat is ready; finished calls are not made again.';

/** Every attempt is a call of its own: it is in the audit trail and counts against the limits. */
export async function callSeat(run: Run, call: Call): Promise<CallResult> {
  let failures: SeatFailure[] = [];
  let model: string | undefined;
  for (let attempt = 1; ; attempt++) {
    const result = await run.call(`call:${attempt}`, { ...call, model });
    const timeout = failures.find(isTimeout);
    if (result.ok || result.failure.kind === 'cut_off') {
      if (timeout) noteRescue(run, call, timeout, model);
      return result;
    }
    failures.push(result.failure);
    const retry = await run.step(`retry:${attempt}`, failures, ({ seats }, signal) =>
      seats.retry(call.seat, failures, signal),
    );
    if (!retry && run.trial && OUTAGES.includes(result.failure.kind)) {
      // To go on without the seat would measure another line-up.
      const error = {
        code: 'no_seat',
        message: `${call.seat}: ${result.failure.message}`,
        hint: AGAIN,
      } as const;
      await run.halt(`outage:${attempt}`, { status: 'paused', error });
      [failures, model] = [[], undefined];
      continue;
    }
    if (!retry) return timeout ? { ...result, failure: following(timeout, result.failure) } : result;
    model = retry.model;
  }
}

/** A timeout is never hidden by the answer that came after it. */
function noteRescue(run: Run, { seat, role }: Call, timeout: SeatFailure, model?: string): void {
  const rescue =
    model === timeout.model ? 'A retry' : model ? `Its fallback model ${model}` : 'Its own model';
  run.note('timed-out', {
    type: 'seat.dropped',
    seat,
    role,
    reason: `${timeout.message} ${rescue} answered.`,
  });
}

/** Nor is it hidden by a later failure of another kind. */
function following(timeout: SeatFailure, last: SeatFailure): SeatFailure {
  if (timeout.message === last.message) return last;
  const kind = timeout.kind === 'timeout' ? timeout.kind : last.kind;
  return { ...last, kind, message: `${timeout.message} Then: ${last.message}` };
}

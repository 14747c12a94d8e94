// The step that costs money: admitted before it starts, and on disk before anything builds on it.
import type { EventOf } from '../protocol/events.ts';
import { refuseCall } from './budget.ts';
import type { Execution } from './execution.ts';
import type { Call, Message, SeatResult, Turn } from './ports/seats.ts';
import type { Blobs } from './ports/store.ts';

export function makeCall(execution: Execution, key: string, input: string, call: Call): Promise<SeatResult> {
  const { world, log, onDelta } = execution.surroundings;
  const { seat: id, role } = call;

  return execution.perform(async (signal) => {
    const [system, messages, turns] = await Promise.all([
      world.blobs.put(call.system),
      Promise.all(
        call.messages.map(async ({ text, ...rest }) => ({ ...rest, blob: await world.blobs.put(text) })),
      ),
      Promise.all(call.messages.map((message) => withImages(message, world.blobs))),
    ]);
    return world.bench.use(id, async (seat) => {
      signal.throwIfAborted();
      // Nothing is awaited between the check and the record, so parallel calls cannot overshoot together.
      const refusal = refuseCall(execution.state);
      if (refusal) return execution.block(refusal);
      execution.record({
        type: 'call.started',
        key,
        input,
        seat: id,
        role,
        package: call.package,
        system,
        messages,
      });

      const began = Date.now();
      const onText = (text: string): void => onDelta({ key, seat: id, role, text });
      const result = await seat.ask(
        { ...call, messages: turns, run: execution.state.start.run, onText },
        signal,
      );
      // A reply that beat the stop is paid for and kept. A failure may be the stop's own doing.
      if (!result.ok) signal.throwIfAborted();

      const outcome = result.ok ? { reply: await world.blobs.put(result.text) } : { failure: result.failure };
      const spent = { model: result.model, usage: result.usage ?? {}, ms: Date.now() - began };
      execution.record({ type: 'call.finished', key, input, seat: id, ...outcome, ...spent });
      await log.flush();
      return recordedResult(execution, outcome);
    });
  });
}

async function withImages({ images = [], ...message }: Message, blobs: Blobs): Promise<Turn> {
  const loading = images.map(async ({ hash, mediaType }) => ({ mediaType, bytes: await blobs.get(hash) }));
  return { ...message, images: await Promise.all(loading) };
}

export async function recordedResult(
  execution: Execution,
  { reply, failure }: Pick<EventOf<'call.finished'>, 'reply' | 'failure'>,
): Promise<SeatResult> {
  if (reply === undefined)
    return { ok: false, failure: failure ?? { kind: 'empty', message: 'No reply was recorded.' } };
  const bytes = await execution.scheduler.track(() => execution.surroundings.world.blobs.get(reply));
  return { ok: true, text: bytes.toString() };
}

// The step that costs money: admitted before it starts, and on disk before anything builds on it.
import type { EventOf, RunStart } from '../protocol/run/events.ts';
import type { RunState } from '../protocol/run/state.ts';
import type { Role } from '../protocol/seats.ts';
import { paragraphs } from '../protocol/text/markup.ts';
import { MASKING_NOTE, Masker } from '../protocol/text/secrets.ts';
import { billingOf, nearLimit, refuseCall } from './budget/limits.ts';
import { CostReservations, rangeOf } from './budget/reservations.ts';
import { costWarning, warningAfter } from './call-warnings.ts';
import type { Execution } from './execution.ts';
import { lateWordsFor } from './outgoing.ts';
import type { Call, Message, Quote, Seat, SeatRequest, SeatResult } from './ports/seats.ts';
import type { Recorded } from './transcripts.ts';

export const BYTES_PER_TOKEN = 3;
const LEADING: Role[] = ['lead', 'architect', 'synthesizer'];
const RESERVATIONS = new WeakMap<Execution, CostReservations>();

export function makeCall(
  execution: Execution,
  key: string,
  input: string,
  call: Call,
  salt: string,
): Promise<SeatResult> {
  const { services, log, shared } = execution.environment;
  const { seat: id, role, after } = call;

  const budget = (): RunState => shared?.viewOf(execution.state, id) ?? execution.state;

  return execution.perform(async (signal) => {
    const earlier = after === undefined ? undefined : await execution.transcripts.of(after);
    const hurry = nearLimit(execution.state, call);
    const { lateWords, steers, prompts, calls } = execution.replay;
    const steered = steers.length;
    const fresh = steers.slice(prompts.get(after ?? '')?.steers);
    const late = lateWordsFor(call, earlier?.turns ?? [], { words: lateWords, fresh }, salt);
    const recorded = await store(execution, call, paragraphs(late, hurry?.notice), salt);
    const prompt = await execution.transcripts.extended(earlier, recorded);
    const added = prompt.bytes - (earlier?.bytes ?? 0);
    const tokens = Math.round(
      (tokensRead(calls.get(after ?? '')) || (earlier?.bytes ?? 0) / BYTES_PER_TOKEN) +
        added / BYTES_PER_TOKEN,
    );
    const typing = execution.live.show({
      kind: 'reply',
      key,
      seat: id,
      role,
      package: call.package,
      text: '',
    });
    let typed = '';
    const request: SeatRequest = {
      seat: id,
      role,
      package: call.package,
      model: call.model,
      key,
      after,
      system: prompt.system,
      tools: prompt.tools,
      messages: prompt.turns,
      run: execution.state.start.run,
      thrifty: isThrifty(execution.state.start, call),
      onText(text) {
        typed += text;
        typing.set(typed);
      },
    };

    const send = async (seat: Seat, quote: Quote): Promise<SeatResult> => {
      execution.record({
        type: 'call.started',
        key,
        input,
        seat: id,
        role,
        package: call.package,
        ...recorded,
        progress: call.turn ? { turn: call.turn, tokens } : undefined,
        steers: steered || undefined,
        warning:
          [costWarning(execution.state, id, quote), hurry?.warning].filter(Boolean).join('\n') || undefined,
      });
      const began = Date.now();
      const { limits, usage: sofar } = budget();
      const usdLeft = limits.usd === undefined ? undefined : limits.usd - (sofar.usd ?? 0);
      const result = await seat
        .ask({ ...request, usdLeft, timeout: limits.timeout }, signal)
        .finally(typing.end);
      // A reply that beat the stop is paid for and kept. A failure may be the stop's own doing.
      if (!result.ok) signal.throwIfAborted();

      const outcome = result.ok
        ? await storeReply(execution, result)
        : { failure: { ...result.failure, message: await services.concealKeys(result.failure.message) } };
      const { model, usage = {} } = result;
      const warning = warningAfter(execution.state, call, result);
      const spent = { model, usage, warning, ms: Date.now() - began };
      execution.record({ type: 'call.finished', key, input, seat: id, ...outcome, ...spent });
      await log.flush();
      return recordedResult(execution, outcome);
    };

    return services.seats.use(id, async (seat) => {
      const quote = execution.state.limits.usd === undefined ? 'never' : await seat.quote(request);
      const reservations = shared?.reservations ?? reservationsOf(execution);
      for (;;) {
        signal.throwIfAborted();
        const range = rangeOf(
          quote,
          [...execution.replay.calls.values()].filter((made) => made.seat === id),
          billingOf(execution.state, id),
        );
        // Nothing is awaited between the check and the record, so parallel calls cannot overshoot together.
        const ofAll = shared && refuseCall(budget(), call, quote, range.least);
        if (ofAll) shared.refusal = ofAll.error?.message;
        const refusal = ofAll || refuseCall(execution.state, call, quote, range.least);
        if (refusal) return execution.block(refusal);
        const crowd = reservations.crowded(budget(), range);
        if (!crowd) return reservations.holding(range, send(seat, quote));
        await crowd;
      }
    });
  });
}

/** The prompt of one request, as its provider counted it. Zero if it did not. */
function tokensRead(call: EventOf<'call.finished'> | undefined): number {
  return (call?.usage.input ?? 0) / (call?.usage.requests ?? 1);
}

function reservationsOf(execution: Execution): CostReservations {
  const reservations = RESERVATIONS.get(execution) ?? new CostReservations();
  RESERVATIONS.set(execution, reservations);
  return reservations;
}

/** Low-quota mode spares the lead's seat, and the lead's work on whichever seat takes it over. */
function isThrifty({ lowQuota, roster, roles }: RunStart, { seat, role }: Call): boolean {
  const lead = roster.find(({ id }) => id === roles.lead) ?? roster[0];
  return lowQuota === true && seat !== lead?.id && !LEADING.includes(role);
}

/** Masks and stores what the call adds: the reply that it follows, and its own messages, which `postscript` ends. */
async function store(
  { environment, replay, transcripts }: Execution,
  { after, system, tools, messages }: Call,
  postscript: string,
  salt: string,
): Promise<Recorded> {
  const { blobs, concealKeys } = environment.services;
  const put = async (text: string): Promise<string> =>
    blobs.put(await concealKeys(new Masker(salt).mask(text)));
  const record = async (message: Message): Promise<Recorded['messages'][number]> => {
    const { role, text, images, results } = message;
    const stored = results?.map(async ({ text, ...result }) => ({ ...result, blob: await put(text) }));
    const blob = await put(message === messages.at(-1) ? paragraphs(text, postscript) : text);
    return { role, blob, images, results: stored && (await Promise.all(stored)) };
  };
  const [earlier, { reply, turn } = {}] = [await transcripts.recorded(after), replay.calls.get(after ?? '')];
  const replied = reply
    ? [{ role: 'assistant' as const, blob: await put(String(await blobs.get(reply))), turn }]
    : [];
  return {
    after,
    // The note is there before any credential is, since nothing that was sent may change.
    system: earlier?.system ?? (await put(paragraphs(system, MASKING_NOTE))),
    tools: earlier ? undefined : tools && (await blobs.put(await concealKeys(JSON.stringify(tools)))),
    messages: [...replied, ...(await Promise.all(messages.map(record)))],
  };
}

/** Its calls and signatures are not masked: they go back as they came, and hold only what the model wrote. */
async function storeReply(
  { environment }: Execution,
  { text, calls, native, by }: SeatResult & { ok: true },
): Promise<{ reply: string; turn?: string }> {
  const { blobs, concealKeys } = environment.services;
  const put = async (content: string): Promise<string> => blobs.put(await concealKeys(content));
  const hasParts = calls !== undefined || native !== undefined;
  return {
    reply: await put(text),
    turn: hasParts ? await put(JSON.stringify({ calls, native, by })) : undefined,
  };
}

export async function recordedResult(
  { scheduler, environment, transcripts }: Execution,
  { reply, turn, failure }: Pick<EventOf<'call.finished'>, 'reply' | 'turn' | 'failure'>,
): Promise<SeatResult> {
  if (reply === undefined)
    return { ok: false, failure: failure ?? { kind: 'empty', message: 'No reply was recorded.' } };
  return scheduler.track(async () => ({
    ok: true,
    text: (await environment.services.blobs.get(reply)).toString(),
    calls: (await transcripts.partsOf(turn)).calls,
  }));
}

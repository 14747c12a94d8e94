// One call to one seat: which model, how long a silence, what it cost, and no key in what comes back.
import type { Quote, SeatRequest, SeatResult } from '../engine/ports/seats.ts';
import { messageOf } from '../protocol/problem.ts';
import type { Price } from '../protocol/seats.ts';
import { MAX } from '../protocol/size-limits.ts';
import { count } from '../protocol/text/words.ts';
import { affordableTokens, outputCap, priced, pricedInPart, quoteFor } from './cost/pricing.ts';
import { isCachedForAnHour, withHourlyWrites } from './cost/prompt-cache.ts';
import { ResponseCache } from './cost/response-cache.ts';
import { isTransient } from './health/retry.ts';
import { CALL_LIMIT, silenceOf, Watchdog } from './health/silence.ts';
import { historyFor } from './history.ts';
import { masked, maskedStream, withoutEchoes } from './keys/secret-keys.ts';
import { meets } from './model-names.ts';
import type { Profile } from './profile.ts';
import { type Answer, cutOff, failure, onlyReasoning } from './transport.ts';

const MESSAGE_CHARS = 600;

export async function quote(seat: Profile, given: SeatRequest): Promise<Quote> {
  const request = await settle(seat, given);
  const price = await priceOf(seat, request);
  if (price) return quoteFor(price, request, capOf(seat, request), seat.is.traits.takesCap);
  return seat.is.traits.reportsCost ? 'afterwards' : 'never';
}

export async function exchange(seat: Profile, given: SeatRequest, signal: AbortSignal): Promise<SeatResult> {
  const { config, access, login } = seat.is;
  const request = await settle(seat, given);
  const { model } = request;
  const cache = config.cache
    ? new ResponseCache(access.folder, [seat.identity, config.effort], request)
    : undefined;
  const kept = await cache?.take();
  if (kept) {
    request.onText(kept.text);
    return kept;
  }

  const { low, ...result } = await watched(seat, await withinLimit(seat, request), signal);
  const answered = result.model && masked(result.model, seat.secret);
  const spent = {
    model: answered ?? model,
    usage: priced(result.usage, await priceOf(seat, request, answered)),
  };
  if (result.ok) {
    const { native, calls } = result;
    const reply = {
      text: masked(result.text, seat.secret),
      ...(request.tools && { calls: calls?.length ? calls : undefined, native, by: seat.writer(model) }),
    };
    await Promise.all([seat.record.answered(model, low), cache?.put(reply, spent.model)]);
    const wasBlind = !seat.facts(model).vision;
    return { ok: true, ...reply, ...spent, wasBlind, warning: warningOf(seat, request, answered) };
  }
  // A key is masked before the message is cut, or half of it would stay.
  const fault = {
    ...result.failure,
    message: shortened(withoutEchoes(result.failure.message, access)),
    model,
  };
  // One passing fault says little; the pool notes it when the retries are spent.
  // One run's short timeout says nothing of the seat's health in other runs.
  if (!signal.aborted && !isTransient(fault) && fault.limit !== CALL_LIMIT)
    await seat.record.failed(fault, login);
  const warning = fault.kind === 'tools' && `${seat.is.id} is sent text in place of tools. ${fault.message}`;
  return { ok: false, failure: fault, ...spent, ...(warning && { warning }) };
}

/** The request as this seat gets it. */
async function settle(seat: Profile, request: SeatRequest): Promise<SeatRequest> {
  const { models, cheapModel } = seat;
  const choices = request.thrifty && cheapModel ? [cheapModel, ...models] : models;
  const model = request.model ?? ((await seat.firstFit(choices)) ?? { model: models[0] }).model;
  const messages = historyFor(seat.writer(model), request.messages, seat.facts(model).vision === true);
  return { ...request, model, system: request.system.toWellFormed(), messages };
}

async function priceOf(seat: Profile, request: SeatRequest, answered?: string): Promise<Price | undefined> {
  const price = await seat.price(request.model, answered);
  return price && isCachedForAnHour(seat.is.config, request) ? withHourlyWrites(price) : price;
}

function capOf(seat: Profile, request: SeatRequest): number {
  return outputCap(seat.is.config, seat.facts(request.model), request);
}

async function withinLimit(seat: Profile, request: SeatRequest): Promise<SeatRequest> {
  const price = request.usdLeft !== undefined && (await priceOf(seat, request));
  const { takesCap, needsCap } = seat.is.traits;
  if (!price || !takesCap) return request;
  const cap = capOf(seat, request);
  return {
    ...request,
    affordableTokens: affordableTokens(price, request, cap) ?? (needsCap ? cap : undefined),
  };
}

async function watched(seat: Profile, request: SeatRequest, signal: AbortSignal): Promise<Answer> {
  // A stop may have come while the request was made ready, and no listener would hear of it any more.
  if (signal.aborted) return failure('crashed', 'It was stopped before it was sent.');
  const { config, transport, traits, access } = seat.is;
  const watchdog = new Watchdog({ ...silenceOf(config, traits.silence), call: request.timeout });
  const live = maskedStream(seat.secret, request.onText);
  const flood = new AbortController();
  let written = 0;
  const onText = (text: string): void => {
    written += text.length;
    if (written > MAX.replyChars) flood.abort();
    else live.write(text);
  };
  const onArguments = (json: string): void => {
    written += json.length;
    if (written > MAX.replyChars) flood.abort();
    else watchdog.alive();
  };
  const result: Answer = await transport
    .ask(config, {
      ...access,
      request: { ...request, onText },
      facts: seat.facts(request.model),
      signal: AbortSignal.any([signal, watchdog.signal, flood.signal]),
      alive: watchdog.alive,
      onArguments,
      connected: watchdog.connected,
      // Some servers hold a call back until it is whole, and a long one would look like a dead connection.
      writing: request.tools && !config.timeouts?.connection ? () => {} : watchdog.connected,
    })
    .catch((error: unknown) => failure('crashed', messageOf(error)))
    .finally(() => watchdog.stop());
  if (flood.signal.aborted)
    return failure(
      'rejected',
      `It was stopped at the limit for a reply, ${count(MAX.replyChars, 'character')}.`,
    );
  if (!result.ok) {
    const { usage = {} } = result;
    const isUncounted = written > 0 && usage.usd === undefined && isTransient(result.failure);
    const price = isUncounted && (await priceOf(seat, request));
    return {
      ...result,
      ...watchdog.verdict,
      ...(price && { usage: pricedInPart(usage, price, request, written) }),
    };
  }
  live.end();
  // Not every program tells of a cut, but a reply that used all of its cap was cut.
  if ((result.usage?.output ?? 0) >= (request.affordableTokens ?? Number.POSITIVE_INFINITY))
    return { ...result, ...cutOff() };
  if (result.calls?.length)
    return request.tools
      ? result
      : { ...result, ...failure('refusal', 'It called a tool, and was offered none.') };
  if (isThoughtAlone(result.text)) return { ...result, ...onlyReasoning() };
  return result.text.trim() ? result : { ...result, ...failure('empty', 'Its reply was empty.') };
}

/** Local models put their reasoning into the reply, between tags. */
function isThoughtAlone(text: string): boolean {
  const [, ...after] = text.split(/<\/think(?:ing)?>/i);
  return /^\s*<think(?:ing)?>/i.test(text) && !after.join('').trim();
}

function warningOf(
  { is: { id, config }, cheapModel }: Profile,
  { model, thrifty }: SeatRequest,
  answered?: string,
): string | undefined {
  // llama.cpp answers under the name of its file, whatever it is asked for.
  if (model && answered && !answered.endsWith('.gguf') && !meets(answered, model))
    return `${id} is pinned to ${model}, but ${answered} answered.`;
  const isFallback = model !== config.model && !(thrifty && model === cheapModel);
  return isFallback ? `${id} answered with its fallback model ${model}.` : undefined;
}

/** A program says what went wrong either first or last. */
function shortened(message: string): string {
  const line = message.trim().replace(/\s+/g, ' ');
  const half = MESSAGE_CHARS / 2;
  return line.length <= MESSAGE_CHARS ? line : `${line.slice(0, half)} … ${line.slice(-half)}`;
}

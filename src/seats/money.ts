// What a call may cost, and what it did cost where the provider does not say.
import type { Quote, SeatRequest } from '../engine/ports/seats.ts';
import type { SeatConfig } from '../protocol/seat-config.ts';
import type { CallUsage, Price } from '../protocol/seats.ts';
import type { ModelFacts } from './transport.ts';

const CHARS_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 1600;
const USUAL_OUTPUT_CAP = 32_000;
/** Dense text takes more tokens than the estimate, and writing a prompt cache costs extra. */
const INPUT_MARGIN = 2;
const SMALLEST_CAP = 1024;

export function tokensIn({ system, messages }: SeatRequest): number {
  const chars = messages.reduce((sum, { text }) => sum + text.length, system.length);
  return (
    Math.ceil(chars / CHARS_PER_TOKEN) + messages.flatMap(({ images }) => images).length * TOKENS_PER_IMAGE
  );
}

/** Providers refuse a cap that does not fit in the window beside the prompt. */
export function outputCap(
  config: SeatConfig,
  { maxOutput, window }: ModelFacts,
  request: SeatRequest,
): number {
  if (request.affordableTokens) return request.affordableTokens;
  if ('maxTokens' in config && config.maxTokens) return config.maxTokens;
  const room = window ? Math.max(SMALLEST_CAP, window - tokensIn(request) * INPUT_MARGIN) : USUAL_OUTPUT_CAP;
  return Math.min(USUAL_OUTPUT_CAP, maxOutput ?? USUAL_OUTPUT_CAP, room);
}

/** The cap that keeps a reply within the cost limit, where the usual `cap` would not. */
export function affordableTokens(price: Price, request: SeatRequest, cap: number): number | undefined {
  if (request.usdLeft === undefined || price.output === 0) return undefined;
  const left = request.usdLeft - costOf(price, { input: tokensIn(request) * INPUT_MARGIN });
  const tokens = Math.max(SMALLEST_CAP, Math.floor((left * 1e6) / price.output));
  return tokens < cap ? tokens : undefined;
}

/** A seat is not called without the money for the shortest cap that it can be held to, or else for a whole reply. */
export function quoteFor(price: Price, request: SeatRequest, cap: number, takesCap = false): Quote {
  const input = tokensIn(request) * INPUT_MARGIN;
  return {
    least: costOf(price, { input, output: takesCap ? Math.min(cap, SMALLEST_CAP) : cap }),
    most: costOf(price, { input, output: cap }),
  };
}

/** A reported cost stands. Without a price or a count of tokens, the cost stays unknown. */
export function priced(usage: CallUsage = {}, price: Price | undefined): CallUsage {
  if (usage.usd !== undefined || !price) return usage;
  if (price.input === 0 && price.output === 0) return { ...usage, usd: 0 };
  if (usage.input === undefined || usage.output === undefined) return usage;
  return { ...usage, usd: costOf(price, usage), estimated: true };
}

function costOf(price: Price, { input = 0, cached = 0, cacheWrite = 0, output = 0 }: CallUsage): number {
  const fresh = Math.max(0, input - cached - cacheWrite) * price.input;
  const reused = cached * (price.cached ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
  return (fresh + reused + output * price.output) / 1e6;
}

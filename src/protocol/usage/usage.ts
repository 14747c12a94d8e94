// What a run has spent.
import * as z from 'zod';
import type { CallUsage } from '../seats.ts';
import { count } from '../text/words.ts';

export const Usage = z.object({
  calls: z.number(),
  input_tokens: z.number(),
  cached_tokens: z.number(),
  output_tokens: z.number(),
  /** The sum over the calls whose cost is known; null when there is none. */
  usd: z.number().nullable(),
  priced_calls: z.number(),
  /** How many of the priced calls were priced from a list, and how many came from the response cache. */
  estimated_calls: z.number(),
  reused_calls: z.number(),
});
export type Usage = z.infer<typeof Usage>;

export const NO_USAGE: Usage = {
  calls: 0,
  input_tokens: 0,
  cached_tokens: 0,
  output_tokens: 0,
  usd: null,
  priced_calls: 0,
  estimated_calls: 0,
  reused_calls: 0,
};

export function addUsage(total: Usage, call: CallUsage): Usage {
  const { requests = 1 } = call;
  return {
    ...total,
    // The first was counted when it began.
    calls: total.calls + requests - 1,
    input_tokens: total.input_tokens + (call.input ?? 0),
    cached_tokens: total.cached_tokens + (call.cached ?? 0),
    output_tokens: total.output_tokens + (call.output ?? 0),
    usd: call.usd === undefined ? total.usd : (total.usd ?? 0) + call.usd,
    priced_calls: total.priced_calls + (call.usd === undefined ? 0 : requests),
    estimated_calls: total.estimated_calls + (call.estimated ? requests : 0),
    reused_calls: total.reused_calls + (call.reused ? 1 : 0),
  };
}

export function dollars(usd: number): string {
  return usd > 0 && usd < 0.0001 ? 'under $0.0001' : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

/** The part of the input that providers read from their prompt caches, from 0 to 1. Undefined if none was counted. */
export function cachedShare({ input_tokens, cached_tokens }: Usage): number | undefined {
  return input_tokens > 0 ? Math.min(1, cached_tokens / input_tokens) : undefined;
}

export function describeUsage(usage: Usage): string {
  const { calls, usd, priced_calls, estimated_calls, reused_calls } = usage;
  if (calls === 0) return 'no calls';
  const percent = Math.round((cachedShare(usage) ?? 0) * 100);
  const reused = reused_calls > 0 ? ` (${reused_calls} from the cache)` : '';
  const made = `${count(calls, 'call')}${reused}${percent > 0 ? `, ${percent}% of input cached` : ''}`;
  if (usd === null) return `${made}, cost unknown`;
  const unknown = calls > priced_calls ? ` plus ${calls - priced_calls} of unknown cost` : '';
  return `${made}, ${dollars(usd)}${estimated_calls > 0 ? ' estimated' : ''}${unknown}`;
}

/** One call's tokens and cost. */
export function describeCall({ input, cached, output, usd, estimated, reused }: CallUsage): string {
  if (reused) return 'from the cache';
  const cost = usd === undefined ? 'cost unknown' : `${dollars(usd)}${estimated ? ' estimated' : ''}`;
  if (input === undefined || output === undefined) return cost;
  return `${count(input, 'token')} in${cached ? ` (${cached} cached)` : ''}, ${output} out, ${cost}`;
}

// OpenAI's chat completions: the reply, put together from its pieces.
import type OpenAI from 'openai';
import type { SeatResult } from '../../engine/ports/seats.ts';
import type { CallUsage } from '../../protocol/seats.ts';
import { cutOff, type Exchange, endedEarly, failure, onlyReasoning } from '../transport.ts';
import { type Fault, reported, type StreamReader } from './endpoint.ts';
import { argumentsIn, callWasLost, withIds } from './tool-calls.ts';

/** OpenRouter's form of reasoning, which carries each maker's signatures. */
interface Detail {
  type?: string;
  index?: number;
  text?: string | null;
  summary?: string | null;
  signature?: string | null;
}

/** It keeps the fields that we do not know. Gemini's signature is in `extra_content`. */
export interface ChatCall {
  id: string;
  type: string;
  function: { name: string; arguments: string };
  extra_content?: unknown;
}

/** Reasoning goes back under the name that it came in. */
export interface ChatReply {
  content: string;
  reasoning?: string;
  reasoning_content?: string;
  reasoning_details?: Detail[];
  extra_content?: unknown;
  tool_calls?: ChatCall[];
}

interface CallPiece {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null } | null;
}

/** OpenAI's shapes, with what other servers add to them. Any field may be left out. */
interface Delta extends Pick<OpenAI.ChatCompletionChunk.Choice.Delta, 'content' | 'refusal'> {
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: Detail[] | null;
  extra_content?: unknown;
  tool_calls?: CallPiece[] | null;
}

interface Usage extends Partial<OpenAI.CompletionUsage> {
  /** DeepSeek's. */
  prompt_cache_hit_tokens?: number;
  cost?: number | null;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number | null } | null;
}

interface Chunk {
  model?: string;
  error?: Fault;
  choices?: { delta?: Delta; message?: Delta; error?: Fault; finish_reason?: string | null }[];
  usage?: Usage | null;
}

const FINISHED = /^(stop|eos|end_turn)/i;
const CALLED = /^(tool_calls?|tool_use|function_call)$/i;
const MISCALLED = /malformed|unexpected_tool/i;
const CUT = /length|max_tokens/i;
const WITHHELD = /filter|safety|sensitive|refus|block|prohibit|recitation/i;

export class Completion implements StreamReader<Chunk> {
  private readonly reply: ChatReply = { content: '' };
  private readonly calls: { index: CallPiece['index']; call: ChatCall }[] = [];
  private thought = false;
  private finish: string | undefined;
  private error: Fault | undefined;
  private readonly spent: { usage?: CallUsage; model?: string } = {};

  constructor(private readonly exchange: Exchange) {}

  take(chunk: Chunk | '[DONE]'): boolean {
    if (chunk === '[DONE]') return true;
    const { model, choices, usage } = chunk;
    const [{ message, delta = message, error, finish_reason } = {}] = choices ?? [];
    const { request, alive, writing } = this.exchange;
    this.error ??= chunk.error ?? error;
    this.finish = delta?.refusal ? 'content_filter' : this.finish || finish_reason || undefined;
    this.spent.model ||= model;
    if (usage) this.spent.usage = usageOf(usage);
    if (delta) this.takeReasoning(delta);
    if (delta?.content) {
      alive();
      this.reply.content += delta.content;
      request.onText(delta.content);
    }
    for (const piece of delta?.tool_calls ?? []) this.takeCall(piece);
    if (this.reply.content) writing();
    return Boolean(this.error);
  }

  whole(body: Chunk): void {
    this.take(body);
  }

  result(): SeatResult {
    return { ...this.outcome(), ...this.spent };
  }

  private takeReasoning(delta: Delta): void {
    const { reply } = this;
    for (const name of ['reasoning', 'reasoning_content'] as const)
      if (typeof delta[name] === 'string') reply[name] = (reply[name] ?? '') + delta[name];
    for (const piece of delta.reasoning_details ?? []) {
      reply.reasoning_details ??= [];
      addDetail(reply.reasoning_details, piece);
    }
    if (delta.extra_content) reply.extra_content = delta.extra_content;
    if (delta.reasoning || delta.reasoning_content || delta.reasoning_details?.length) {
      this.thought = true;
      this.exchange.alive();
    }
  }

  private takeCall({ index, id, function: called, ...rest }: CallPiece): void {
    const given = called?.arguments ?? '';
    const json = typeof given === 'string' ? given : JSON.stringify(given);
    let call = this.calls.findLast((open) =>
      typeof index === 'number' ? open.index === index : !id || open.call.id === id,
    )?.call;
    // Gemini sends each call whole, with no index or with the same one for all.
    const isAnother = (open: ChatCall): boolean =>
      id && open.id ? id !== open.id : json.startsWith('{') && Boolean(argumentsIn(open.function.arguments));
    if (!call || (called?.name && isAnother(call))) {
      call = { id: '', type: 'function', function: { name: '', arguments: '' } };
      this.calls.push({ index, call });
    }
    Object.assign(call, filled(rest));
    call.id ||= id ?? '';
    call.function.name ||= called?.name ?? '';
    call.function.arguments += json;
    this.exchange.onArguments(json);
  }

  /** Only a positive end counts: a dropped connection looks just like a short reply. */
  private outcome(): SeatResult {
    const { finish, calls } = this;
    if (this.error) return reported(this.error);
    if (finish === undefined) return endedEarly();
    if (FINISHED.test(finish) || (CALLED.test(finish) && calls.length > 0)) return this.finished();
    if (CUT.test(finish)) return cutOff();
    if (this.exchange.request.tools && (CALLED.test(finish) || MISCALLED.test(finish)))
      return callWasLost(finish);
    // Providers have their own words for giving up, such as DeepSeek's "insufficient_system_resource".
    const isOwnChoice = WITHHELD.test(finish) || finish.includes('call');
    return failure(isOwnChoice ? 'refusal' : 'server', `The model stopped with "${finish}".`);
  }

  private finished(): SeatResult {
    const { reply } = this;
    if (this.calls.length === 0) {
      return this.thought && !reply.content.trim()
        ? onlyReasoning()
        : { ok: true, text: reply.content, native: reply };
    }
    const made = withIds(
      this.calls.map(({ call }) => call),
      this.exchange.request,
    );
    const calls = made.map(({ id, function: called }) => ({ id, ...called }));
    return { ok: true, text: reply.content, calls, native: { ...reply, tool_calls: made } };
  }
}

/** Pieces of one text or summary are joined, up to its signature. Encrypted ones stay apart. */
function addDetail(details: Detail[], piece: Detail): void {
  const field = piece.type === 'reasoning.summary' ? 'summary' : 'text';
  const last = details.at(-1);
  const isText = piece.type === 'reasoning.text' || piece.type === 'reasoning.summary';
  const isOpen = last?.type === piece.type && last?.index === piece.index && !(last?.signature && piece.text);
  if (last && isText && isOpen)
    Object.assign(last, filled(piece), { [field]: (last[field] ?? '') + (piece[field] ?? '') });
  else details.push({ ...piece });
}

/** A later piece has null or nothing in place of what an earlier one gave. */
function filled(piece: object): object {
  return Object.fromEntries(Object.entries(piece).filter(([, value]) => value !== null && value !== ''));
}

function usageOf(usage: Usage): CallUsage {
  const { prompt_tokens: input, completion_tokens: written, total_tokens: total } = usage;
  // Gemini and Grok bill thinking as output, and show it only in the total.
  const output = input && total ? Math.max(written ?? 0, total - input) : written;
  return {
    input: input ?? undefined,
    cached: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? undefined,
    cacheWrite: usage.prompt_tokens_details?.cache_write_tokens ?? undefined,
    output: output ?? undefined,
    usd: chargeIn(usage),
  };
}

/** On the user's own key for a provider, OpenRouter's `cost` is only its fee, and the provider bills the rest. */
function chargeIn({ cost, is_byok, cost_details }: Usage): number | undefined {
  if (!is_byok) return cost ?? undefined;
  const upstream = cost_details?.upstream_inference_cost;
  return typeof upstream === 'number' ? upstream + (cost ?? 0) : undefined;
}

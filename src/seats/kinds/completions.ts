// OpenAI's chat completions, which most endpoints speak.
import type { SeatRequest, SeatResult, Turn } from '../../engine/ports/seats.ts';
import type { CallUsage } from '../../protocol/seats.ts';
import { failureKind } from '../failures.ts';
import { cutOff, type Exchange, endedEarly, failure } from '../transport.ts';
import { type Endpoint, type StreamReader, stream } from '../web/endpoint.ts';

interface Delta {
  content?: string | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: unknown[] | null;
}
type Fault = string | { message?: string; code?: string | number; type?: string };

interface Chunk {
  model?: string;
  error?: Fault;
  choices?: { delta?: Delta; message?: Delta; error?: Fault; finish_reason?: string | null }[];
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    cost?: number;
    prompt_tokens_details?: { cached_tokens?: number } | null;
  } | null;
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

export function complete(address: string, options: object, exchange: Exchange): Promise<SeatResult> {
  const endpoint: Endpoint = { url: `${address}/chat/completions`, headers: bearer(exchange.key) };
  const body = {
    ...conversation(exchange.request),
    stream: true,
    stream_options: { include_usage: true },
    ...options,
  };
  return stream(endpoint, body, new Completion(exchange), exchange);
}

function conversation({ model, system, messages }: SeatRequest): object {
  const content = ({ text, images }: Turn): unknown => {
    const pictures = images.map(({ mediaType, bytes }) => ({
      type: 'image_url',
      image_url: { url: `data:${mediaType};base64,${bytes.toString('base64')}` },
    }));
    return pictures.length > 0 ? [{ type: 'text', text }, ...pictures] : text;
  };
  const turns = messages.map((turn) => ({ role: turn.role, content: content(turn) }));
  return { model, messages: [{ role: 'system', content: system }, ...turns] };
}

class Completion implements StreamReader<Chunk> {
  private text = '';
  private thought = false;
  private finish: string | undefined;
  private error: Fault | undefined;
  private readonly spent: { usage?: CallUsage; model?: string } = {};

  constructor(private readonly exchange: Exchange) {}

  take(chunk: Chunk | '[DONE]'): boolean {
    if (chunk === '[DONE]') return true;
    const { model, choices, usage } = chunk;
    const [{ message, delta = message, error, finish_reason } = {}] = choices ?? [];
    const thinks = Boolean(delta?.reasoning || delta?.reasoning_content || delta?.reasoning_details?.length);
    this.thought ||= thinks;
    this.error ??= chunk.error ?? error;
    this.finish = delta?.refusal ? 'content_filter' : this.finish || finish_reason || undefined;
    this.spent.model ||= model;
    if (usage) {
      this.spent.usage = {
        input: usage.prompt_tokens ?? undefined,
        cached: usage.prompt_tokens_details?.cached_tokens ?? undefined,
        output: usage.completion_tokens ?? undefined,
        usd: usage.cost ?? undefined,
      };
    }
    if (thinks || delta?.content) this.exchange.alive();
    if (delta?.content) {
      this.text += delta.content;
      this.exchange.request.onText(delta.content);
    }
    // A model may think in silence, but once it writes, it keeps writing.
    if (this.text) this.exchange.connected();
    return Boolean(this.error);
  }

  whole(body: Chunk): void {
    this.take(body);
  }

  result(): SeatResult {
    return { ...this.outcome(), ...this.spent };
  }

  /** Only a positive end counts: a dropped connection looks just like a short reply. */
  private outcome(): SeatResult {
    if (this.error) {
      const {
        message = 'The provider reported an error.',
        code,
        type,
      } = typeof this.error === 'string' ? { message: this.error } : this.error;
      return failure(failureKind(Number(code) || undefined, `${message} ${code} ${type}`), message);
    }
    if (this.finish === 'stop' || this.finish === 'eos') {
      const isThoughtAlone = this.thought && !this.text.trim();
      return isThoughtAlone
        ? failure('empty', 'Its reply held only reasoning.')
        : { ok: true, text: this.text };
    }
    if (this.finish === 'length') return cutOff();
    if (this.finish === undefined) return endedEarly();
    return failure(
      this.finish === 'error' ? 'server' : 'refusal',
      `The model stopped with "${this.finish}".`,
    );
  }
}

// Any endpoint that speaks OpenAI's chat completions, streamed.
import { createParser } from 'eventsource-parser';
import type { SeatResult } from '../../engine/ports/seats.ts';
import { messageOf } from '../../protocol/problem.ts';
import type { SeatConfigOf } from '../../protocol/seat-config.ts';
import type { CallUsage } from '../../protocol/seats.ts';
import { oneLine } from '../../protocol/words.ts';
import { failureKind } from '../http-failure.ts';
import { type Exchange, failure, type Transport } from '../transport.ts';

type Config = SeatConfigOf<'openai'>;

interface Chunk {
  model?: string;
  error?: string | { message?: string; code?: string | number };
  choices?: { delta?: { content?: string | null; refusal?: string | null }; finish_reason?: string | null }[];
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    cost?: number;
    prompt_tokens_details?: { cached_tokens?: number };
  } | null;
}

const OPENAI_URL = 'https://api.openai.com/v1';

export const openai: Transport<Config> = {
  async health(config, env) {
    const name = keyName(config);
    return name && !env[name]
      ? { state: 'logged_out', detail: `The key variable ${name} is not set.` }
      : { state: 'unknown' };
  },

  async ask(config, exchange) {
    try {
      return await stream(config, exchange);
    } catch (error) {
      return failure('network', `${config.baseUrl ?? OPENAI_URL} could not be reached: ${messageOf(error)}`);
    }
  },
};

/** OpenAI's key is sent to OpenAI alone unless the seat names it. */
function keyName({ apiKeyEnv, baseUrl }: Config): string | undefined {
  return apiKeyEnv ?? (baseUrl ? undefined : 'OPENAI_API_KEY');
}

async function stream(config: Config, exchange: Exchange): Promise<SeatResult> {
  const { request, env, signal } = exchange;
  const key = env[keyName(config) ?? ''];
  const { post } = await import('../http.ts');
  const response = await post(
    `${(config.baseUrl ?? OPENAI_URL).replace(/\/+$/, '')}/chat/completions`,
    signal,
    key ? { authorization: `Bearer ${key}` } : {},
    {
      model: request.model ?? config.model,
      messages: [
        { role: 'system', content: request.system },
        ...request.messages.map(({ role, text }) => ({ role, content: text })),
      ],
      stream: true,
      stream_options: { include_usage: true },
      [config.baseUrl ? 'max_tokens' : 'max_completion_tokens']: config.maxTokens,
    },
  );
  if (response.statusCode !== 200) {
    const detail = await response.body.text();
    const wait = Number(response.headers['retry-after']) * 1000;
    return failure(
      failureKind(response.statusCode, detail),
      `HTTP ${response.statusCode}: ${oneLine(detail, 400)}`,
      wait || undefined,
    );
  }

  const reply = new Completion(exchange);
  const parser = createParser({ onEvent: ({ data }) => reply.take(data) });
  const decoder = new TextDecoder();
  for await (const bytes of response.body) parser.feed(decoder.decode(bytes, { stream: true }));
  parser.feed('\n\n');
  return reply.result();
}

class Completion {
  private text = '';
  private finish: string | undefined;
  private error: Chunk['error'];
  private spent: { usage?: CallUsage; model?: string } = {};

  constructor(private readonly exchange: Exchange) {}

  take(data: string): void {
    if (data.trim() === '[DONE]') return;
    const { model, error, choices, usage }: Chunk = JSON.parse(data);
    const [{ delta, finish_reason } = {}] = choices ?? [];
    this.exchange.alive();
    this.error ??= error;
    this.finish = delta?.refusal ? 'content_filter' : (this.finish ?? finish_reason ?? undefined);
    this.spent.model ??= model;
    if (usage) {
      this.spent.usage = {
        input: usage.prompt_tokens,
        cached: usage.prompt_tokens_details?.cached_tokens,
        output: usage.completion_tokens,
        usd: usage.cost,
      };
    }
    if (delta?.content) {
      this.text += delta.content;
      this.exchange.request.onText(delta.content);
    }
  }

  result(): SeatResult {
    return { ...this.outcome(), ...this.spent };
  }

  /** Only a positive end counts: a dropped connection looks just like a short reply. */
  private outcome(): SeatResult {
    if (this.error) {
      const { message = 'The provider reported an error.', code } =
        typeof this.error === 'string' ? { message: this.error, code: undefined } : this.error;
      return failure(failureKind(Number(code) || undefined, `${code} ${message}`), message);
    }
    if (this.finish === 'stop') return { ok: true, text: this.text };
    if (this.finish === 'length') return failure('cut_off', 'The reply was cut at the output limit.');
    if (this.finish === undefined) return failure('network', 'The stream ended before the reply did.');
    return failure(
      this.finish === 'error' ? 'server' : 'refusal',
      `The model stopped with "${this.finish}".`,
    );
  }
}

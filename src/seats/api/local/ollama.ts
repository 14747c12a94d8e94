// Ollama's own API. Its /v1 cannot set the window, and drops what does not fit without a word.
import { imagesOf, type SeatResult } from '../../../engine/ports/seats.ts';
import type { SeatConfigOf } from '../../../protocol/config/seat.ts';
import { count } from '../../../protocol/text/words.ts';
import { type Access, type Exchange, failure, type ModelFacts } from '../../transport.ts';
import { rootOf } from '../addresses.ts';
import { bearer, functionsOf } from '../completions.ts';
import { look, stream } from '../endpoint.ts';
import { type Replayed, replay } from '../replay.ts';
import { argumentsIn, BESIDE_PICTURES, resultText } from '../tool-calls.ts';
import { OllamaChat, type OllamaReply } from './ollama-events.ts';

/** Memory for the whole window is set aside when the model loads, so a model's own limit is often too dear. */
const USUAL_WINDOW = 32_768;

interface Shown {
  capabilities?: string[];
  /** The Modelfile's, one a line. */
  parameters?: string;
  model_info?: Record<string, unknown>;
  remote_host?: string;
}

export async function ollamaFacts(address: string, model: string, { env, key }: Access): Promise<ModelFacts> {
  const endpoint = { url: `${rootOf(address)}/api/show`, headers: bearer(key) };
  const { status, body } = await look<Shown>(endpoint, env, { model });
  // A server that is busy loading a model is slow to tell, and will still be sent a window.
  if (status === undefined) return { window: USUAL_WINDOW };
  if (!body?.model_info && !body?.capabilities) return {};
  const { capabilities, parameters = '', model_info: info, remote_host } = body;
  const limit = Number(info?.[`${info['general.architecture']}.context_length`]) || undefined;
  const chosen = Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]) || USUAL_WINDOW;
  const isRemote = Boolean(remote_host) || model.endsWith('cloud');
  return {
    window: isRemote ? limit : Math.min(chosen, limit ?? chosen),
    tools: capabilities?.includes('tools'),
    vision: capabilities?.includes('vision'),
  };
}

/** False for a proxy that passes on only /v1. One that gives no answer is not taken for such, lest a prompt be cut. */
export async function speaksOllama(address: string, { env, key }: Access): Promise<boolean> {
  const endpoint = { url: `${rootOf(address)}/api/version`, headers: bearer(key) };
  const { status = 503, body } = await look<{ version?: string }>(endpoint, env);
  return typeof body?.version === 'string' || status >= 500 || status === 429;
}

export async function askOllama(
  address: string,
  { effort, maxTokens }: SeatConfigOf<'openai'>,
  exchange: Exchange,
): Promise<SeatResult> {
  const { request, facts, key } = exchange;
  const window = facts.window ?? USUAL_WINDOW;
  const endpoint = { url: `${rootOf(address)}/api/chat`, headers: bearer(key) };
  const result = await replay<OllamaReply, never>(exchange, {
    api: 'ollama',
    quirks: {},
    send(turns) {
      const body = {
        model: request.model,
        tools: functionsOf(request),
        messages: [{ role: 'system', content: request.system }, ...turns.flatMap(messagesOf)],
        think: effort === 'none' ? false : effort,
        truncate: false,
        shift: false,
        options: { num_ctx: window, num_predict: request.affordableTokens ?? maxTokens },
      };
      return stream(endpoint, body, new OllamaChat(exchange), exchange);
    },
  });
  if (result.ok) return result;
  const { input = 0, output = 0 } = result.usage ?? {};
  const { kind, message } = result.failure;
  // Asking for a shorter reply would only add to a window that is full.
  const isFull = kind === 'cut_off' && input + output >= window - 1;
  if (kind !== 'context' && !isFull) return result;
  const cause = isFull ? 'The prompt and the reply filled the window' : message.replace(/\.$/, '');
  const remedy = 'Raise this seat\'s "window" if the model and the memory allow, or send less.';
  return {
    ...result,
    ...failure('context', `${cause}. Ollama was asked for ${count(window, 'token')}. ${remedy}`),
  };
}

function messagesOf(turn: Replayed<OllamaReply>): object[] {
  const { role, text: content, calls, results = [], reply } = turn;
  if (role === 'assistant') {
    const tool_calls = calls?.map(({ id, name, arguments: json }) => ({
      id,
      function: { name, arguments: argumentsIn(json) ?? {} },
    }));
    return [{ role, ...(reply ?? { content, tool_calls }) }];
  }
  const images = imagesOf(turn).map(({ bytes }) => bytes.toString('base64'));
  const answers = results.map((result) => ({
    role: 'tool',
    tool_name: result.name,
    tool_call_id: result.id,
    content: resultText(result),
  }));
  if (images.length > 0) return [...answers, { role, content: content || BESIDE_PICTURES, images }];
  return content || answers.length === 0 ? [...answers, { role, content }] : answers;
}

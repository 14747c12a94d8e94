// OpenAI's chat completions, which most endpoints speak: the request.
import { type Image, imagesOf, type SeatRequest, type SeatResult } from '../../engine/ports/seats.ts';
import type { Exchange } from '../transport.ts';
import { type ChatCall, type ChatReply, Completion } from './completions-events.ts';
import { type Endpoint, stream } from './endpoint.ts';
import { type Replayed, replay } from './replay.ts';
import {
  AFTER_RESULTS,
  argumentsIn,
  BESIDE_PICTURES,
  dataUrl,
  resultText,
  sendableName,
} from './tool-calls.ts';

const QUIRKS = {
  wantsReasoningContent: /missing.{0,20}reasoning_content|reasoning_content.{0,60}(passed back|is missing)/i,
  wantsSignature: /missing.{0,20}thought.?signature/i,
  /** It does not take back the fields that it sent. */
  wantsPlainReplies:
    /^(?=.*\b(reasoning(_content|_details)?|extra_content)\b)(?=.*(unsupported|unknown|unrecognized|extra.(inputs|forbidden)|not (permitted|allowed)))/is,
  /** Mistral's templates. */
  wantsReplyAfterResults: /role 'user' after role 'tool'|roles must alternate/i,
};
type Quirk = keyof typeof QUIRKS;

/** By the names that their makers serve them under, so that no request need be refused first. */
const KNOWN: [RegExp, Quirk][] = [
  [/^deepseek-(flash|v\d+(\.\d+)?-(pro|flash))$/, 'wantsReasoningContent'],
  [/^(models\/)?gemini-/, 'wantsSignature'],
];
/** Gemini takes this for a call that another model made. */
const STAND_IN = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

export function complete(address: string, options: object, exchange: Exchange): Promise<SeatResult> {
  const { model = '', system, tools } = exchange.request;
  const endpoint: Endpoint = { url: `${address}/chat/completions`, headers: bearer(exchange.key) };
  const known = tools ? KNOWN.flatMap(([name, quirk]) => (name.test(model) ? quirk : [])) : [];
  return replay<ChatReply, Quirk>(exchange, {
    api: 'chat',
    quirks: QUIRKS,
    send(turns, learnt) {
      const quirks = [...known, ...learnt];
      const messages = turns.flatMap((turn) =>
        turn.role === 'assistant' ? replyOf(turn, quirks) : answerOf(turn, quirks),
      );
      const body = {
        model,
        tools: functionsOf(exchange.request),
        messages: [{ role: 'system', content: system }, ...messages],
        stream: true,
        stream_options: { include_usage: true },
        ...options,
      };
      return stream(endpoint, body, new Completion(exchange), exchange);
    },
  });
}

/** No `tool_choice` goes with them: its default is "auto", and not every server knows the field. */
export function functionsOf({ tools }: SeatRequest): object[] | undefined {
  if (!tools?.length) return undefined;
  return tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
}

function replyOf({ text, calls = [], reply: stored }: Replayed<ChatReply>, quirks: Quirk[]): object {
  const isPlain = quirks.includes('wantsPlainReplies');
  const wants = (quirk: Quirk): boolean => !isPlain && quirks.includes(quirk);
  const reply = isPlain ? undefined : stored;
  const made: ChatCall[] =
    reply?.tool_calls ?? calls.map(({ id, ...called }) => ({ id, type: 'function', function: called }));
  const sent = made.map((call, place) => ({
    ...call,
    // Servers parse the arguments of earlier calls, and refuse the whole request for a malformed one.
    function: {
      name: sendableName(call.function.name),
      arguments: argumentsIn(call.function.arguments) ? call.function.arguments : '{}',
    },
    ...(place === 0 && !call.extra_content && wants('wantsSignature') && STAND_IN),
  }));
  return {
    role: 'assistant',
    content: text,
    ...(wants('wantsReasoningContent') && { reasoning_content: '' }),
    ...reply,
    tool_calls: sent.length > 0 ? sent : undefined,
  };
}

/** A result holds only text, so its pictures follow in the user's message. */
function answerOf(turn: Replayed<ChatReply>, quirks: Quirk[]): object[] {
  const { text, results = [] } = turn;
  const images = imagesOf(turn);
  const answers = results.map((result) => ({
    role: 'tool',
    tool_call_id: result.id,
    content: resultText(result),
  }));
  if (answers.length > 0 && !text.trim() && images.length === 0) return answers;
  const needsReply = answers.length > 0 && quirks.includes('wantsReplyAfterResults');
  return [
    ...answers,
    ...(needsReply ? [{ role: 'assistant', content: AFTER_RESULTS }] : []),
    { role: 'user', content: images.length > 0 ? partsOf(text, images) : text },
  ];
}

function partsOf(text: string, images: Image[]): object[] {
  return [
    { type: 'text', text: text.trim() ? text : BESIDE_PICTURES },
    ...images.map((image) => ({ type: 'image_url', image_url: { url: dataUrl(image) } })),
  ];
}

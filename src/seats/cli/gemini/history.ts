// A conversation as the chat file that gemini loads a session from.
import { randomUUID } from 'node:crypto';
import type { Image, Turn } from '../../../engine/ports/seats.ts';
import { AFTER_RESULTS, argumentsIn } from '../../api/tool-calls.ts';
import { LEAD, TOOL_PREFIX } from './recipe.ts';

/** The names of a reply's calls, as the model gave them. gemini does not let its thought signatures out. */
export interface GeminiReply {
  names: string[];
}

/** Without a reply after results, it tells the model that one was lost. */
const FILLER: Turn = { role: 'assistant', text: AFTER_RESULTS, images: [] };

export function chatOf(sessionId: string, turns: Turn[]): string {
  const timestamp = new Date().toISOString();
  const whole = turns.at(-1)?.results ? [...turns, FILLER] : turns;
  const messages = whole.map((turn, at) => ({
    id: randomUUID(),
    timestamp,
    ...(turn.role === 'user'
      ? { type: 'user', content: askedIn(turn, whole[at - 1]) }
      : { type: 'gemini', content: repliedIn(turn) }),
  }));
  const head = {
    sessionId,
    projectHash: sessionId,
    startTime: timestamp,
    lastUpdated: timestamp,
    kind: 'main',
  };
  return [head, ...messages].map((line) => `${JSON.stringify(line)}\n`).join('');
}

function namesIn(reply?: Turn): string[] {
  return (
    (reply?.native as GeminiReply | undefined)?.names ??
    reply?.calls?.map(({ name }) => TOOL_PREFIX + name) ??
    []
  );
}

function repliedIn(turn: Turn): object[] {
  const calls = (turn.calls ?? []).map((call, at) => ({
    functionCall: { id: call.id, name: namesIn(turn)[at], args: argumentsIn(call.arguments) ?? {} },
  }));
  return [...(turn.text ? [{ text: turn.text }] : []), ...calls];
}

function askedIn({ text, images, results = [] }: Turn, reply?: Turn): object[] {
  const responses = results.map(({ id, ok, text }, at) => ({
    functionResponse: { id, name: namesIn(reply)[at], response: ok ? { output: text } : { error: text } },
  }));
  const pictures = [...results.flatMap((result) => result.images ?? []), ...images];
  return [...responses, ...(text ? [{ text: LEAD + text }] : []), ...pictures.map(inline)];
}

function inline({ mediaType, bytes }: Image): object {
  return { inlineData: { mimeType: mediaType, data: bytes.toString('base64') } };
}

// A conversation as the transcript that claude resumes from.
import { randomUUID } from 'node:crypto';
import type { Turn } from '../../../engine/ports/seats.ts';
import { imageBlock } from '../../api/anthropic-events.ts';
import { argumentsIn } from '../../api/tool-calls.ts';
import { textOf } from '../sessions/mcp.ts';

export interface ClaudeReply {
  model?: string;
  content: object[];
}

export function wordsOf({ text, images }: Pick<Turn, 'text' | 'images'>): object[] {
  return [...images.map(imageBlock), ...(text ? [{ type: 'text', text }] : [])];
}

export function transcriptOf(turns: Turn[]): string {
  const [sessionId, timestamp] = [randomUUID(), new Date().toISOString()];
  const ids = turns.map(() => randomUUID());
  const lines = turns.map((turn, at) => ({
    type: turn.role,
    message: { role: turn.role, ...(turn.role === 'user' ? askedIn(turn) : repliedIn(turn, at)) },
    uuid: ids[at],
    parentUuid: ids[at - 1] ?? null,
    sessionId,
    timestamp,
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

function askedIn(turn: Turn): object {
  const results = (turn.results ?? []).map(({ id, ok, text, images = [] }) => ({
    type: 'tool_result',
    tool_use_id: id,
    content: [{ type: 'text', text: textOf(text) }, ...images.map(imageBlock)],
    ...(!ok && { is_error: true }),
  }));
  return { content: [...results, ...wordsOf(turn)] };
}

function repliedIn(turn: Turn, at: number): object {
  const uses = (turn.calls ?? []).map((call) => ({
    type: 'tool_use',
    id: call.id,
    name: call.name,
    input: argumentsIn(call.arguments) ?? {},
  }));
  const reply = (turn.native as ClaudeReply | undefined) ?? { content: [...wordsOf(turn), ...uses] };
  // It joins the replies that share an id, as those of some gateways do.
  return { type: 'message', ...reply, id: `msg_${at}` };
}

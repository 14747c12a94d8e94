// Ollama's own API: the reply, put together from its lines.
import type { SeatResult } from '../../../engine/ports/seats.ts';
import { cutOff, type Exchange, endedEarly, failure, onlyReasoning } from '../../transport.ts';
import { type Fault, reported, type StreamReader } from '../endpoint.ts';
import { withIds } from '../tool-calls.ts';

/** It comes whole, and already parsed. Older versions give no id. */
interface Call {
  id?: string;
  function: { name: string; arguments?: object | null };
}

export interface OllamaReply {
  content: string;
  thinking?: string;
  tool_calls?: Call[];
}

interface Line {
  model?: string;
  message?: Partial<OllamaReply>;
  error?: Fault;
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

export class OllamaChat implements StreamReader<Line> {
  private readonly reply: OllamaReply = { content: '' };
  private readonly calls: Call[] = [];
  private last: Line = {};

  constructor(private readonly exchange: Exchange) {}

  take(line: Line | '[DONE]'): boolean {
    if (line === '[DONE]') return true;
    const { request, alive, onArguments } = this.exchange;
    const { content, thinking, tool_calls } = line.message ?? {};
    this.last = line;
    if (content || thinking) alive();
    if (thinking) this.reply.thinking = (this.reply.thinking ?? '') + thinking;
    if (content) {
      this.reply.content += content;
      request.onText(content);
    }
    // Its text may be followed by a long silence while a call is written, so it is never said to be `writing`.
    for (const call of tool_calls ?? []) {
      this.calls.push(call);
      onArguments(argumentsOf(call));
    }
    return Boolean(line.done || line.error);
  }

  whole(body: Line): void {
    this.take(body);
  }

  result(): SeatResult {
    const { model, prompt_eval_count: input, eval_count: output } = this.last;
    return { ...this.outcome(), model, usage: { input, output } };
  }

  private outcome(): SeatResult {
    const { error, done, done_reason: reason = 'stop' } = this.last;
    const { reply } = this;
    if (error) return reported(error);
    if (!done) return endedEarly();
    if (reason === 'length') return cutOff();
    if (reason !== 'stop') return failure('server', `The model stopped with "${reason}".`);
    if (this.calls.length === 0)
      return reply.thinking && !reply.content.trim()
        ? onlyReasoning()
        : { ok: true, text: reply.content, native: reply };
    const made = withIds(
      this.calls.map((call) => ({ ...call, id: call.id ?? '' })),
      this.exchange.request,
    );
    const calls = made.map((call) => ({
      id: call.id,
      name: call.function.name,
      arguments: argumentsOf(call),
    }));
    return { ok: true, text: reply.content, calls, native: { ...reply, tool_calls: made } };
  }
}

function argumentsOf(call: Call): string {
  return JSON.stringify(call.function.arguments ?? {});
}

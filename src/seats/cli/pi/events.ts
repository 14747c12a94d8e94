// Reads the pi CLI's JSON lines. It exits 0 on most failures, so its last message's stop reason decides.
import { failureKind, statusIn } from '../../health/failures.ts';
import { cutOff, type Exchange, failure } from '../../transport.ts';
import { insistsOnTools, type Reader } from '../agent.ts';
import { MOST_REQUESTS } from '../sessions/tally.ts';

export interface PiEvent {
  type?: string;
  assistantMessageEvent?: { type?: string; delta?: string };
  message?: {
    role?: string;
    model?: string;
    content?: { type?: string; text?: string }[];
    stopReason?: string;
    errorMessage?: string;
    usage?: {
      input?: number;
      output?: number;
      cacheRead?: number;
      cacheWrite?: number;
      cost?: { total?: number; totalFromProvider?: boolean };
    };
  };
}

export function readPi({ request, alive }: Exchange): Reader<PiEvent> {
  let last: PiEvent['message'];
  let toolTurns = 0;

  return {
    take({ type, message, assistantMessageEvent: update }) {
      if (update) alive();
      if (update?.type === 'text_delta' && update.delta) request.onText(update.delta);
      if (type !== 'message_end' || message?.role !== 'assistant') return undefined;
      last = message;
      return message.stopReason === 'toolUse' && ++toolTurns >= MOST_REQUESTS ? insistsOnTools() : undefined;
    },

    result({ stderr }) {
      if (!last) {
        const refusal = /^No API key.*$/m.exec(stderr)?.[0];
        return refusal ? failure('auth', refusal) : undefined;
      }
      const { input = 0, cacheRead: cached = 0, cacheWrite = 0, output, cost } = last.usage ?? {};
      // It gives a cost of zero for a model that it has no price for.
      const priced = cost?.total ? { usd: cost.total, estimated: !cost.totalFromProvider } : {};
      const usage = last.usage && {
        input: input + cached + cacheWrite,
        cached,
        cacheWrite,
        output,
        ...priced,
      };
      const spent = { model: last.model, usage };
      if (last.stopReason === 'stop') {
        const text = last.content?.map((part) => (part.type === 'text' ? part.text : '')).join('') ?? '';
        return { ok: true, text, ...spent };
      }
      if (last.stopReason === 'length') return { ...cutOff(), ...spent };
      const message = last.errorMessage ?? `pi stopped with "${last.stopReason}".`;
      return {
        ...failure(last.errorMessage ? failureKind(statusIn(message), message) : 'crashed', message),
        ...spent,
      };
    },
  };
}

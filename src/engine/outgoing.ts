// What every call passes through, whichever mode worded it.
import { paragraphs } from '../protocol/markup.ts';
import { MASKING_NOTE, Masker } from '../protocol/secrets.ts';
import { MAX } from '../protocol/size-limits.ts';
import { count } from '../protocol/words.ts';
import type { Call, SeatResult } from './ports/seats.ts';

export function masked(call: Call, salt: string): Call {
  const masker = new Masker(salt);
  const system = masker.mask(call.system);
  const messages = call.messages.map((message) => ({ ...message, text: masker.mask(message.text) }));
  return { ...call, system: paragraphs(system, masker.hasMasked && MASKING_NOTE), messages };
}

export function refusePrompt({ system, messages }: Call): SeatResult | undefined {
  const size = messages.reduce((sum, { text }) => sum + text.length, system.length);
  return size > MAX.promptChars ? tooLarge('prompt', size, MAX.promptChars) : undefined;
}

export function refuseReply(result: SeatResult): SeatResult | undefined {
  return result.ok && result.text.length > MAX.replyChars
    ? tooLarge('reply', result.text.length, MAX.replyChars)
    : undefined;
}

function tooLarge(what: string, size: number, limit: number): SeatResult {
  const message = `The ${what} has ${count(size, 'character')}; the limit for a ${what} is ${count(limit, 'character')}.`;
  return { ok: false, failure: { kind: 'rejected', message } };
}

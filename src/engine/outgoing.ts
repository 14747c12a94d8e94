// What every call passes through, whichever mode worded it.
import type { Guidance } from '../protocol/run/request.ts';
import { MAX } from '../protocol/size-limits.ts';
import { paragraphs, tagged } from '../protocol/text/markup.ts';
import { Masker } from '../protocol/text/secrets.ts';
import { count } from '../protocol/text/words.ts';
import { type Call, type SeatResult, type Turn, textsOf } from './ports/seats.ts';

const LATE_WORDS =
  'The developer has said the following since the work began, oldest first. It is part of the request, also for work that was already done, and where they differ, the later word holds.';

/**
 * No step was waiting for these words, so no mode knows of them. They join a call after its input is hashed, which
 * leaves the finished calls as they are. A conversation gets each once, unless it was said again: `fresh` came since its
 * last call.
 */
export function lateWordsFor(
  call: Call,
  earlier: readonly Turn[],
  { words, fresh }: { words: readonly Guidance[]; fresh: readonly Guidance[] },
  salt: string,
): string {
  const meant = words.filter((said) => !said.package || !call.package || said.package === call.package);
  const isTold = ({ text = '', package: id }: Guidance): boolean => {
    const forms = [tagged('guidance', text), tagged('guidance', text, { package: id })];
    const sent = [...forms, ...forms.map((form) => new Masker(salt).mask(form))];
    return [...earlier, ...call.messages].some(
      (message) => message.role === 'user' && sent.some((form) => message.text.includes(form)),
    );
  };
  const first = meant.findIndex((said) => fresh.includes(said) || !isTold(said));
  // The later ones are repeated, so that the last word stands last.
  const texts = meant
    .slice(first)
    .map(({ text = '', package: id }) => tagged('guidance', text, { package: id }));
  return first < 0 ? '' : paragraphs(LATE_WORDS, ...texts);
}

export function refusePrompt({ system, messages }: Call): SeatResult | undefined {
  const size = messages.flatMap(textsOf).reduce((sum, text) => sum + text.length, system.length);
  return size > MAX.promptChars ? tooLarge('prompt', size, MAX.promptChars) : undefined;
}

export function refuseReply(result: SeatResult): SeatResult | undefined {
  const size = result.ok ? textsOf(result).reduce((sum, text) => sum + text.length, 0) : 0;
  return size > MAX.replyChars ? tooLarge('reply', size, MAX.replyChars) : undefined;
}

function tooLarge(what: string, size: number, limit: number): SeatResult {
  const message = `The ${what} has ${count(size, 'character')}; the limit for a ${what} is ${count(limit, 'character')}.`;
  return { ok: false, failure: { kind: 'rejected', message } };
}

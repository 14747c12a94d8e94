// One round trip through a tiny tool, which tells what no free check can.
import { randomInt, randomUUID } from 'node:crypto';
import type { SeatResult, Turn } from '../../engine/ports/seats.ts';
import { type Calling, isUsable, type Probe } from '../../protocol/seats.ts';
import { objectIn } from '../../protocol/text/json.ts';
import { tagged } from '../../protocol/text/markup.ts';
import { oneLine } from '../../protocol/text/words.ts';
import { field, type ToolSpec } from '../../protocol/tool-spec.ts';
import { exchange } from '../exchange.ts';
import { Profile } from '../profile.ts';
import { totalOf } from '../transport.ts';

const PATIENCE_MS = 120_000;
const RUN = 'probe';
const TOOL: ToolSpec = {
  name: 'get_word',
  description: 'Gives a word from a numbered list.',
  parameters: field.object({ number: field.integer('Which word') }),
  readOnly: true,
};
const ASKING: Record<Calling, string> = {
  native:
    'Call the tool get_word with the number 1. Then reply with the word that it gives, and nothing else.',
  text: 'Use the skill get_word, by replying with exactly this line:\n\nSKILL: get_word {"number": 1}\n\nYou will then be sent a word. Reply with that word, and nothing else.',
};
const SKILL_LINE = /^ {0,3}(#{1,6} )?[*_`]{0,3}skill[*_`]{0,3}:[*_` \t]*get_word\b/im;

interface Trip {
  results: SeatResult[];
  /** Why the tool did not work, although the seat answered. */
  fault?: string;
}

/** What earlier calls showed is set aside, and what these show is kept. */
export async function probe(given: Profile): Promise<Probe> {
  const { id, config, login } = given.is;
  const seat = new Profile({
    ...given.is,
    config: { ...config, cache: false, timeout: config.timeout ?? PATIENCE_MS },
  });
  await seat.forget();
  const health = await seat.health();
  if (!isUsable(health)) return { seat: id, ok: false, ms: 0, usage: {}, detail: health.detail };

  const began = Date.now();
  const { tools: wanted = 'text' } = await seat.describe();
  const first = await roundTrip(seat, wanted);
  const refusal = first.results.find((result) => !result.ok && result.failure.kind === 'tools');
  const { results, fault } = refusal ? await roundTrip(seat, 'text') : first;
  const last = results.at(-1) as SeatResult;
  if (!last.ok) await seat.record.failed(last.failure, login);
  const notes = [refusal?.warning, last.ok ? last.warning : last.failure.message, fault];
  return {
    seat: id,
    ok: last.ok,
    tools: refusal ? 'text' : wanted,
    toolWorked: last.ok && !fault,
    ms: Date.now() - began,
    model: last.model,
    usage: totalOf([...(refusal ? first.results : []), ...results].map(({ usage = {} }) => usage)),
    detail: notes.filter(Boolean).join(' ') || undefined,
  };
}

async function roundTrip(seat: Profile, calling: Calling): Promise<Trip> {
  const keys: string[] = [];
  const ask = (...messages: Turn[]): Promise<SeatResult> => {
    const [after, key] = [keys.at(-1), randomUUID()];
    keys.push(key);
    const system = 'You are being checked for a working connection.';
    const tools = calling === 'native' ? [TOOL] : undefined;
    return exchange(
      seat,
      { run: RUN, key, after, seat: seat.is.id, role: 'lead', system, tools, messages, onText: () => {} },
      new AbortController().signal,
    );
  };
  const remedy =
    calling === 'native'
      ? 'Try "tools: text" on this seat, or another model.'
      : 'It may not manage real work.';
  const missed = (what: string, text: string): string =>
    `The tool did not work: ${what}${text.trim() && `, and said "${oneLine(text, 80)}"`}. ${remedy}`;

  try {
    const opening: Turn = { role: 'user', text: ASKING[calling], images: [] };
    const reply = await ask(opening);
    if (!reply.ok) return { results: [reply] };
    const { text, calls, native, by } = reply;
    const isCalled =
      calling === 'native'
        ? calls?.every((call) => call.name === TOOL.name && objectIn(call.arguments))
        : SKILL_LINE.test(text);
    if (!isCalled)
      return {
        results: [reply],
        fault: missed(calls ? 'it made a faulty call' : 'it did not call it', text),
      };

    const word = String.fromCharCode(...Array.from({ length: 8 }, () => 97 + randomInt(26)));
    const results = calls?.map(({ id, name }) => ({ id, name, ok: true, text: word }));
    const echo = await ask(
      opening,
      { role: 'assistant', text, images: [], calls, native, by },
      { role: 'user', text: results ? '' : tagged('skill-result', word), images: [], results },
    );
    const isLost = echo.ok && !echo.text.toLowerCase().includes(word);
    return {
      results: [reply, echo],
      fault: isLost ? missed('it did not repeat the result', echo.text) : undefined,
    };
  } finally {
    await Promise.allSettled(keys.map((key) => seat.is.transport.release?.(RUN, key)));
  }
}

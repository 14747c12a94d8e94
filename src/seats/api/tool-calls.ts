// What holds for tool calls in every API.
import type { CallAnswer, Image, SeatRequest, SeatResult } from '../../engine/ports/seats.ts';
import { fingerprint } from '../../protocol/hash.ts';
import type { SeatFailure } from '../../protocol/seats.ts';
import { objectIn } from '../../protocol/text/json.ts';
import { failure } from '../transport.ts';

/** Mistral's templates want exactly so many letters and digits, which every other provider takes. */
const ID_CHARS = 9;
const NAME_CHARS = 64;

/** For a server that wants words beside pictures, or a reply after results. */
export const BESIDE_PICTURES = 'The pictures that go with the above.';
export const AFTER_RESULTS = 'I have the results.';

/** Tools as such. A path into them, such as tools[2].name, is a fault in one. */
const TOOLS = String.raw`(?:\btools(?![[\w]|\.\w)|\btool[ _-](?:use|calling|calls|choice)\b|\bfunction[ _-]call(?:ing|s)\b)`;
const QUOTE = '[\\s"\'`\\\\]*';
const NO_TOOLS = new RegExp(
  [
    `(?:not|n't|found that) support(?:s|ed)?:? (?:for |the |native )?${QUOTE}${TOOLS}`,
    `(?<![.\\w])${TOOLS}${QUOTE}(?:param\\w* |with reasoning_effort )?(?:is |are )?(?:currently )?(?:not (?:\\w+ )?(?:supported|enabled|available)|unsupported|disabled)`,
    `(?:unsupported|unknown|unrecognized|unexpected) (?:\\w+ ){0,2}(?:param\\w*|field|argument|property|name|key)(?: supplied)?:?${QUOTE}${TOOLS}`,
    // Pydantic's way of saying that it knows no such field.
    `extra_forbidden.{0,30}body${QUOTE},${QUOTE}tools${QUOTE}[\\])]|\\btools: extra inputs`,
    '--enable-auto-tool-choice|--tool-call-parser|requires --jinja',
    'no endpoints found that can handle the requested parameters',
  ].join('|'),
  'i',
);

/** llama.cpp says so with a 500, and OpenRouter with a 404. */
export function refusesTools({ kind, message }: SeatFailure): boolean {
  return ['rejected', 'server', 'model'].includes(kind) && NO_TOOLS.test(message);
}

export function callId(...place: unknown[]): string {
  return fingerprint(place).slice(0, ID_CHARS);
}

/** A call keeps its id. One that has none, or shares one, is given its own. */
export function withIds<Call extends { id: string }>(calls: Call[], { run, key }: SeatRequest): Call[] {
  return calls.map((call, place) =>
    call.id && calls.findIndex(({ id }) => id === call.id) === place
      ? call
      : { ...call, id: callId(run, key, place) },
  );
}

/** Undefined unless they are a JSON object. */
export function argumentsIn(json: string): object | undefined {
  const parsed = objectIn(json);
  return Array.isArray(parsed) ? undefined : parsed;
}

/** A model may call any name, and providers refuse a history that holds an odd one. */
export function sendableName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, NAME_CHARS) || 'unnamed';
}

/** For an API that has no flag for a failed call. */
export function resultText({ ok, text }: CallAnswer<Image>): string {
  return `${ok ? '' : 'Error: '}${text.trim() ? text : '(no output)'}`;
}

export function dataUrl({ mediaType, bytes }: Image): string {
  return `data:${mediaType};base64,${bytes.toString('base64')}`;
}

/** Some servers drop a call that they cannot parse. Another try may well be sound. */
export function callWasLost(stop: string): SeatResult {
  return failure('server', `The model stopped with "${stop}", but no call that could be read came with it.`);
}

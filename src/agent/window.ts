// How much fits a seat's context window. Sizes are in bytes, which follow tokens in every script.
import type { Run } from '../engine/run.ts';
import { cut } from '../protocol/text/cut.ts';
import { windowIn } from '../protocol/usage/window.ts';

/** Code takes about three bytes a token, and a fifth of the window is left for the reply. */
const ROOM_PER_TOKEN = 2.4;
/** Only prose packs more into a token. */
const MOST_PER_TOKEN = 3.5;
const EXCERPT_CHARS = 300;
/** What a first message can do without, the least needed first. None of it is the person's own words. */
const DISPENSABLE = [
  /(?<=<\/developer-(?:asked|added)[-\d]*>\n\n<(answer[-\d]*)>\n).*?(?=\n<\/\1>$)/gms,
  /(?<=^<(sent-along[-\d]*) name=[^\n]*>\n).*?(?=\n<\/\1>$)/gms,
  /(?<=^<(undelivered-change[-\d]*)>\n).*?(?=\n<\/\1>$)/gms,
  /(?<=^<(project-map[-\d]*)>\n).*?(?=\n<\/\1>$)/gms,
  /(?<=^<(project-rules[-\d]*) path=[^\n]*>\n).*?(?=\n<\/\1>$)/gms,
];

export function bytesOf(text: string): number {
  return new TextEncoder().encode(text).length;
}

export function windowOf(run: Run, seat: string): number {
  return windowIn(run.roster, seat);
}

/** How large a prompt may grow before it is compacted. */
export function roomFor(run: Run, seat: string): number {
  const { maxBytes = Number.POSITIVE_INFINITY } = run.roster.find(({ id }) => id === seat) ?? {};
  return Math.min(windowOf(run, seat) * ROOM_PER_TOKEN, maxBytes);
}

export function overflows(run: Run, seat: string, bytes: number): boolean {
  return bytes > windowOf(run, seat) * MOST_PER_TOKEN;
}

/** A first message with a thread's answers, oldest first, then the project's map and its rules cut short until it fits. */
export function fitted(text: string, room: number): string {
  let excess = bytesOf(text) - room;
  const shorten = (body: string): string => {
    if (excess <= 0 || body.length <= 2 * EXCERPT_CHARS) return body;
    const short = `${cut(body, 0, EXCERPT_CHARS)}\n[Cut here to fit your window; it had ${body.length} characters.]`;
    excess -= bytesOf(body) - bytesOf(short);
    return short;
  };
  return DISPENSABLE.reduce((rest, part) => (excess > 0 ? rest.replace(part, shorten) : rest), text);
}

/** The most that one text may take, so that all fit: short ones stay whole, and long ones share the rest. */
export function fairShare(sizes: number[], room: number): number {
  let left = room;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return room;
}

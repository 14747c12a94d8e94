// Finds the JSON objects in a reply, bare or fenced, with any prose around them.
import { jsonrepair } from 'jsonrepair';
import { MAX } from '../protocol/size-limits.ts';

export interface FoundObjects {
  objects: Record<string, unknown>[];
  /** An object began and never ended. It is not repaired: the missing part could change its meaning. */
  cutShort: boolean;
  /** A decision that could not be parsed, even mended. What else the text holds must not stand in for it. */
  broken?: boolean;
  /** The limit that an object is past, in words for its author. No object of that text is then given. */
  limit?: string;
}

/** Mending is slow on some faults, and no sound decision is this long. */
const MAX_MENDED_CHARS = 200_000;
const DECISION = /^\{\s*"(verdict|findings|packages|ranking)"/;

export function findObjects(text: string): FoundObjects {
  const objects: Record<string, unknown>[] = [];
  const start = /\{\s*(?:["'}]|\/\/|\w+\s*:)/g;
  let [cutShort, broken] = [false, false];
  for (let match = start.exec(text), restarts = 0; match; match = start.exec(text)) {
    const end = endOfObject(text, match.index);
    if (end === 'too deep')
      return { objects: [], cutShort, limit: `The JSON is nested deeper than the limit of ${MAX.nesting}.` };
    const isDecision = DECISION.test(text.slice(match.index, match.index + 200));
    if (end === undefined) {
      // Either a stray brace in prose or a real cut; what follows is still worth reading, a few times over.
      cutShort ||= isDecision;
      if (cutShort || ++restarts > 20) break;
      continue;
    }
    const object = parseLeniently(text.slice(match.index, end));
    if (object) objects.push(object);
    else broken ||= isDecision;
    start.lastIndex = end;
  }
  return { objects, cutShort, broken };
}

function endOfObject(text: string, from: number): number | 'too deep' | undefined {
  let depth = 0;
  let lists = 0;
  let quoted = false;
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (quoted && character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && character === '{') depth++;
    else if (!quoted && character === '[') lists++;
    else if (!quoted && character === ']') lists--;
    else if (!quoted && character === '}' && --depth === 0) return at + 1;
    if (depth + lists > MAX.nesting) return 'too deep';
  }
  return undefined;
}

function parseLeniently(written: string): Record<string, unknown> | undefined {
  // A backslash that starts no escape was copied from code or a path, and mending would drop it.
  const json = written.replace(/\\(?:["'\\/bfnrt]|u[\da-fA-F]{4})?/g, (found) =>
    found === '\\' ? '\\\\' : found,
  );
  for (const mend of json.length > MAX_MENDED_CHARS ? [String] : [String, jsonrepair]) {
    try {
      const value: unknown = JSON.parse(mend(json));
      if (value && typeof value === 'object' && !Array.isArray(value))
        return value as Record<string, unknown>;
    } catch {
      // Not JSON, even with its commas and quotes mended.
    }
  }
  return undefined;
}

/** Empty for what is no object. */
export function lowerKeys(value: unknown): Record<string, unknown> {
  const entries = value && typeof value === 'object' ? Object.entries(value) : [];
  return Object.fromEntries(entries.map(([key, field]) => [key.toLowerCase(), field]));
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value.trim() : undefined;
}

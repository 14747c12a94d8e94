// Reads one finding of a verdict. None is dropped for its form: it is read, or its reviewer is asked again.
import { oneLine } from '../../protocol/text/words.ts';
import type { Finding, Proof } from '../../protocol/work/check.ts';
import { lowerKeys, textOf } from '../json.ts';
import { accept, type Reading, sendBack } from '../reading.ts';

export type Claim = Pick<Finding, 'severity' | 'path' | 'line' | 'quote' | 'claim' | 'test'>;

export interface ReadClaim {
  claim: Claim;
  /** It has text in fields of its own, and its quote or path may be among them. */
  hasStrays: boolean;
  /** Its reviewer gave it no rank. */
  isUnranked: boolean;
}

const FIELDS = {
  claim: 'claim message description issue problem explanation body summary title'.split(' '),
  severity: ['severity', 'priority'],
  path: ['path', 'file'],
};
const KNOWN = [...Object.values(FIELDS).flat(), 'line', 'quote', 'test'];
/** A path, perhaps in ticks, perhaps with its line: "src/a.ts:12", "src/a.ts:12-14". */
const PLACE = /^`?(.+?)(?::(\d+)(?:[-:]\d+)?)?`?$/;
const SEVERITIES: [RegExp, Claim['severity']][] = [
  [/^\W*(p?[01]|critical|blocker|high|error)\b/i, 'P1'],
  [/^\W*(p?2|major|medium|warning)\b/i, 'P2'],
  [/^\W*(p?[3-9]|minor|low|nit|info)\b/i, 'P3'],
];
const TEMPLATE = /^(…|\.\.\.|what goes wrong, and when)$/;
/** What reviewers write where they have nothing to quote. */
const NO_QUOTE =
  /^[([<]?(n\/a|none|null|missing|absent|-|—|…|\.\.\.)[)\]>]?$|^[([][a-z]+( [a-z]+){2,}[)\]]$/i;

/** Undefined for what is no finding at all, such as the example in the prompt. */
export function readFinding(item: unknown, fallback: Claim['severity']): Reading<ReadClaim | undefined> {
  const fields = item && typeof item === 'object' ? lowerKeys(item) : { claim: item };
  const first = (keys: string[]): string | undefined => keys.map((key) => textOf(fields[key])).find(Boolean);
  const stated = first(FIELDS.claim);
  if (TEMPLATE.test(stated ?? '') || Object.values(fields).every((value) => !wordsOf(value)))
    return accept(undefined);

  const strays = Object.entries(fields).filter(([key, value]) => !KNOWN.includes(key) && wordsOf(value));
  // A rank is known by its value, whatever its field is called. A mere "low" may as well be a confidence.
  const ranked = strays.find(([, value]) => isRank(value));
  const rank = FIELDS.severity.map((key) => fields[key]).find((value) => wordsOf(value)) ?? ranked?.[1];
  const mayHideRank = strays.some(([, value]) => /^[a-z]+$/i.test(wordsOf(value)) && rankOf(value));
  const severity = rank !== undefined ? rankOf(rank) : mayHideRank ? undefined : fallback;
  const others = strays.filter((stray) => stray !== ranked);
  const quote = textOf([fields.quote].flat().join('\n'));
  const [, path, lineInPath] = PLACE.exec(withBackslashes(first(FIELDS.path) ?? '')) ?? [];
  const isPlaced = quote !== undefined && path !== undefined;

  const shown = oneLine(JSON.stringify(item), 300);
  if (!severity) return sendBack(`This finding has no "severity" of P1, P2 or P3: ${shown}`);
  if (!stated && (others.length === 0 || (!isPlaced && severity !== 'P3')))
    return sendBack(`This finding has no "claim": ${shown}`);
  const rest =
    stated && isPlaced ? [] : others.map(([key, value]) => (stated ? `${key}: ` : '') + wordsOf(value));
  const line = Number.parseInt(String(fields.line ?? lineInPath), 10);
  return accept({
    claim: {
      severity,
      path,
      line: line > 0 ? line : undefined,
      quote: NO_QUOTE.test(quote ?? '') ? undefined : quote,
      claim: [...(stated ? [stated] : []), ...rest].join('\n'),
      test: toProof(fields.test),
    },
    hasStrays: others.length > 0,
    isUnranked: rank === undefined,
  });
}

/** Whether an object that stands outside `findings` is one all the same. */
export function isFinding(item: unknown): boolean {
  const fields = lowerKeys(item);
  return Object.values(fields).some(isRank) || ('severity' in fields && Object.keys(fields).length > 2);
}

function isRank(value: unknown): boolean {
  return /^P[0-3]$/i.test(textOf(value) ?? '');
}

function rankOf(value: unknown): Claim['severity'] | undefined {
  return SEVERITIES.find(([pattern]) => pattern.test(wordsOf(value)))?.[1];
}

/** JSON reads the backslash in "src\new.js" as the start of an escape. */
function withBackslashes(path: string): string {
  return path.replace(/[\b\f\n\r\t]/g, (control) => JSON.stringify(control).slice(1, -1));
}

/** A test that is not all there is dropped; its finding stands without it. */
function toProof(written: unknown): Proof | undefined {
  const fields = lowerKeys(written);
  const [path, command] = [textOf(fields.path ?? fields.file), textOf(fields.command)];
  const content = textOf([fields.content ?? fields.code].flat().join('\n'));
  return path && content && command ? { path, content: `${content}\n`, command } : undefined;
}

function wordsOf(value: unknown): string {
  if (value && typeof value === 'object') return Object.keys(value).length > 0 ? JSON.stringify(value) : '';
  return typeof value === 'number' ? String(value) : (textOf(value) ?? '');
}

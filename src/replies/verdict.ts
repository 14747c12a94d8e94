// Reads a reviewer's verdict. Whatever is in doubt is unreadable, never a pass.
import type { Finding, Proof } from '../protocol/check.ts';
import { findObjects } from './json.ts';
import { accept, type Reading, sendBack } from './reading.ts';

export type Claim = Pick<Finding, 'severity' | 'path' | 'line' | 'quote' | 'claim' | 'test'>;

export interface Verdict {
  verdict: 'PASS' | 'FAIL';
  findings: Claim[];
}

const FORM = 'Reply with one JSON object: {"verdict": "PASS"} or {"verdict": "FAIL", "findings": [...]}.';
/** "**Verdict:** PASS", "## Verdict" with the word on the next line, and the like. */
const IN_PROSE =
  /^[ \t#*_-]{0,8}(?:(?:final|overall|my) )?verdict[\s:*_`=-]{1,12}(pass|fail)(?:ed)?[*_`.! \t]{0,8}$/gim;
const CLAIM_KEYS = 'claim message description issue problem explanation body summary title'.split(' ');
/** A path, perhaps in ticks, perhaps with its line: "src/a.ts:12", "src/a.ts:12-14". */
const PLACE = /^`?(.+?)(?::(\d+)(?:[-:]\d+)?)?`?$/;
const SEVERITIES: [RegExp, Claim['severity']][] = [
  [/^(p?[01]|critical|blocker|high|error)\b/i, 'P1'],
  [/^(p?2|major|medium|warning)\b/i, 'P2'],
  [/^(p?[3-9]|minor|low|nit|info)\b/i, 'P3'],
];

export function readVerdict(answer: string): Reading<Verdict> {
  const { objects, cutShort } = findObjects(answer);
  if (cutShort) return sendBack(`Your JSON stops before its end. ${FORM}`);
  const stated = objects.flatMap(fromObject);
  const inProse = [...answer.matchAll(IN_PROSE)].map(([, word = '']) => fromProse(word, answer));
  const verdicts = [...inProse, ...stated];
  const last = verdicts.at(-1);
  if (!last) return sendBack(`Your reply holds no verdict. ${FORM}`);

  // A quoted template has no findings of its own; a real FAIL beside a PASS is a contradiction.
  const failedToo = verdicts.some(({ verdict, findings }) => verdict === 'FAIL' && findings.length > 0);
  if (last.verdict === 'PASS' && failedToo)
    return sendBack(`Your reply holds both a PASS and a FAIL. ${FORM}`);
  if (last.verdict === 'FAIL' && last.findings.length === 0) {
    return accept({ verdict: 'FAIL', findings: [{ severity: 'P2', claim: answer.trim() }] });
  }
  return accept(last);
}

function fromProse(word: string, answer: string): Verdict {
  if (word.toUpperCase() === 'PASS') return { verdict: 'PASS', findings: [] };
  return { verdict: 'FAIL', findings: [{ severity: 'P2', claim: answer.trim() }] };
}

function fromObject(written: Record<string, unknown>): Verdict[] {
  const object = lowerKeys(written);
  const word = /^(pass|fail)(ed)?$/i.exec(text(object.verdict) ?? '')?.[1]?.toUpperCase();
  if (!word) return [];
  const listed: unknown[] = Array.isArray(object.findings) ? object.findings : [object.findings];
  const findings = listed.flatMap((item) => toClaim(item, word === 'FAIL' ? 'P2' : 'P3'));
  const blocks = word === 'FAIL' || findings.some((finding) => finding.severity === 'P1');
  return [{ verdict: blocks ? 'FAIL' : 'PASS', findings }];
}

function toClaim(item: unknown, fallback: Claim['severity']): Claim[] {
  const fields = item && typeof item === 'object' ? lowerKeys(item) : { claim: item };
  const claim = CLAIM_KEYS.map((key) => text(fields[key])).find(Boolean);
  if (!claim || /^(…|\.\.\.|what goes wrong, and when)$/.test(claim)) return [];
  const severity =
    SEVERITIES.find(([pattern]) => pattern.test(String(fields.severity ?? fields.priority)))?.[1] ?? fallback;
  const [, path, lineInPath] = PLACE.exec(text(fields.path ?? fields.file) ?? '') ?? [];
  const line = Number.parseInt(String(fields.line ?? lineInPath), 10);
  return [
    {
      severity,
      path,
      line: line > 0 ? line : undefined,
      quote: text(fields.quote),
      claim,
      test: toProof(fields.test),
    },
  ];
}

/** A test that is not all there is dropped; its finding stands without it. */
function toProof(written: unknown): Proof | undefined {
  const fields = written && typeof written === 'object' ? lowerKeys(written) : {};
  const [path, command] = [text(fields.path ?? fields.file), text(fields.command)];
  const content = text([fields.content ?? fields.code].flat().join('\n'));
  return path && content && command ? { path, content: `${content}\n`, command } : undefined;
}

function lowerKeys(object: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key.toLowerCase(), value]));
}

function text(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value.trim() : undefined;
}

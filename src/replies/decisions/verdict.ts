// Reads a reviewer's verdict. Whatever is in doubt is unreadable, never a pass.
import { oneLine } from '../../protocol/text/words.ts';
import { findObjects, lowerKeys, textOf } from '../json.ts';
import { accept, type Reading, sendBack } from '../reading.ts';
import { type Claim, isFinding, type ReadClaim, readFinding } from './finding.ts';

export type { Claim };

export interface Verdict {
  verdict: 'PASS' | 'FAIL';
  findings: Claim[];
  /** The findings that may hold their quote or path under another name. */
  irregular?: Claim[];
  /** The findings whose rank is only assumed. */
  unranked?: Claim[];
}

const MAX_REASON_CHARS = 600;
const FORM = 'Reply with one JSON object: {"verdict": "PASS"} or {"verdict": "FAIL", "findings": [...]}.';
export const FINDING_FORM =
  'Give your whole verdict again as one JSON object, with each fault in "findings" as {"severity": "P1", "path": "…", "line": 1, "quote": "…", "claim": "…"}.';
/** "**Verdict:** PASS", "## Verdict" with the word on the next line, and the like. */
const IN_PROSE =
  /^[ \t#*_-]{0,8}(?:(?:final|overall|my) )?verdict[\s:*_`=-]{1,12}(pass|fail)(?:ed)?[*_`.! \t]{0,8}$/gim;

export function readVerdict(answer: string): Reading<Verdict> {
  const { objects, cutShort, broken } = findObjects(answer);
  if (cutShort) return sendBack(`Your JSON stops before its end. ${FORM}`);
  if (broken) return sendBack(`Your JSON cannot be parsed; escape each " and \\ inside a string. ${FORM}`);
  const readings = objects.filter(wordIn).map(fromObject);
  const unreadable = readings.find((reading) => !reading.ok);
  if (unreadable) return unreadable;

  const stated = readings.flatMap((reading) => (reading.ok ? [reading.value] : []));
  const inProse = [...answer.matchAll(IN_PROSE)].map(([, word = '']) => fromProse(word, answer));
  const verdicts = [...inProse, ...stated];
  const last = verdicts.at(-1);
  if (!last) return sendBack(`Your reply holds no verdict. ${FORM}`);

  const loose = objects
    .filter((object) => !wordIn(object))
    .flatMap((object) => (isFinding(object) ? [object] : itemsOf(object)));
  const apart = fromObject({ verdict: last.verdict, findings: loose });
  if (!apart.ok) return apart;
  // A quoted template has no findings of its own; a real FAIL beside a PASS is a contradiction.
  const failing = [apart.value, ...verdicts].filter(
    ({ verdict, findings }) => verdict === 'FAIL' && findings.length > 0,
  );
  if (last.verdict === 'PASS')
    return failing.length > 0 ? sendBack(`Your reply holds both a PASS and a FAIL. ${FORM}`) : accept(last);
  return accept(failing.findLast((verdict) => !inProse.includes(verdict)) ?? fromProse('FAIL', answer));
}

/** What a reviewer says beside its findings. */
export function reasonIn(answer: string): string {
  const given = findObjects(answer)
    .objects.map((object) => textOf(lowerKeys(object).reason))
    .find(Boolean);
  return oneLine(given ?? answer.replace(/(```\w*\s*)?\{\s*"verdict"[\s\S]*/i, ''), MAX_REASON_CHARS);
}

function fromProse(word: string, answer: string): Verdict {
  if (word.toUpperCase() === 'PASS') return { verdict: 'PASS', findings: [] };
  return { verdict: 'FAIL', findings: [{ severity: 'P2', claim: answer.trim() }] };
}

function wordIn(object: Record<string, unknown>): string | undefined {
  return /^(pass|fail)(ed)?$/i.exec(textOf(lowerKeys(object).verdict) ?? '')?.[1]?.toUpperCase();
}

function fromObject(object: Record<string, unknown>): Reading<Verdict> {
  const fails = wordIn(object) === 'FAIL';
  const read: ReadClaim[] = [];
  for (const item of itemsOf(object)) {
    const finding = readFinding(item, fails ? 'P2' : 'P3');
    if (!finding.ok) return sendBack(`${finding.complaint}\n\n${FINDING_FORM}`);
    if (finding.value) read.push(finding.value);
  }
  const findings = read.map(({ claim }) => claim);
  const irregular = read.filter(({ hasStrays }) => hasStrays).map(({ claim }) => claim);
  const unranked = read.filter(({ isUnranked }) => isUnranked).map(({ claim }) => claim);
  const blocks = fails || findings.some(({ severity }) => severity === 'P1');
  return accept({ verdict: blocks ? 'FAIL' : 'PASS', findings, irregular, unranked });
}

/** All of `findings`, and whatever looks like a finding under another name or beside the verdict itself. */
function itemsOf(object: Record<string, unknown>): unknown[] {
  const { findings = [], verdict, ...others } = lowerKeys(object);
  const listed = [findings].flat();
  const beside =
    verdict !== undefined && listed.length === 0 && isFinding(others) && Object.keys(others).length > 1;
  return [...listed, ...(beside ? [others] : Object.values(others).flat().filter(isFinding))];
}

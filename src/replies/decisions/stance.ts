// Reads the JSON object with which a deliberating seat ends its reply. Every field may be missing or malformed:
// the prose above it is the work, and is never paid for twice for the sake of a footer.
import { type ActionStep, type Option, Permission } from '../../protocol/run/deliberation.ts';
import { findObjects, lowerKeys, textOf } from '../json.ts';

export interface Stance {
  /** The reply without the object. */
  text: string;
  confidence?: number;
  done?: boolean;
  signal?: 'resolved' | 'more_rounds' | 'needs_user' | 'cannot_resolve';
  questions: string[];
  /** The letters of the takes that disagree; absent if it did not say. */
  dissent?: string[];
  options: Option[];
  actions: ActionStep[];
}

const KEYS = ['confidence', 'done', 'signal', 'questions', 'dissent', 'options', 'actions'];
const SIGNALS = ['resolved', 'more_rounds', 'needs_user', 'cannot_resolve'] as const;
const MAX_STARTS = 40;
/** An object that starts a line, or that opens with one of the keys. */
const START = new RegExp(`^[ \\t]*\\{|\\{(?=\\s*["']?(?:${KEYS.join('|')})["']?\\s*:)`, 'gim');
/** The fence or label before an object. */
const LEAD_IN = /(?:^[ \t#*_]{0,8}json[*_: \t]{0,8}\s{0,4})?(?:`{1,3}(?:json\w?)?\s{0,8})?$(?![\s\S])/im;
const IN_PROSE = /^[ \t*_-]*(confidence|done|signal)[*_ ]*:[*_ ]*([\w.%/]+?)[*_. \r]*$/i;
const NO_QUESTION = /^(none|n\/?a|no (\w+ )?questions?|nothing|null|-)\.?$/i;

export function readStance(answer: string): Stance {
  const { text, fields } = splitFooter(answer);
  const word = String(fields.signal).toLowerCase().replace(/\W+/g, '_');
  return {
    text,
    confidence: toConfidence(fields.confidence),
    done: toBoolean(fields.done),
    signal: SIGNALS.find((signal) => signal === word),
    questions: list(fields.questions).flatMap(toQuestion),
    dissent: Array.isArray(fields.dissent)
      ? fields.dissent.map((letter) =>
          String(letter)
            .toUpperCase()
            .replace(/^TAKE /, ''),
        )
      : undefined,
    options: list(fields.options).flatMap(toOption),
    actions: list(fields.actions).flatMap(toAction),
  };
}

/** Only a fence or a last word of courtesy may follow the footer, and nothing if it began within a line. */
function splitFooter(answer: string): { text: string; fields: Record<string, unknown> } {
  for (const { index } of [...answer.matchAll(START)].slice(-MAX_STARTS).reverse()) {
    const [head, tail] = [answer.slice(0, index), answer.slice(index)];
    const [object, another] = findObjects(tail).objects;
    const fields = lowerKeys(object);
    const end = tail.lastIndexOf('}') + 1;
    const after = tail
      .slice(end)
      .replace(/^[\s`*.]*/, '')
      .trim();
    const room = index === 0 || head.endsWith('\n') ? 200 : 0;
    if (another || after.length > room || isNested(tail.slice(0, end))) continue;
    if (KEYS.some((key) => key in fields)) return { text: withoutLeadIn(head) || answer, fields };
  }
  return footerInProse(answer);
}

/** It closes more than it opens, so it began inside another object. */
function isNested(json: string): boolean {
  const bare = json.replace(/"(?:[^"\\]|\\.)*"/g, '');
  return bare.split('}').length > bare.split('{').length;
}

/** A fence that closes the answer's own code is kept. */
function withoutLeadIn(head: string): string {
  const closesCode = /```\s*$/.test(head) && (head.match(/^[ \t]*```/gm)?.length ?? 0) % 2 === 0;
  return (closesCode ? head : head.replace(LEAD_IN, '')).trim();
}

/** Last lines such as "**Confidence:** 90%". They are read, and stay in the text. */
function footerInProse(answer: string): { text: string; fields: Record<string, unknown> } {
  const said = answer
    .trim()
    .split(/\n+/)
    .slice(-3)
    .map((line) => IN_PROSE.exec(line.slice(0, 200)))
    .flatMap((match) => (match ? [[match[1], match[2]]] : []));
  return { text: answer, fields: lowerKeys(Object.fromEntries(said)) };
}

/** Each question stops the run, so "None" is not one. */
function toQuestion(item: unknown): string[] {
  const question = textOf(lowerKeys(item).question ?? item)?.replace(/^\d+[.)]\s+/, '');
  return question && !NO_QUESTION.test(question) ? [question] : [];
}

function toConfidence(value: unknown): number | undefined {
  const number = Number.parseFloat(String(value));
  if (!(number >= 0 && number <= 100)) return undefined;
  return number <= 1 ? number : number / (number <= 10 && !String(value).includes('%') ? 10 : 100);
}

function toBoolean(value: unknown): boolean | undefined {
  return /^(true|yes)$/i.test(String(value)) ? true : /^(false|no)$/i.test(String(value)) ? false : undefined;
}

/** A label without its basis is only an opinion, so it becomes UNPROVEN. */
function toOption(item: unknown): Option[] {
  const fields = lowerKeys(item);
  const [option, basis, said] = [
    textOf(fields.option ?? fields.name),
    textOf(fields.basis ?? fields.violation),
    String(fields.label).toUpperCase(),
  ];
  const points = list(fields.points).flatMap((written) => {
    const { point, taken, reason } = lowerKeys(written);
    const isTaken = toBoolean(taken) ?? false;
    const text = textOf(point);
    return text
      ? [
          {
            point: text,
            taken: isTaken,
            reason: textOf(reason) ?? (isTaken ? undefined : 'no reason was given'),
          },
        ]
      : [];
  });
  return option
    ? [{ option, label: basis && (said === 'SOUND' || said === 'FLAWED') ? said : 'UNPROVEN', basis, points }]
    : [];
}

/** A step whose needs are unclear is left to a person. */
function toAction(item: unknown): ActionStep[] {
  const fields = lowerKeys(item);
  const step = textOf(fields.step ?? item);
  const permission = Permission.options.find(
    (name) => name === String(fields.permission).toLowerCase().replaceAll('_', ' '),
  );
  return step ? [{ step, permission: permission ?? 'a person' }] : [];
}

function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

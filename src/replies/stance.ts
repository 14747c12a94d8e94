// Reads the JSON object with which a deliberating seat ends its reply. Every field may be missing or malformed:
// the prose above it is the work, and is never paid for twice for the sake of a footer.
import { type ActionStep, type Option, Permission } from '../protocol/deliberation.ts';
import { findObjects } from './json.ts';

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

export function readStance(answer: string): Stance {
  const { text, fields } = splitFooter(answer);
  const word = String(fields.signal).toLowerCase().replace(/\W+/g, '_');
  return {
    text,
    confidence: toConfidence(fields.confidence),
    done: toBoolean(fields.done),
    signal: SIGNALS.find((signal) => signal === word),
    questions: list(fields.questions).flatMap((question) => textOf(question) ?? []),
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

/** The footer starts a line, and only a fence or a last word of courtesy may follow it. */
function splitFooter(answer: string): { text: string; fields: Record<string, unknown> } {
  const starts = [...answer.matchAll(/^(?:```\w*[ \t]*\r?\n)?\{/gm)].slice(-MAX_STARTS);
  for (const { index } of starts.reverse()) {
    const tail = answer.slice(index);
    const [fields, another] = findObjects(tail).objects;
    const after = tail
      .slice(tail.lastIndexOf('}') + 1)
      .replace(/^\s*```/, '')
      .trim();
    if (!fields || another || after.length > 200 || !KEYS.some((key) => key in fields)) continue;
    return { text: answer.slice(0, index).trim() || answer, fields };
  }
  return { text: answer, fields: {} };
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
  const fields = record(item);
  const [option, basis, said] = [
    textOf(fields.option),
    textOf(fields.basis ?? fields.violation),
    String(fields.label).toUpperCase(),
  ];
  const points = list(fields.points).flatMap((written) => {
    const { point, taken, reason } = record(written);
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
  const fields = record(item);
  const step = textOf(fields.step ?? item);
  const permission = Permission.options.find(
    (name) => name === String(fields.permission).toLowerCase().replaceAll('_', ' '),
  );
  return step ? [{ step, permission: permission ?? 'a person' }] : [];
}

function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

function record(value: unknown): Record<string, unknown> {
  return value && typeof value === 'object' ? (value as Record<string, unknown>) : {};
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() ? value.trim() : undefined;
}

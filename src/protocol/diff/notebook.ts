// A Jupyter notebook's change without its pictures and other bulky outputs, which cost many calls and show nothing.
import { sha256 } from '../hash.ts';
import { count } from '../text/words.ts';
import type { FileChange } from '../work/changeset.ts';
import { range, unifiedDiff } from './unified-diff.ts';

/** Where outputs lie. Each key on the way ends in a line feed, and a place in a list is the empty key. */
const OUTPUT =
  /^(?:cells\n\n(?:outputs\n\n(?:data\n(.+)|text)|attachments\n.*\n(.+))|metadata\n(widgets))\n$/;
const DEEPEST = 6;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]/g;
/** In a patch that shows too little to tell more: a line that is a media type and its value. */
const OUTPUT_LINE = /^([-+ ]\s*"([\w.+-]+\/[\w.+-]+)": )(".*")(?=,?\r?$)/gm;
const MAX_CHARS = { plain: 5000, other: 200 };

interface Output {
  type: string;
  start: number;
  value: string;
}

export const OUTPUTS_UNREAD = 'Pictures and long outputs were not read in';

export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/**
 * Undefined if it has no such outputs. Its lines are numbered as the file's own are. With `showsNew`, an output that
 * was not there before stays in.
 */
export function notebookDiff(
  file: FileChange,
  before: string,
  after: string,
  { context, showsNew }: { context: number; showsNew?: boolean },
): string | undefined {
  const [old, all] = [outputsOf(before), outputsOf(after)];
  const known = new Set(old.map(({ value }) => value));
  const next = all.filter(({ value }) => !showsNew || known.has(value));
  if (old.length + next.length === 0) return undefined;
  const [left, right] = [without(before, old), without(after, next)];
  return renumbered(unifiedDiff(file, left.text, right.text, context), left.numbers, right.numbers);
}

export function withoutOutputLines(patch: string): string {
  return patch.replace(OUTPUT_LINE, (line, key: string, type: string, value: string) =>
    isBulky({ type, value }) ? key + standIn({ type, value }) : line,
  );
}

/** Whether an output that was left out is among the changed lines. */
export function changesOutputs(diff: string): boolean {
  return /^[-+].*"\(not shown: /m.test(diff);
}

function isBulky({ type, value }: Omit<Output, 'start'>): boolean {
  return value.length > (type === 'text/plain' ? MAX_CHARS.plain : MAX_CHARS.other);
}

/** The hash makes a changed picture a changed line. */
function standIn({ type, value }: Omit<Output, 'start'>): string {
  return `"(not shown: ${type}, ${count(value.length, 'character')}, ${sha256(value).slice(0, 8)})"`;
}

/** Found by their place in the JSON, so that nothing in a cell's source can pass for one. */
function outputsOf(text: string): Output[] {
  try {
    JSON.parse(text);
  } catch {
    return [];
  }
  const outputs: Output[] = [];
  const keys: string[] = [];
  let last = '';
  let open: { type: string; from: number; depth: number } | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (open?.depth === keys.length && (token === ',' || token === '}')) {
      const spaced = text.slice(open.from, index);
      outputs.push({ type: open.type, start: index - spaced.trimStart().length, value: spaced.trim() });
      open = undefined;
    }
    if (token === '{' || token === '[') keys.push('');
    else if (token === '}' || token === ']') keys.pop();
    else if (token === ':' && !open) {
      keys[keys.length - 1] = last.slice(1, -1);
      const found = keys.length <= DEEPEST && OUTPUT.exec(`${keys.join('\n')}\n`);
      if (found)
        open = { type: found.slice(1).find(Boolean) ?? 'text/plain', from: index + 1, depth: keys.length };
    }
    last = token;
  }
  return outputs.filter(isBulky);
}

/** `numbers` has the file's own number for each line of the shorter text. */
function without(whole: string, outputs: Output[]): { text: string; numbers: number[] } {
  const numbers = [1];
  const breaksIn = (part: string): number => part.split('\n').length - 1;
  let [text, at, line] = ['', 0, 1];
  for (const output of [...outputs, undefined]) {
    const kept = whole.slice(at, output?.start);
    for (let left = breaksIn(kept); left > 0; left--) numbers.push(++line);
    text += kept + (output ? standIn(output) : '');
    if (output) [at, line] = [output.start + output.value.length, line + breaksIn(output.value)];
  }
  return { text, numbers };
}

/** A hunk ends wherever lines were taken out, and the next begins at the file's own number. */
function renumbered(diff: string, left: number[], right: number[]): string {
  const [head = '', ...hunks] = diff.slice(0, -1).split(/\n(?=@@ )/);
  const pieces: { old: number; next: number; removed: number; added: number; lines: string[] }[] = [];
  for (const [header = '', ...lines] of hunks.map((hunk) => hunk.split('\n'))) {
    let [oldAt = 0, newAt = 0] = [...header.matchAll(/[-+](\d+)/g)].map(([, start]) =>
      Math.max(0, Number(start) - 1),
    );
    for (const line of lines) {
      const [old, next] = [left[oldAt] ?? (left.at(-1) ?? 0) + 1, right[newAt] ?? (right.at(-1) ?? 0) + 1];
      let piece = pieces.at(-1);
      if (
        !piece ||
        (line[0] !== '\\' && (piece.old + piece.removed !== old || piece.next + piece.added !== next))
      ) {
        piece = { old, next, removed: 0, added: 0, lines: [] };
        pieces.push(piece);
      }
      piece.lines.push(line);
      if (/^[ -]/.test(line)) [oldAt, piece.removed] = [oldAt + 1, piece.removed + 1];
      if (/^[ +]/.test(line)) [newAt, piece.added] = [newAt + 1, piece.added + 1];
    }
  }
  const body = pieces.map(
    ({ old, next, removed, added, lines }) =>
      `@@ -${range(old, removed)} +${range(next, added)} @@\n${lines.join('\n')}`,
  );
  return `${[head, ...body].join('\n')}\n`;
}

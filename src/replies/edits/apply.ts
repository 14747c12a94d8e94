// Applies search blocks to a text: each at its one match, all or none, leaving every other byte alone.
import { hunksBetween } from '../../protocol/diff/line-diff.ts';
import { MAX } from '../../protocol/size-limits.ts';
import { endOf, splitLines, usualEnd, withoutEnd } from '../../protocol/text/lines.ts';
import { count } from '../../protocol/text/words.ts';
import type { EditBlock } from '../blocks.ts';
import { accept, type Reading, sendBack } from '../reading.ts';
import { locateText } from './exact-text.ts';
import { PROSE } from './markers.ts';
import { locate } from './matching.ts';
import { findPlaceholder } from './placeholders.ts';

/** More than this cannot be passed to `splice` as arguments. */
const SPLICED_AT_ONCE = 10_000;

export function applyEdits(text: string, blocks: readonly EditBlock[]): Reading<string> {
  if (blocks.length > MAX.editBlocks)
    return sendBack(`It is past the limit of ${count(MAX.editBlocks, 'block')} for one EDIT.`);
  const { lines, end } = closedLines(text);
  const bare = lines.map(withoutEnd);
  const original = [...bare];
  for (const [index, written] of blocks.entries()) {
    const match = written.within ? locateText(bare, written) : locate(bare, written);
    const name = blocks.length > 1 ? `Block ${index + 1} of ${blocks.length}` : 'The block';
    if (!match.ok) return sendBack(`${written.within ? 'old_string' : name} ${match.complaint}`);

    const { at, replace, block = written } = match.value;
    const old = lines.slice(at, at + block.search.length);
    const fresh = rewritten(old, block, replace, usualEnd(old) ?? end);
    splice(lines, at, old.length, fresh);
    splice(bare, at, old.length, fresh.map(withoutEnd));
  }
  const placeholder = findPlaceholder(bare, original);
  return placeholder ? sendBack(`The replacement ${placeholder}`) : accept(keepFinalNewline(lines, text));
}

export function newFile(path: string, content: string): Reading<string> {
  // Prose may well show code with parts left out.
  const placeholder = PROSE.test(path) ? undefined : findPlaceholder(splitLines(content), []);
  return placeholder ? sendBack(`The file ${placeholder}`) : accept(content);
}

/** A whole new text for an existing file, in that file's line ends. */
export function replaceWhole(text: string, content: string): Reading<string> {
  const { lines, end } = closedLines(text);
  const block = { search: lines.map(withoutEnd), replace: splitLines(content).map(withoutEnd) };
  const placeholder = findPlaceholder(block.replace, block.search);
  if (placeholder) return sendBack(`The file ${placeholder}`);
  if (text === '') return accept(content);
  return accept(keepFinalNewline(rewritten(lines, block, block.replace, end), text));
}

/** The lines, each with an end, and the end that the file mostly uses. */
function closedLines(text: string): { lines: string[]; end: string } {
  const lines = splitLines(text);
  const end = usualEnd(lines) ?? '\n';
  return { lines: lines.map((line) => (endOf(line) ? line : line + end)), end };
}

/** A line that the block only repeats keeps its real bytes, however it was typed. The others come from `typed`. */
function rewritten(old: string[], { search, replace }: EditBlock, typed: string[], end: string): string[] {
  const pieces: string[][] = [];
  let kept = 0;
  for (const { start, end: after, from, to } of hunksBetween(search, replace)) {
    const replaced = old.slice(start, after);
    const endAt = (offset: number): string => endOf(replaced[offset] ?? replaced.at(-1) ?? end);
    pieces.push(
      old.slice(kept, start),
      typed.slice(from, to).map((line, offset) => line + endAt(offset)),
    );
    kept = after;
  }
  return [...pieces.flat(), ...old.slice(kept)];
}

function splice(lines: string[], at: number, removed: number, added: string[]): void {
  lines.splice(at, removed, ...added.slice(0, SPLICED_AT_ONCE));
  for (let done = SPLICED_AT_ONCE; done < added.length; done += SPLICED_AT_ONCE)
    lines.splice(at + done, 0, ...added.slice(done, done + SPLICED_AT_ONCE));
}

function keepFinalNewline(lines: string[], original: string): string {
  const text = lines.join('');
  return original === '' || endOf(original) ? text : withoutEnd(text);
}

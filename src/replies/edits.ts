// Applies search blocks to a text: each at its one match, all or none, leaving every other byte alone.
import { diffArrays } from 'diff';
import { endOf, splitLines, usualEnd, withoutEnd } from '../protocol/lines.ts';
import { locate } from './matching.ts';
import { findPlaceholder } from './placeholders.ts';
import { accept, type Reading, sendBack } from './reading.ts';

/** Lines without their ends. */
export interface EditBlock {
  search: string[];
  replace: string[];
}

const PROSE = /\.(md|mdx|markdown|rst|adoc|txt)$/i;
const MAX_EDITS = 2000;

export function applyEdits(text: string, blocks: readonly EditBlock[]): Reading<string> {
  let lines = splitLines(text);
  const fileEnd = usualEnd(lines) ?? '\n';
  for (const [index, block] of blocks.entries()) {
    const bare = lines.map(withoutEnd);
    const match = locate(bare, block);
    const name = blocks.length > 1 ? `Block ${index + 1} of ${blocks.length}` : 'The block';
    if (!match.ok) return sendBack(`${name} ${match.complaint}`);
    const placeholder = findPlaceholder(block.replace, bare);
    if (placeholder) return sendBack(`${name} ${placeholder}`);

    const { at, replace } = match.value;
    const old = lines.slice(at, at + block.search.length);
    lines = [
      ...lines.slice(0, at),
      ...withEnds(replace, old, usualEnd(old) ?? fileEnd),
      ...lines.slice(at + old.length),
    ];
  }
  return accept(keepFinalNewline(lines, text));
}

export function newFile(path: string, content: string): Reading<string> {
  // Prose may well show code with parts left out.
  const placeholder = PROSE.test(path) ? undefined : findPlaceholder(splitLines(content), []);
  return placeholder ? sendBack(`The file ${placeholder}`) : accept(content);
}

/** A whole new text for an existing file, in that file's line ends. */
export function replaceWhole(text: string, content: string): Reading<string> {
  const old = splitLines(text);
  const typed = splitLines(content).map(withoutEnd);
  const placeholder = findPlaceholder(typed, old.map(withoutEnd));
  if (placeholder) return sendBack(`The file ${placeholder}`);
  if (text === '') return accept(content);
  return accept(keepFinalNewline(withEnds(typed, old, usualEnd(old) ?? '\n'), text));
}

/** Lines that stay keep their own ends; new ones take `end`. */
function withEnds(typed: string[], old: string[], end: string): string[] {
  const mixed = old.some((line) => ![end, ''].includes(endOf(line)));
  const parts = mixed ? diffArrays(old.map(withoutEnd), typed, { maxEditLength: MAX_EDITS }) : undefined;
  if (!parts) return typed.map((line) => line + end);
  let at = 0;
  return parts.flatMap((part) => {
    if (part.added) return part.value.map((line) => line + end);
    at += part.count;
    return part.removed
      ? []
      : old.slice(at - part.count, at).map((line) => (endOf(line) ? line : line + end));
  });
}

function keepFinalNewline(lines: string[], original: string): string {
  const text = lines.join('');
  return original === '' || endOf(original) ? text : withoutEnd(text);
}

// Finds the one place that a search block means. It forgives spacing and never guesses at content.
import type { EditBlock } from '../blocks.ts';
import { accept, type Reading, sendBack } from '../reading.ts';
import { nearestLines } from './nearest-lines.ts';

export interface Match {
  at: number;
  /** The replacement, indented as the file is. */
  replace: string[];
  /** The whole lines that an exact text stands for. */
  block?: EditBlock;
}

const TAB_WIDTHS = [4, 2, 8, 3];
const MAX_LOOSE_MATCHES = 100;

export function locate(lines: readonly string[], { search, replace }: EditBlock): Reading<Match> {
  if (search.length === 0) {
    return lines.length === 0
      ? accept({ at: 0, replace })
      : sendBack('has an empty search, which names no place in the file.');
  }
  const finding = (tidy: (line: string) => string): number[] =>
    occurrences(lines.map(tidy), search.map(tidy));
  let places = occurrences(lines, search);
  if (places.length === 0) places = finding(withoutTrailing);
  const [exact] = places;
  if (exact !== undefined) return places.length === 1 ? accept({ at: exact, replace }) : ambiguous(places);

  const loose = finding(trim);
  if (loose.length > MAX_LOOSE_MATCHES) return ambiguous(loose);
  const shifted = loose.flatMap((at) => {
    const shift = shiftBetween(lines.slice(at, at + search.length), search);
    return shift ? [{ at, shift }] : [];
  });
  if (shifted.length > 1) return ambiguous(shifted.map(({ at }) => at));
  const [only] = shifted;
  const moved = only && replace.map(only.shift);
  if (only && moved?.every((line) => line !== undefined)) return accept({ at: only.at, replace: moved });
  return sendBack(`matches nowhere. Copy whole lines of the file exactly.${nearestLines(lines, search)}`);
}

function ambiguous(places: number[]): Reading<Match> {
  const named = places.slice(0, 5).map((at) => at + 1);
  return sendBack(
    `matches ${places.length} places (lines ${named.join(', ')}${places.length > 5 ? ' and more' : ''}). Add neighbouring lines so that it matches one.`,
  );
}

/** Only spaces and tabs are spacing. A no-break space or a form feed is content. */
function withoutTrailing(line: string): string {
  let length = line.length;
  while (line[length - 1] === ' ' || line[length - 1] === '\t') length--;
  return line.slice(0, length);
}

function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

function trim(line: string): string {
  return withoutTrailing(line.slice(indentOf(line).length));
}

/** Knuth-Morris-Pratt, so that a repetitive file costs no more than any other. */
function occurrences(lines: readonly string[], search: readonly string[]): number[] {
  const fallback = [0];
  const advance = (matched: number, line: string | undefined): number => {
    let length = matched;
    while (length > 0 && search[length] !== line) length = fallback[length - 1] ?? 0;
    return search[length] === line ? length + 1 : length;
  };
  for (let at = 1; at < search.length; at++) fallback.push(advance(fallback[at - 1] ?? 0, search[at]));

  const found: number[] = [];
  let matched = 0;
  for (let at = 0; at < lines.length; at++) {
    matched = advance(matched, lines[at]);
    if (matched === search.length) found.push(at + 1 - matched);
  }
  return found;
}

/**
 * Moves a typed line by the one offset that separates every searched line from the file's, if there is one.
 * It gives nothing for a line that would move past the margin.
 */
function shiftBetween(
  real: readonly string[],
  search: readonly string[],
): ((line: string) => string | undefined) | undefined {
  const fits = TAB_WIDTHS.flatMap((tab) => {
    const width = (line: string): number => indentOf(line).replaceAll('\t', ' '.repeat(tab)).length;
    const offsets = new Set(
      search.flatMap((line, at) => (trim(line) ? [width(real[at] ?? '') - width(line)] : [])),
    );
    const [offset] = offsets;
    return offset !== undefined && offsets.size === 1 ? [{ tab, width, offset }] : [];
  });
  const fit = fits.find(({ offset }) => offset === 0) ?? fits[0];
  if (!fit) return undefined;

  const usesTabs = real.some((line) => line.startsWith('\t'));
  return (line) => {
    if (!trim(line)) return line;
    const width = fit.width(line) + fit.offset;
    if (width < 0) return undefined;
    const indent = usesTabs
      ? '\t'.repeat(Math.floor(width / fit.tab)) + ' '.repeat(width % fit.tab)
      : ' '.repeat(width);
    return indent + line.slice(indentOf(line).length);
  };
}

// Finds the one place that a search block means. It forgives spacing and never guesses at content.
import type { EditBlock } from './edits.ts';
import { accept, type Reading, sendBack } from './reading.ts';

export interface Match {
  at: number;
  /** The replacement, indented as the file is. */
  replace: string[];
}

const TAB_WIDTHS = [4, 2, 8, 3];
const NEARBY_LINES = 3;

export function locate(lines: readonly string[], { search, replace }: EditBlock): Reading<Match> {
  if (search.length === 0) {
    return lines.length === 0
      ? accept({ at: 0, replace })
      : sendBack('has an empty search, which names no place in the file.');
  }
  const verbatim = (tidy: (line: string) => string) => () =>
    occurrences(lines.map(tidy), search.map(tidy)).map((at) => ({ at, replace }));
  const reindented = (): Match[] =>
    occurrences(lines.map(trim), search.map(trim)).flatMap((at) => {
      const moved = reindent(lines.slice(at, at + search.length), { search, replace });
      return moved ? [{ at, replace: moved }] : [];
    });

  for (const attempt of [verbatim(String), verbatim((line) => line.trimEnd()), reindented]) {
    const matches = attempt();
    const [match] = matches;
    if (match && matches.length === 1) return accept(match);
    if (match) {
      const places = matches
        .slice(0, 5)
        .map(({ at }) => at + 1)
        .join(', ');
      const more = matches.length > 5 ? ' and more' : '';
      return sendBack(
        `matches ${matches.length} places (lines ${places}${more}). Add neighbouring lines so that it matches one.`,
      );
    }
  }
  return sendBack(
    `matches nowhere. A search must copy whole lines of the file exactly.${nearestLines(lines, search)}`,
  );
}

function trim(line: string): string {
  return line.trim();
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
  for (const [at, line] of lines.entries()) {
    matched = advance(matched, line);
    if (matched === search.length) found.push(at + 1 - matched);
  }
  return found;
}

/** The replacement moved by the one offset that separates every searched line from the file's, if there is one. */
function reindent(real: readonly string[], { search, replace }: EditBlock): string[] | undefined {
  const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
  const fits = TAB_WIDTHS.flatMap((tab) => {
    const width = (line: string): number => indentOf(line).replaceAll('\t', ' '.repeat(tab)).length;
    const offsets = new Set(
      search.flatMap((line, at) => (line.trim() ? [width(real[at] ?? '') - width(line)] : [])),
    );
    const [offset] = offsets;
    return offset !== undefined && offsets.size === 1 ? [{ tab, width, offset }] : [];
  });
  const fit = fits.find(({ offset }) => offset === 0) ?? fits[0];
  if (!fit || replace.some((line) => line.trim() && fit.width(line) + fit.offset < 0)) return undefined;

  const usesTabs = real.some((line) => line.startsWith('\t'));
  return replace.map((line) => {
    if (!line.trim()) return line;
    const width = fit.width(line) + fit.offset;
    const indent = usesTabs
      ? '\t'.repeat(Math.floor(width / fit.tab)) + ' '.repeat(width % fit.tab)
      : ' '.repeat(width);
    return indent + line.slice(indentOf(line).length);
  });
}

/** Shows the author the stretch that shares most with its search. This only informs; it is never applied. */
function nearestLines(lines: readonly string[], search: readonly string[]): string {
  const wordsOf = (line: string): Set<string> => new Set(line.match(/[\p{L}\p{N}_]+/gu));
  const [wantedLines, wantedWords] = [new Set(search.map(trim)), wordsOf(search.join('\n'))];
  const scores = lines.map((line) => {
    const words = [...wordsOf(line)];
    const shared = words.filter((word) => wantedWords.has(word)).length / Math.max(words.length, 1);
    return shared + (words.length > 0 && wantedLines.has(line.trim()) ? 1 : 0);
  });
  let best = { end: 0, score: 0 };
  let score = 0;
  for (const [at, gained] of scores.entries()) {
    score += gained - (scores[at - search.length] ?? 0);
    if (score > best.score + 1e-9) best = { end: at + 1, score };
  }
  const from = Math.max(0, best.end - search.length - NEARBY_LINES);
  const nearest = lines.slice(from, Math.max(best.end, search.length) + NEARBY_LINES);
  if (nearest.length === 0) return ' The file is empty.';
  const shown = nearest.map((line) => (line.length > 500 ? `${line.slice(0, 500)} [line cut here]` : line));
  return `\nThe nearest real lines are ${from + 1} to ${from + nearest.length}:\n${shown.join('\n')}`;
}

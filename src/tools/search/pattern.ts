// A seat's query as a regular expression, and the plain texts by which most files can be passed over unread.
import type { AST } from '@eslint-community/regexpp';
import type { LineQuery } from '../../engine/ports/matcher.ts';
import { escapeRegExp } from '../../protocol/text/escapes.ts';

export type Pattern = Pick<LineQuery, 'source' | 'flags' | 'needles'>;

const POSIX_CLASSES: Record<string, string> = {
  alnum: 'A-Za-z0-9',
  alpha: 'A-Za-z',
  blank: ' \\t',
  digit: '0-9',
  lower: 'a-z',
  space: '\\s',
  upper: 'A-Z',
  xdigit: '0-9A-Fa-f',
};

export function exactly(text: string, matchesCase: boolean): Pattern {
  const source = escapeRegExp(text);
  return { source, flags: matchesCase ? 'u' : 'iu', needles: findable(text, [text.toLowerCase()]) };
}

/** Takes the habits of grep and Python too. It throws if the expression is not valid, and never runs it. */
export async function expression(written: string, matchesCase: boolean): Promise<Pattern> {
  const [, modes = '', rest = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(written) ?? [];
  const source = rest
    .replaceAll('(?P<', '(?<')
    .replace(/\[:([a-z]+):\]/g, (whole, name: string) => POSIX_CLASSES[name] ?? whole);
  // Only where it is needed, because it refuses the needless backslashes that are so often written.
  const unicode = /\\[pPu]\{/.test(source);
  const flags = (matchesCase && !modes.includes('i') ? '' : 'i') + (unicode ? 'u' : '');
  const { RegExpParser } = await import('@eslint-community/regexpp');
  const parser = new RegExpParser({ ecmaVersion: 2024 });
  const { alternatives } = parser.parsePattern(source, 0, source.length, { unicode });
  return { source, flags, needles: findable(source, needlesOf(alternatives)) };
}

/** A stand-in is in no file, so every file must be masked to find one. */
function findable(query: string, needles: string[]): string[] {
  return query.includes('MASKED_SECRET') ? [] : needles;
}

/** Texts of which every match holds one; none, if there are no such texts. */
function needlesOf(alternatives: AST.Alternative[]): string[] {
  const each = alternatives.map(({ elements }) => bestOf(elements));
  return each.every((needles) => needles.length > 0) ? each.flat() : [];
}

/** Each part of a sequence must match, so the part whose shortest needle is the longest is taken. */
function bestOf(elements: AST.Element[]): string[] {
  const choices: string[][] = [];
  let run = '';
  for (const element of elements) {
    // Beyond ASCII, a letter's lower case can depend on its neighbours.
    const isPlain = element.type === 'Character' && element.value < 128;
    run = isPlain ? run + String.fromCharCode(element.value).toLowerCase() : '';
    if (isPlain) choices.push([run]);
    else if (element.type === 'Quantifier' && element.min > 0) choices.push(bestOf([element.element]));
    else if (element.type === 'Group' || element.type === 'CapturingGroup')
      choices.push(needlesOf(element.alternatives));
  }
  const worth = (needles: string[]): number =>
    needles.length && Math.min(...needles.map(({ length }) => length));
  return choices.reduce((best, next) => (worth(next) > worth(best) ? next : best), []);
}

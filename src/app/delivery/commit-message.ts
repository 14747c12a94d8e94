// A commit message in the style of a repository's log. Its words are the request's or the author's, so no seat is paid.
import { posix } from 'node:path';
import wrapAnsi from 'wrap-ansi';
import { roleOf } from '../../policy/tests/test-files.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { count, listOf } from '../../protocol/text/words.ts';
import type { FileChange } from '../../protocol/work/changeset.ts';
import type { Message } from '../../workspace/commit/history.ts';

export interface Material {
  request: string;
  /** The author's account; empty if it describes more than is committed. */
  account: string;
  files: Pick<FileChange, 'path' | 'change'>[];
  recent: Message[];
  /** Of the commits that changed these files. */
  related: Message[];
  branch?: string;
}

const TYPED = /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert|deps)(?:\(([^)]+)\))?!?: +/i;
const TICKET = /^\[?([A-Z][A-Z\d]+-\d+)\]?:? +/;
const AREA = /^(?:([\w./,-]+): +|\[([\w./ -]+)\] +)/;
const WIDTH = 72;

/** Each verb as an order, in the past, and in the present. */
const VERBS =
  `add allow avoid bump change check clarify clean convert correct create delete deprecate disable document
  drop/dropped enable ensure escape expose extract fix format guard handle implement improve include introduce keep/kept
  let/let limit log/logged make/made merge move optimize prevent print raise refactor reject remove rename replace report
  resolve restore return rewrite/rewrote set/set show/showed simplify skip/skipped sort speed/sped split/split
  stop/stopped support switch test throw/threw treat trim/trimmed update upgrade use validate wrap/wrapped write/wrote`
    .split(/\s+/)
    .map((entry) => {
      const [verb = '', past = verb.replace(/e?$/, 'ed').replace(/fyed$/, 'fied')] = entry.split('/');
      return [
        verb,
        past,
        verb
          .replace(/(x|ch)$/, '$1e')
          .replace(/fy$/, 'fie')
          .concat('s'),
      ];
    });

export function commitMessage(material: Material): string {
  const { account, recent } = material;
  const usually = (holds: (message: Message) => boolean, share = 0.5): boolean =>
    recent.filter(holds).length > recent.length * share;
  const texts = recent.map(({ subject }) => subject.replace(TYPED, '').replace(TICKET, '').replace(AREA, ''));
  const [first = '', ...rest] = summaryOf(material).split(' ');
  const forms = formsOf(first);
  const tense = commonest(texts.flatMap((text) => tenseOf(text) ?? [])) ?? 0;
  const prefix = prefixOf(material, usually, forms?.[0] ?? '');

  // A name from the code keeps its case.
  const word = forms?.[tense] ?? first;
  const isLower = texts.filter((text) => /^\p{Ll}/u.test(text)).length > texts.length / 2;
  const cased = /^\p{L}\p{Ll}*$/u.test(word)
    ? word.replace(/^./u, (letter) => (isLower ? letter.toLowerCase() : letter.toUpperCase()))
    : word;
  const stop = usually(({ subject }) => subject.endsWith('.')) ? '.' : '';
  const lengths = recent.map(({ subject }) => subject.length).sort((a, b) => a - b);
  const limit = Math.min(WIDTH, Math.max(50, lengths[Math.floor(lengths.length * 0.9)] ?? WIDTH));
  const whole = [cased, ...rest].join(' ');
  const summary = shortened(whole, Math.max(30, limit - prefix.length - stop.length));

  const hasBodies = usually(({ body }) => body.replace(/^[\w-]+: .*$/gm, '').trim() !== '', 1 / 3);
  const body = (hasBodies || summary !== whole) && proseOf(account)[0];
  return paragraphs(prefix + summary + stop, body && wrapAnsi(body, WIDTH));
}

/** A sentence that says what is done, as an order: the request's if it gives one, else the author's. */
function summaryOf({ request, account, files }: Material): string {
  const sentencesOf = (text: string): string[] =>
    proseOf(text)
      .flatMap((paragraph) => paragraph.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.) +|\n(?:[-*] )?/))
      .map((sentence) =>
        sentence
          .replace(
            /^((please|now|also|then|just|(can|could|would|will) you|let's|I(['’]ve| have)?|this change),? +)+/i,
            '',
          )
          .replace(/,? *(please)?[.!?:]*$/, '')
          .replaceAll('`', ''),
      );
  // "Fix it" says nothing without the conversation.
  const isTelling = (sentence: string): boolean =>
    tenseOf(sentence) !== undefined &&
    sentence.includes(' ') &&
    !/^\S+ (it|this|that|them)( \S+)?$/i.test(sentence);
  const [asked] = sentencesOf(request).filter((sentence) => tenseOf(sentence) === 0 && isTelling(sentence));
  const names =
    files.length > 3 ? count(files.length, 'file') : listOf(files.map(({ path }) => posix.basename(path)));
  const kind = files.every(({ change }) => change === files[0]?.change) ? files[0]?.change : 'edit';
  return asked ?? sentencesOf(account).find(isTelling) ?? `${kind === 'edit' ? 'update' : kind} ${names}`;
}

function prefixOf(
  { files, recent, related, branch = '' }: Material,
  usually: (holds: (message: Message) => boolean, share?: number) => boolean,
  verb: string,
): string {
  const words = new Set(files.flatMap(({ path }) => path.toLowerCase().split(/[/.]/)));
  const areaBy = (read: (subject: string) => string | undefined): string | undefined => {
    const areasOf = (messages: Message[]): string[] => messages.flatMap(({ subject }) => read(subject) ?? []);
    return (
      commonest(areasOf(recent).filter((area) => words.has(area.toLowerCase()))) ??
      commonest(areasOf(related))
    );
  };
  const like = (pattern: RegExp): string =>
    recent.map(({ subject }) => pattern.exec(subject)?.[0]).find(Boolean) ?? '';

  if (usually(({ subject }) => TYPED.test(subject), 0.4)) {
    const scopeOf = (subject: string): string | undefined => TYPED.exec(subject)?.[2];
    const scope = usually(({ subject }) => scopeOf(subject) !== undefined, 0.25) && areaBy(scopeOf);
    const type = typeOf(files, verb);
    const isCapital = usually(({ subject }) => TYPED.test(subject) && /^[A-Z]/.test(subject));
    return `${isCapital ? type.replace(/^./, (letter) => letter.toUpperCase()) : type}${scope ? `(${scope})` : ''}: `;
  }
  if (usually(({ subject }) => TICKET.test(subject))) {
    const ticket = /[A-Z][A-Z\d]+-\d+/.exec(branch)?.[0];
    return ticket ? like(TICKET).replace(/[A-Z][A-Z\d]+-\d+/, ticket) : '';
  }
  if (!usually(({ subject }) => AREA.test(subject))) return '';
  const [folder = ''] = files[0]?.path.split(/[/.]/).filter(Boolean) ?? [];
  const area = areaBy((subject) => AREA.exec(subject)?.slice(1).find(Boolean)) ?? folder;
  return like(AREA).startsWith('[') ? `[${area}] ` : `${area}: `;
}

function typeOf(files: Material['files'], verb: string): string {
  const all = (fits: (path: string) => boolean): boolean => files.every(({ path }) => fits(path));
  if (all((path) => /\.(mdx?|rst|adoc)$/i.test(path))) return 'docs';
  if (all((path) => roleOf(path, '') === 'test')) return 'test';
  if (all((path) => /^\.(github\/workflows|circleci|gitlab-ci)/.test(path))) return 'ci';
  if (/^(fix|correct|prevent|avoid|handle|guard|resolve|stop|reject|escape|ensure|restore)$/.test(verb))
    return 'fix';
  if (/^(refactor|rename|move|extract|simplify|split|clean|rewrite|merge)$/.test(verb)) return 'refactor';
  if (/^(optimize|speed)$/.test(verb)) return 'perf';
  return /^(bump|upgrade|update|remove|delete|drop|format)$/.test(verb) ? 'chore' : 'feat';
}

/** Its paragraphs of plain words, without code, headings, tables or emphasis. */
function proseOf(markdown: string): string[] {
  return markdown
    .replace(/^(```|~~~)[\s\S]*?(^\1.*|$(?![\s\S]))/gm, '')
    .replace(/^(#|\||>|\*\*[^\n]*\*\*( \(\S+\))?$).*/gm, '')
    .replace(/\*\*|[^\P{Cc}\n]/gu, '')
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim().replace(/ *\n *(?![-*] )/g, ' '))
    .filter(Boolean);
}

/** Cut where a clause ends, or else at a word, and never after one that leads on. */
function shortened(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, limit + 1);
  const clause = /^(.{20,})(?:[,;:] | \(| (?:and|so|because|which|when|instead|by|[–—-]) )/.exec(head)?.[1];
  const words = clause ?? (head.includes(' ') ? head.replace(/ \S*$/, '') : head.slice(0, limit));
  return words.replace(/([,;:]| (a|an|the|to|of|in|on|for|and|or|that|is|so|with|when|from))+$/, '');
}

function formsOf(word: string): string[] | undefined {
  return VERBS.find((forms) => forms.includes(word.toLowerCase()));
}

/** An index into a verb's forms; undefined if the sentence begins with no known verb. */
function tenseOf(sentence: string): number | undefined {
  const [word = ''] = sentence.toLowerCase().split(' ', 1);
  return formsOf(word)?.indexOf(word);
}

function commonest<T>(items: T[]): T | undefined {
  const amountOf = (item: T): number => items.filter((other) => other === item).length;
  return items.toSorted((a, b) => amountOf(b) - amountOf(a))[0];
}

// The rules of one ignore file. Testing a path against each is slow and few paths match any, so a name is first
// held against one loose expression, which errs only towards "maybe".
import ignore, { type Ignore } from 'ignore';

export class Patterns {
  readonly exact: Ignore;
  /** The names that a rule may speak of. */
  readonly names: RegExp;
  /** The folders below which a rule such as `dist/*` may speak of any name. */
  readonly folders: RegExp;
  /** Whether a rule such as `*` may speak of any name anywhere. */
  readonly isSweeping: boolean;

  constructor(readonly text: string) {
    this.exact = ignore({ allowRelativePaths: true }).add(text);
    const rules = text
      .split(/\r?\n/)
      .filter((line) => line.trim() !== '' && !line.startsWith('#'))
      .map(loosened);
    const telling = (rule: string[]): string[] => rule.filter((part) => part !== '*').slice(-1);
    this.names = anyOf(rules.filter((rule) => rule.at(-1) !== '*').flatMap(telling));
    this.folders = anyOf(rules.filter((rule) => rule.at(-1) === '*').flatMap(telling));
    this.isSweeping = rules.some((rule) => telling(rule).length === 0);
  }
}

/** The rule's parts between slashes, with a star for whatever is not plain text. */
function loosened(rule: string): string[] {
  return rule
    .replace(/^\ufeff?!?/, '')
    .replace(/\[.*\]|\[.*|\\.?|\?|\s/g, '*')
    .replace(/\*+/g, '*')
    .split('/')
    .filter((part) => part !== '');
}

function anyOf(globs: string[]): RegExp {
  const sources = globs.map((glob) => glob.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*'));
  return new RegExp(`^(?:${sources.join('|')})$`, 'is');
}

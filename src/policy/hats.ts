// What keeps a blind council blind.
import type { Problem } from '../protocol/problem.ts';
import type { SeatInfo } from '../protocol/seats.ts';
import { escapeRegExp } from '../protocol/text/escapes.ts';

const COLOURS = ['red', 'blue', 'green', 'yellow', 'purple', 'orange', 'white', 'black'];
const MAKES =
  'Claude|Opus|Sonnet|Haiku|Anthropic|ChatGPT|GPT|Codex|OpenAI|Gemini|Gemma|Google(?: DeepMind)?|DeepSeek|Qwen|Alibaba(?: Cloud)?|GLM|Zhipu(?: AI)?|Z\\.ai|Kimi|Moonshot(?: AI)?|Llama|Meta(?: AI)?|Mistral(?: AI)?|Grok|xAI|Copilot';
const VERSION =
  '(?:[ -]?(?:Opus|Sonnet|Haiku|Pro|Flash|Mini|Coder|Codex|Code|CLI|[A-Z]?\\d+(?:\\.\\d+)*[a-z]?))*';
const MASK = '[a model]';
/** What leads from an introduction to a further name: its maker's, or that of the model within. */
const ONWARD =
  '\\[a model\\][*_]{0,2}(?: \\(|(?:, an? [\\w -]{1,40})?,? (?:from|by|based on|powered by|running on) )';

export function hatAt(place: number): string {
  const lap = Math.floor(place / COLOURS.length);
  return `${COLOURS[place % COLOURS.length]}${lap > 0 ? `-${lap + 1}` : ''}`;
}

/** Masks the sentences in which a seat names itself. Other mentions stay, since they may be its advice. */
export function withoutSelf(text: string, { id, model }: SeatInfo): string {
  // A short id, such as "a", is also a word.
  const own = [model ?? '', id].filter((name) => name.length > 2).map(escapeRegExp);
  const name = `\\b(?:${[...own, `(?:${MAKES})${VERSION}`].join('|')})\\b`;
  const introductions = [
    `(?<=\\b(?:I am|I['’]m|my name is|speaking as)[ *_]{1,3})${name}(?=[*_]{0,2}(?:[,.;:!(]| (?:and|from|by|based on|powered by|running on)\\b| \\(| ?[—–]|$))`,
    `(?<=(?:^|[.!?] )(?:As|This is)[ *_]{1,3})${name}(?=[*_]{0,2}[,.:])`,
    `(?<=\\b(?:I|I['’]m|model|assistant|AI)\\b[^.\\n]{0,60}\\b(?:made|trained|built|created|developed) by )${name}`,
    `(?<=^[*_]{0,2})${name}(?= here\\b)`,
    `(?<=(?:^|[.!?] )[*_]{0,2}(?:—|–|--) ?[*_]{0,2})${name}(?=[*_]{0,2}\\s*$)`,
  ];
  const further = `(?<=${ONWARD})${name}|(?<=\\[a model\\][*_]{0,2}(?:,| ?[—–]) ?)${name}(?=['’]s\\b)`;
  return text
    .replace(new RegExp(introductions.join('|'), 'gim'), MASK)
    .replace(new RegExp(further, 'gi'), MASK);
}

/** A provider's own words, and even the kind of its failure, would say who it is. */
export function blindProblem(code: Problem['code']): Problem {
  if (code === 'cancelled' || code === 'interrupted')
    return { code, message: 'It was stopped before it answered.', hint: 'Go on with the other hats.' };
  const message = code === 'limit' ? 'A limit on calls, cost or time stopped it.' : 'It gave no answer.';
  return {
    code: code === 'limit' ? code : 'failed',
    message,
    hint: 'Go on with the other hats. The reason is given after the reveal.',
  };
}

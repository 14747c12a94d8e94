// Splits what a seat wrote into its answer and its actions.
import { splitLines } from '../protocol/lines.ts';
import { type Action, type Flaw, readAction } from './actions.ts';
import { isFence } from './blocks.ts';

export interface Reply {
  /** The text outside the actions. */
  answer: string;
  actions: Action[];
  /** Actions that were begun and cannot be carried out as written. */
  flaws: Flaw[];
}

const REASONING_START = /^\s*<think(?:ing)?>/i;
const REASONING_END = /<\/think(?:ing)?>/i;

export function parseReply(raw: string): Reply {
  const lines = splitLines(withoutReasoning(raw.replace(/^\ufeff/, '')));
  let prose: string[] = [];
  let reply: Omit<Reply, 'answer'> = { actions: [], flaws: [] };
  let fenced = false;

  for (let at = 0; at < lines.length; ) {
    const read = readAction(lines, at, fenced);
    if (read) {
      if ('flaw' in read) reply.flaws.push(read.flaw);
      else reply.actions.push(read.action);
      at = read.next;
      continue;
    }
    const line = lines[at++] ?? '';
    const afterReasoning = fenced ? undefined : afterLoneClosingTag(line);
    if (afterReasoning !== undefined) {
      prose = [];
      reply = { actions: [], flaws: [] };
      lines[--at] = afterReasoning;
      continue;
    }
    if (isFence(line)) fenced = !fenced;
    prose.push(line);
  }
  const acted = reply.actions.length + reply.flaws.length > 0;
  return { ...reply, answer: (acted ? withoutEmptyFences(prose) : prose).join('').trim() };
}

/** Reasoning that never closes is all that the reply holds. */
function withoutReasoning(raw: string): string {
  if (!REASONING_START.test(raw)) return raw;
  const end = REASONING_END.exec(raw);
  return end ? raw.slice(end.index + end[0].length) : '';
}

/** Some servers put the opening tag into the prompt, so only the closing one arrives. */
function afterLoneClosingTag(line: string): string | undefined {
  const tag = REASONING_END.exec(line);
  if (!tag || /`|<think/i.test(line.slice(0, tag.index))) return undefined;
  const rest = line.slice(tag.index + tag[0].length);
  return tag.index === 0 || rest.trim() === '' ? rest : undefined;
}

/** A fence that held only actions, and the blank lines between actions, would otherwise stay behind. */
function withoutEmptyFences(prose: string[]): string[] {
  const kept: string[] = [];
  let opened = -1;
  for (const line of prose) {
    const closes = isFence(line) && opened >= 0;
    if (closes && kept.slice(opened + 1).every((inner) => inner.trim() === '')) kept.length = opened;
    else if (opened >= 0 || line.trim() !== '' || kept.at(-1)?.trim() !== '') kept.push(line);
    if (isFence(line)) opened = closes ? -1 : kept.length - 1;
  }
  return opened === kept.length - 1 ? kept.slice(0, -1) : kept;
}

// Runs that follow on from one another.
import { STATUS_LABELS } from '../protocol/describe.ts';
import { paragraphs, tagged } from '../protocol/markup.ts';
import type { RunReport } from '../protocol/report.ts';
import { count } from '../protocol/words.ts';
import type { Handed } from './attachments.ts';
import type { Context } from './context.ts';

const MAX_CHARS = 100_000;

/** The run and its ancestors, oldest first. It begins after any that was deleted. */
export function threadOf({ history, store }: Context, last: string): RunReport[] {
  const chain: RunReport[] = [];
  for (let run: string | null = last; run && store.has(run); run = chain[0]?.continues ?? null)
    chain.unshift(history.report(run));
  return chain;
}

/** The conversation so far, for a follow-up. The oldest turns give way first, and it says so. */
export function recap(chain: RunReport[]): Handed {
  const turns = chain.map(({ prompt, answer, files, status }) => {
    const fate =
      status === 'delivered'
        ? 'is now in the project'
        : `is not in the project (${STATUS_LABELS[status].toLowerCase()})`;
    const change = files.length > 0 && `The change to ${files.map(({ path }) => path).join(', ')} ${fate}.`;
    return paragraphs(
      tagged('developer-asked', prompt),
      tagged('answer', answer ?? `(none: ${STATUS_LABELS[status].toLowerCase()})`),
      change,
    );
  });
  const kept = [...turns];
  while (kept.length > 1 && kept.join('').length > MAX_CHARS) kept.shift();
  const cut =
    kept.length < turns.length &&
    `${count(turns.length - kept.length, 'earlier turn is', 'earlier turns are')} left out, for space.`;
  return { label: 'The conversation so far', content: paragraphs(cut, ...kept) };
}

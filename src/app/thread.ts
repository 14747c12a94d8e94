// Runs that follow on from one another.

import { STATUS_LABELS } from '../protocol/describe.ts';
import type { RunEvent } from '../protocol/events.ts';
import { paragraphs, tagged } from '../protocol/markup.ts';
import type { RunReport } from '../protocol/report.ts';
import type { Pending } from '../protocol/request.ts';
import { count } from '../protocol/words.ts';
import { openBlobs } from '../store/blobs.ts';
import type { Handed } from './attachments.ts';
import type { Context } from './context.ts';
import { readableDiff } from './diffs.ts';

const MAX_CHARS = 100_000;
const MAX_DIFF_CHARS = 40_000;

/** The run and its ancestors, oldest first. It begins after any that was deleted. */
export function threadOf({ history, store }: Context, last: string): RunReport[] {
  const chain: RunReport[] = [];
  for (let run: string | null = last; run && store.has(run); run = chain[0]?.continues ?? null)
    chain.unshift(history.report(run));
  return chain;
}

/** The conversation so far, for a follow-up. The oldest turns give way first, and it says so. */
export async function recap(context: Context, last: string): Promise<Handed> {
  const chain = threadOf(context, last);
  const undelivered = await undeliveredChange(context, chain.at(-1));
  const turns = chain.map(({ run, prompt, answer, files, status }) => {
    const fate =
      status === 'delivered'
        ? 'is now in the project'
        : `is not in the project (${STATUS_LABELS[status].toLowerCase()})`;
    const change = files.length > 0 && `The change to ${files.map(({ path }) => path).join(', ')} ${fate}.`;
    return paragraphs(
      tagged('developer-asked', prompt),
      ...laterWords(context.history.events(run)),
      tagged('answer', answer ?? `(none: ${STATUS_LABELS[status].toLowerCase()})`),
      change,
      run === last && undelivered,
    );
  });
  const kept = [...turns];
  while (kept.length > 1 && kept.join('').length > MAX_CHARS) kept.shift();
  const cut =
    kept.length < turns.length &&
    `${count(turns.length - kept.length, 'earlier turn is', 'earlier turns are')} left out, for space.`;
  return { label: 'The conversation so far', content: paragraphs(cut, ...kept) };
}

/** Answers, comments and guidance, any of which may have changed what was asked. */
function laterWords(events: RunEvent[]): string[] {
  const requests = new Map<string, Pending>();
  return events.flatMap((event) => {
    if (event.type === 'request.opened') requests.set(event.request.id, event.request);
    if (event.type === 'run.resumed')
      return event.guidance.text ? tagged('developer-added', event.guidance.text) : [];
    if (event.type !== 'request.decided' || !event.decision.text) return [];
    const { kind, card, detail = '' } = requests.get(event.id) ?? {};
    if (card || kind === 'consent') return [];
    return paragraphs(
      kind === 'question' && tagged('question', detail),
      tagged('developer-added', event.decision.text),
    );
  });
}

/** A seat cannot read it in the project. */
async function undeliveredChange(
  { store }: Context,
  report: RunReport | undefined,
): Promise<string | undefined> {
  if (!report?.changeset || report.status === 'delivered') return undefined;
  const diff = await readableDiff(report.files, openBlobs(store.run(report.run).blobs));
  return diff.length > MAX_DIFF_CHARS ? 'It is too long to show.' : tagged('undelivered-change', diff);
}

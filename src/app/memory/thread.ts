// Runs that follow on from one another.
import { STATUS_LABELS } from '../../protocol/display/describe.ts';
import { describeFinding, listFindings } from '../../protocol/display/findings.ts';
import type { ParsedInputOf } from '../../protocol/operations/table.ts';
import { GangError } from '../../protocol/problem.ts';
import type { RunEvent } from '../../protocol/run/events.ts';
import type { RunReport } from '../../protocol/run/report.ts';
import type { Pending } from '../../protocol/run/request.ts';
import { paragraphs, tagged } from '../../protocol/text/markup.ts';
import { count, someOf } from '../../protocol/text/words.ts';
import { hasGeneratedName } from '../../protocol/work/generated.ts';
import { openBlobs } from '../../store/blobs.ts';
import { readTrim } from '../../store/trim-note.ts';
import { admitRun } from '../admission.ts';
import type { Context } from '../context.ts';
import { readableDiff } from '../history/diffs.ts';
import type { Handed } from '../runs/attachments.ts';

type Start = ParsedInputOf<'run.start'>;

const MAX_ANSWER_CHARS = 80_000;
const GIST_CHARS = 300;
const MAX_DIFF_CHARS = 40_000;
const MAX_GENERATED_DIFF_CHARS = 4000;
const MAX_NAMES = 50;
const MAX_ATTACHED_CHARS = 40_000;
const RECAP = 'The conversation so far';

/** The run and its ancestors, oldest first. It begins after any that was deleted. */
export function threadOf({ history, store }: Context, last: string): RunReport[] {
  const chain: RunReport[] = [];
  for (let run: string | null = last; run && store.has(run); run = chain[0]?.continues ?? null)
    chain.unshift(history.report(run));
  return chain;
}

/** A follow-up reads from and saves to the folders of the run before it, each unless it names another. */
export async function inThread(input: Start, context: Context): Promise<Start> {
  if (!input.continues || input.mode === 'review') return input;
  const { run, request } = context.history.state(await admitRun(input.continues, context)).start;
  if ((request.from ?? request.to) === undefined) return input;
  if (!context.host.authority.includes('roam'))
    throw new GangError(
      'forbidden',
      `The run ${run} works in a folder outside the project, which ${context.host.name} may not reach.`,
      'Follow on from it in the editor or at the terminal, or start a new run.',
    );
  // A run records no `from` where it read the folder that it saved to.
  return { ...input, from: input.from ?? request.from ?? request.to, to: input.to ?? request.to };
}

/** The conversation so far, for a follow-up. What the person said is never cut; the oldest answers give way. */
export async function recap(context: Context, last: string): Promise<Handed> {
  const chain = threadOf(context, last);
  const undelivered = await undeliveredChange(context, chain.at(-1));
  const answers = withinRoom(
    chain.map(
      ({ answer, draft, status }) => answer ?? draft ?? `(none: ${STATUS_LABELS[status].toLowerCase()})`,
    ),
  );
  const given = await earlierAttachments(context, chain);
  const turns = chain.map((report, place) =>
    paragraphs(
      given[place],
      tagged('developer-asked', report.prompt),
      ...laterWords(context.history.events(report.run)),
      tagged('answer', answers[place] ?? ''),
      findingsOf(report),
      fateOf(report),
      report.run === last && undelivered,
    ),
  );
  const gap = chain[0]?.continues ? ', without its first turns, which were deleted' : '';
  return { label: `${RECAP}${gap}`, content: paragraphs(...turns) };
}

/** By the numbers that the person sees, since they reply with "fix the second one". */
export function findingsOf(report: RunReport): string | false {
  const lines = listFindings(report).map(
    ({ number, finding, state }) => `${number}. ${describeFinding(finding, state)}`,
  );
  return lines.length > 0 && tagged('findings', lines.join('\n'));
}

export function fateOf({ files, status }: RunReport): string | false {
  const fate =
    status === 'delivered'
      ? 'is now in the project'
      : `is not in the project (${STATUS_LABELS[status].toLowerCase()})`;
  const paths = files.map(({ path }) => path);
  return files.length > 0 && `The change to ${someOf(paths, MAX_NAMES)} ${fate}.`;
}

/** What went with each request, such as the selection that "this" means. The latest are shown, and the rest named. */
async function earlierAttachments({ history, store }: Context, chain: RunReport[]): Promise<string[]> {
  let room = MAX_ATTACHED_CHARS;
  const taken = new Set<string>();
  const texts: string[] = [];
  for (const { run } of chain.toReversed()) {
    const folder = store.run(run);
    const [shown, named]: [string[], string[]] = [[], []];
    for (const { label, blob, mediaType } of history.state(run).start.request.attachments ?? []) {
      if (label.startsWith(RECAP) || taken.has(blob)) continue;
      taken.add(blob);
      const text =
        mediaType || readTrim(folder) ? undefined : String(await openBlobs(folder.blobs).get(blob));
      if (text === undefined || text.length > room) named.push(label);
      else {
        shown.push(tagged('sent-along', text, { name: label }));
        room -= text.length;
      }
    }
    texts.unshift(
      paragraphs(
        ...shown,
        named.length > 0 && `Sent along, and no longer shown: ${someOf(named, MAX_NAMES)}.`,
      ),
    );
  }
  return texts;
}

/** The latest answers whole, for as long as there is room, and the start of each one before. */
function withinRoom(answers: string[]): string[] {
  let room = MAX_ANSWER_CHARS;
  const fit = (answer: string): string => {
    const most = Math.max(room, GIST_CHARS);
    room -= answer.length;
    if (answer.length <= most) return answer;
    return `${answer.slice(0, most)}\n[Cut here for space; it had ${count(answer.length, 'character')}.]`;
  };
  return answers.toReversed().map(fit).reverse();
}

/** Answers, comments and guidance, any of which may have changed what was asked. */
function laterWords(events: RunEvent[]): string[] {
  const requests = new Map<string, Pending>();
  return events.flatMap((event) => {
    if (event.type === 'request.opened') requests.set(event.request.id, event.request);
    if (event.type === 'run.steered') return tagged('developer-added', event.text);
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
export async function undeliveredChange(
  { store }: Context,
  report: RunReport | undefined,
): Promise<string | undefined> {
  if (!report?.changeset || report.status === 'delivered') return undefined;
  const blobs = openBlobs(store.run(report.run).blobs);
  const unshown: string[] = [];
  let diff = '';
  for (const file of report.files) {
    const part = await readableDiff([file], blobs);
    const isBulk = hasGeneratedName(file.path) && part.length > MAX_GENERATED_DIFF_CHARS;
    if (isBulk || diff.length + part.length > MAX_DIFF_CHARS) unshown.push(file.path);
    else diff += part;
  }
  return paragraphs(
    diff && tagged('undelivered-change', diff),
    unshown.length > 0 && `The change to ${someOf(unshown, MAX_NAMES)} is too long to show.`,
  );
}

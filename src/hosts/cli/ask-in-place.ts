// Puts an open request to the person at the terminal.
import type { App } from '../../app/app.ts';
import type { RunReport } from '../../protocol/report.ts';
import type { Pending } from '../../protocol/request.ts';
import { showCard } from './evidence.ts';
import { readLine } from './read-line.ts';
import { showDiff } from './render.ts';
import { inert } from './style.ts';

const TAKES_WORDS: Pending['kind'][] = ['plan', 'question', 'consent'];

/** The run after the decision; undefined if the person leaves it for later. */
export async function askInPlace(
  app: App,
  run: string,
  { id, kind, title, changeset, card, tests }: Pending,
): Promise<RunReport | undefined> {
  if (changeset) process.stdout.write(`\n${showDiff((await app.call('run.diff', { run })).diff)}\n`);
  if (card) process.stdout.write(`\n${showCard(card)}\n`);
  const takesWords = TAKES_WORDS.includes(kind);
  const choices = `[a]pprove${card ? ' once' : ''}, ${card?.always ? 'al[w]ays in this project, ' : ''}${tests ? 'run the [t]ests, ' : ''}[d]eny, ${takesWords ? '[r]eply, ' : ''}or Enter to decide later`;
  for (;;) {
    const typed = (await readLine(`${inert(title)}? ${choices}: `)).toLowerCase();
    if (typed === '') return undefined;
    if (['a', 'approve', 'y', 'yes'].includes(typed)) return app.call('run.approve', { run, id });
    if (card?.always && ['w', 'always'].includes(typed))
      return app.call('run.approve', { run, id, always: true });
    if (tests && ['t', 'test', 'tests'].includes(typed)) return app.call('run.test', { run, id });
    if (['d', 'deny'].includes(typed)) return app.call('run.deny', { run, id });
    const text = takesWords && ['r', 'reply'].includes(typed) && (await readLine('Your reply: '));
    if (text) return app.call('run.answer', { run, id, text });
  }
}

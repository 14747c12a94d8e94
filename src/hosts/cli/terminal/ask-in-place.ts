// Puts an open request to the person at the terminal.
import type { App } from '../../../app/app.ts';
import { describeWarnings } from '../../../protocol/display/describe.ts';
import { actionsOn, listFindings } from '../../../protocol/display/findings.ts';
import { detailBeside } from '../../../protocol/display/receipt.ts';
import type { OutputOf } from '../../../protocol/operations/table.ts';
import { GangError } from '../../../protocol/problem.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import type { Pending } from '../../../protocol/run/request.ts';
import { isSandboxed } from '../../../protocol/work/command.ts';
import { describeAlways, showCard } from '../render/evidence.ts';
import { showProse } from '../render/prose.ts';
import { showDiff, showProblem } from '../render/runs.ts';
import { inert, paint } from '../render/style.ts';
import { describeComparison, showVersions } from '../render/versions.ts';
import { askMessage } from './ask-message.ts';
import { pickParts } from './pick-parts.ts';
import { dropTypedAhead, readLine } from './read-line.ts';

interface Choice {
  label: string;
  typed: string[];
  /** Undefined if the person thought better of it. One that takes words begins with `begun`. */
  act(begun?: string): Promise<RunReport | undefined>;
}

const TAKES_WORDS: Pending['kind'][] = ['plan', 'question', 'consent'];

/** The run after the decision; undefined if the person leaves it for later. */
export async function askInPlace(
  app: App,
  report: RunReport,
  pending: Pending,
): Promise<RunReport | undefined> {
  const { title, changeset, card } = pending;
  const detail = detailBeside(pending.detail, report.gates);
  const diff = changeset && (await app.call('run.diff', { run: report.run })).diff;
  const versions = changeset ? await app.call('run.versions', report) : undefined;
  // A full disk must not stand in the way of a decision.
  if (changeset) await app.call('run.markRead', { run: report.run, changeset }).catch(() => {});
  await dropTypedAhead();
  if (diff !== undefined) show(showDiff(diff));
  if (detail) show(showProse(detail));
  if (card) show(showCard(card));
  // Said again here, since a long diff has pushed the check off the screen.
  const warnings = changeset ? describeWarnings(report).map((word) => paint('yellow', `  ${word}`)) : [];
  show(`${paint('bold', inert(title.replace(/[.?]?$/, '?')))}${warnings.join('')}`);

  const choices = choicesFor(app, report, pending, versions);
  for (;;) {
    const typed = await readLine(`${choices.map(({ label }) => label).join(', ')}, or Enter for later: `);
    if (typed === '') return undefined;
    const choiceOf = (key: string): Choice | undefined => choices.find((one) => one.typed.includes(key));
    // A sentence is a reply. It is put up again, since sending it costs a call.
    const acting = /\s/.test(typed) ? choiceOf('r')?.act(typed) : choiceOf(typed.toLowerCase())?.act();
    const decided = await acting?.catch(askAgain);
    if (decided) return decided;
  }
}

function show(text: string): undefined {
  process.stdout.write(`\n${text.trimEnd()}\n`);
}

/** While the request is open, the person can choose something else. */
function askAgain(error: unknown): undefined {
  if (!(error instanceof GangError) || error.problem.code === 'not_open') throw error;
  return show(showProblem(error.problem));
}

function choicesFor(
  app: App,
  report: RunReport,
  { id, kind, changeset, card, tests }: Pending,
  list?: OutputOf<'run.versions'>,
): Choice[] {
  const { run } = report;
  const request = { run, id, changeset };
  const keepable = listFindings(report).find((listed) => actionsOn(listed, report).includes('keepTest'));
  const inWords =
    (prompt: string) =>
    async (begun?: string): Promise<RunReport | undefined> => {
      const text = await readLine(prompt, { begun });
      return text ? app.call('run.answer', { ...request, text }) : undefined;
    };
  const read = list?.versions.find(({ last_read }) => last_read);
  const choices: (Choice | false)[] = [
    {
      label: card ? '[a]pprove once' : '[a]pprove',
      typed: ['a', 'approve', 'y', 'yes'],
      act: () => app.call('run.approve', request),
    },
    card?.always === true && {
      label: `al[w]ays ${describeAlways(card)}`,
      typed: ['w', 'always'],
      act: () => app.call('run.approve', { ...request, always: true }),
    },
    isSandboxed(card) && {
      label: 'allow all [s]andboxed commands in this project',
      typed: ['s', 'sandboxed', 'all'],
      act: () => app.call('run.approve', { ...request, allSandboxed: true }),
    },
    tests !== undefined && {
      label: 'run the [t]ests',
      typed: ['t', 'test', 'tests'],
      act: () => app.call('run.test', request),
    },
    keepable !== undefined && {
      label: `[k]eep the test of finding ${keepable.number}`,
      typed: ['k', 'keep'],
      act: () => app.call('run.keepTest', { run, changeset, finding: keepable.number }),
    },
    changeset !== undefined && {
      label: '[r]equest changes',
      typed: ['r', 'c', 'changes'],
      act: inWords('What should change? '),
    },
    changeset !== undefined && {
      label: '[p]ick parts',
      typed: ['p', 'pick'],
      act: () => pickParts(app, run, id),
    },
    changeset !== undefined && {
      label: 'approve and co[m]mit',
      typed: ['m', 'commit'],
      async act() {
        const message = await askMessage(await app.call('run.prepareCommit', { run }));
        return message ? app.call('run.approve', { ...request, commit: { message } }) : undefined;
      },
    },
    read !== undefined && {
      label: `[n]ew since version ${read.version}`,
      typed: ['n', 'new'],
      async act() {
        const compared = await app.call('run.compare', { run, from: read.version });
        return show(`${describeComparison(compared)}\n${showDiff(compared.diff)}`);
      },
    },
    list !== undefined &&
      list.versions.length > 1 && {
        label: '[v]ersions',
        typed: ['v', 'versions'],
        async act() {
          show(showVersions(list));
          const typed = await readLine('The version to restore, or Enter for none: ');
          return /^\d+$/.test(typed) ? app.call('run.restore', { run, version: Number(typed) }) : undefined;
        },
      },
    TAKES_WORDS.includes(kind) && { label: '[r]eply', typed: ['r', 'reply'], act: inWords('Your reply: ') },
    { label: '[d]eny', typed: ['d', 'deny'], act: () => app.call('run.deny', request) },
  ];
  return choices.filter((choice) => choice !== false);
}

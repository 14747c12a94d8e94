// Decides when a run may open something by itself, and tells the person once about the runs that may not.
import * as vscode from 'vscode';
import { describeCheck, describeOrigin } from '../../../protocol/display/credits.ts';
import { STATUS_LABELS, TESTS_NOT_RUN, testsWarning } from '../../../protocol/display/describe.ts';
import { gapsOf } from '../../../protocol/display/review-gaps.ts';
import { SELECTION_UNREAD } from '../../../protocol/display/unread.ts';
import type { RunReport, RunSummary } from '../../../protocol/run/report.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import { gateNotices } from '../../../protocol/work/check.ts';
import { gistOf, tell, warn } from '../ui/messages.ts';
import type { Panels } from './panel.ts';
import { type Runs, waitsForPerson } from './runs.ts';

/** Someone who typed this recently is in the middle of something. */
const TYPING_MS = 8000;
/** A script may end hundreds of runs together, and the Runs view lists them all. */
const AT_ONCE = 3;

export class Attention implements vscode.Disposable {
  private readonly watchers: vscode.Disposable;
  /** Where each run stood when the person last knew of it. */
  private readonly known = new Map<string, string>();
  private readonly followed = new Set<string>();
  /** The first offer of each run. Any other is a change to what the person may have seen. */
  private readonly offers = new Map<string, string>();
  private latest: string | undefined;
  private typedAt = 0;
  private primed = false;

  constructor(
    runs: Runs,
    private readonly panels: Panels,
  ) {
    this.watchers = vscode.Disposable.from(
      runs.onDidChange(() => this.look(runs.all)),
      vscode.window.onDidChangeTextEditorSelection(({ kind, textEditor }) => {
        if (
          kind === vscode.TextEditorSelectionChangeKind.Keyboard &&
          textEditor.document.uri.scheme === 'file'
        )
          this.typedAt = Date.now();
      }),
    );
  }

  /** The person has just acted on this run, and the caller will show them what comes of it. */
  follow(run: string): void {
    this.followed.add(run);
    this.latest = run;
    this.typedAt = 0;
  }

  /** Ends the following. If the person has moved on, they get a notification and the caller opens nothing. */
  release(run: RunReport): 'watching' | 'told' {
    this.followed.delete(run.run);
    this.note(run);
    const isTyping = Date.now() - this.typedAt <= TYPING_MS || this.panels.isWrittenIn;
    const isWatching = this.latest === run.run && !isTyping;
    // A diff that is swapped for one much like it looks like a button that did nothing. A problem has its own message.
    if (this.isOfferedAgain(run) && !run.error) notifyOfNewOffer(run, isWatching);
    else if (!isWatching) notify(run);
    return isWatching ? 'watching' : 'told';
  }

  dispose(): void {
    this.watchers.dispose();
  }

  private note(summary: RunSummary): void {
    const { run, pending } = summary;
    this.known.set(run, standingOf(summary));
    if (pending?.changeset && !this.offers.has(run)) this.offers.set(run, pending.id);
  }

  private isOfferedAgain({ run, pending }: RunSummary): boolean {
    return pending?.changeset !== undefined && this.offers.get(run) !== pending.id;
  }

  private look(runs: RunSummary[]): void {
    const news: RunSummary[] = [];
    for (const run of runs) {
      // A list read before the run came to rest would make its news look new again.
      if (run.status === 'running' && !run.pending) continue;
      const isNews = this.primed && this.known.get(run.run) !== standingOf(run);
      this.note(run);
      if (
        isNews &&
        !this.panels.isVisible(run.run) &&
        (!this.followed.has(run.run) || run.status === 'running')
      )
        news.push(run);
    }
    this.primed = true;
    const waiting = news.filter(waitsForPerson);
    if (waiting.length > AT_ONCE)
      tell(`${waiting.length} runs need you.`, { title: 'Show', command: 'gangOf8.runs.focus' });
    else for (const run of waiting) (this.isOfferedAgain(run) && !run.error ? notifyOfNewOffer : notify)(run);
    // An agent reports on its own runs, so their endings are no news.
    const ended = news.filter((run) => !waitsForPerson(run) && !run.agent && run.origin !== 'mcp');
    for (const run of ended.slice(0, AT_ONCE)) notify(run);
  }
}

function standingOf({ status, pending, usage }: RunSummary): string {
  return pending?.id ?? `${status} ${usage.calls}`;
}

/** What a person did themselves is no news. */
function notify(summary: RunSummary): void {
  const { run, title, status, pending, check, error } = summary;
  if (['delivered', 'denied', 'cancelled', 'undone'].includes(status)) return;
  const ending = check?.verdict ? 'ended' : STATUS_LABELS[status].toLowerCase();
  const news = pending
    ? `needs you: ${pending.title}`
    : `${ending}${error ? `: ${oneLine(gistOf(error.message), 160).replace(/\.$/, '')}` : ''}`;
  const isDoubted = check !== null && check.outcome !== 'passed';
  const origin = describeOrigin(summary);
  const sentences = [
    `"${oneLine(title, 40)}"${origin && `, ${origin},`} ${news}`,
    pending && error && oneLine(gistOf(error.message), 160).replace(/\.$/, ''),
    check && (isDoubted || check.verdict) && describeCheck(check),
    pending?.tests && TESTS_NOT_RUN,
  ];
  const gaps = check?.verdict ? gapsOf(summary) : [];
  (error || isDoubted || pending?.tests || gaps.length > 0 ? warn : tell)(
    [`${sentences.filter(Boolean).join('. ')}.`, ...gaps].join(' '),
    {
      title: pending?.changeset ? 'Review' : 'Show',
      command: 'gangOf8.attend',
      arguments: [run],
    },
  );
}

function notifyOfNewOffer(offer: RunSummary & Partial<RunReport>, isShown = false): void {
  const { run, title, pending, check, gates = [] } = offer;
  const untested = pending?.tests ? TESTS_NOT_RUN : testsWarning(gates);
  const sentences = [
    `"${oneLine(title, 40)}" waits for your approval again.`,
    pending?.detail && oneLine(pending.detail, 400),
    ...(untested === TESTS_NOT_RUN ? [] : gateNotices(gates.filter(({ gate }) => gate === 'tests'))),
    check && `${describeCheck(check)}.`,
    check?.caveats.find((caveat) => caveat === SELECTION_UNREAD),
    untested && `${untested}.`,
  ];
  (untested || check?.outcome !== 'passed' ? warn : tell)(sentences.filter(Boolean).join(' '), {
    title: isShown ? 'Details' : 'Review',
    command: isShown ? 'gangOf8.showRun' : 'gangOf8.attend',
    arguments: [run],
  });
}

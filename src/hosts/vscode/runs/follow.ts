// Stays with a run that the person has acted on, and shows them what comes of it.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import type { Listener } from '../../../app/history/feed.ts';
import { DEMONSTRATION, describeEvent } from '../../../protocol/display/describe.ts';
import { fixable } from '../../../protocol/display/findings.ts';
import { gapsOf } from '../../../protocol/display/review-gaps.ts';
import { describeStep, Steps } from '../../../protocol/display/steps.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import type { Editor } from '../editor.ts';
import { tellDelivered } from '../review/delivered.ts';
import { offerRedo } from '../review/undo-and-redo.ts';
import { plain, reporting, showProblem, tell, warn } from '../ui/messages.ts';
import { output } from '../ui/output.ts';

export interface Following {
  app: App;
  begun: RunReport;
  /** The last event that the person already knows of. */
  after: number;
}

/** `listener` gets every event of the run. Cancelling pauses it, so that nothing that was paid for is lost. */
export async function watch(
  { attention }: Editor,
  { app, begun, after }: Following,
  listener: Listener,
  token?: vscode.CancellationToken,
): Promise<{ report: RunReport; watching: boolean }> {
  const { run } = begun;
  attention.follow(run);
  const subscriptions = [app.subscribe(run, 0, listener), logEvents(app, begun, after)];
  const cancellation = token?.onCancellationRequested(() => reporting(() => app.call('run.pause', { run })));
  try {
    const report = await app.call('run.wait', { run });
    return { report, watching: attention.release(report) === 'watching' };
  } finally {
    cancellation?.dispose();
    for (const unsubscribe of subscriptions) unsubscribe();
  }
}

export async function followWithProgress(
  editor: Editor,
  app: App,
  begun: RunReport,
  after = begun.seq,
): Promise<void> {
  const following = { app, begun, after };
  // A panel tells of the work itself, and a notification would cover its reply box.
  const { report, watching } = await (editor.panels.has(begun.run)
    ? watch(editor, following, {})
    : watchInNotification(editor, following));
  await present(editor, app, report, watching);
}

async function watchInNotification(editor: Editor, following: Following): ReturnType<typeof watch> {
  const { begun, after } = following;
  const title = begun.demonstration ? 'Gang of 8 (demonstration)' : 'Gang of 8';
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    const steps = new Steps();
    const onEvents: Listener['onEvents'] = (events) => {
      const lines = events.flatMap((event) => {
        const told =
          event.type === 'call.started' ? [describeEvent(event)] : steps.add(event).map(describeStep);
        return event.seq > after ? told : [];
      });
      if (lines.length > 0) progress.report({ message: plain(lines.at(-1) ?? '') });
    };
    return watch(editor, following, { onEvents }, token);
  });
}

async function present(editor: Editor, app: App, report: RunReport, watching: boolean): Promise<void> {
  const { reviews, panels } = editor;
  const { run, status, error, pending } = report;
  if (!pending?.changeset) await reviews.close(run);
  if (status === 'delivered') return tellDelivered(report);
  if (status === 'denied') return tell('Denied. Nothing was written.');
  const first = report.verdict ? await editor.findings.show(app, report) : undefined;
  if (!watching) return;
  // With a button a notification shows all of its text, and not only a line.
  const details = { title: 'Details', command: 'gangOf8.showRun', arguments: [run] };
  if (report.verdict) {
    if (first) await vscode.window.showTextDocument(first.uri, { selection: first.range });
    const gaps = gapsOf(report);
    const summary = [
      report.demonstration && DEMONSTRATION,
      report.answer,
      report.receipt.find(({ topic }) => topic === 'findings')?.text,
      ...gaps.filter((gap) => !report.answer?.includes(gap)),
    ]
      .filter(Boolean)
      .join(' ');
    return (report.verdict === 'BLOCK' || gaps.length > 0 ? warn : tell)(
      summary,
      ...afterReview(report),
      details,
    );
  }
  if (error && !offerRedo(app, report, (begun) => followWithProgress(editor, app, begun)))
    showProblem(error, details);
  await (pending?.changeset ? reviews.open(run) : panels.open(run));
}

function afterReview(report: RunReport): vscode.Command[] {
  const { run, check } = report;
  if (!check?.reviewers.length) return [{ title: 'Review Commits', command: 'gangOf8.reviewCommits' }];
  return fixable(report).length > 1
    ? [{ title: 'Fix All', command: 'gangOf8.fixAll', arguments: [{ run }] }]
    : [];
}

function logEvents(app: App, { run }: RunReport, after: number): () => void {
  return app.subscribe(run, after, {
    onEvents(events) {
      for (const event of events)
        output()[event.type === 'step.finished' ? 'debug' : 'info'](`${run} ${describeEvent(event)}`);
    },
  });
}

// Stays with a run that the person is watching, and shows them what comes of it.
import * as vscode from 'vscode';
import type { App } from '../../app/app.ts';
import type { Listener } from '../../app/feed.ts';
import { DEMONSTRATION, describeCheck, describeEvent, isProgress } from '../../protocol/describe.ts';
import type { RunReport } from '../../protocol/report.ts';
import { count } from '../../protocol/words.ts';
import type { Editor } from './editor.ts';
import { plain, reporting, showProblem, tell, warn } from './messages.ts';

/** Cancelling pauses the run, so that nothing that was paid for is lost. */
export async function watch(
  app: App,
  run: string,
  after: number,
  listener: Listener,
  token: vscode.CancellationToken,
): Promise<RunReport> {
  const unsubscribe = app.subscribe(run, after, listener);
  const cancellation = token.onCancellationRequested(() => reporting(() => app.call('run.pause', { run })));
  try {
    return await app.call('run.wait', { run });
  } finally {
    cancellation.dispose();
    unsubscribe();
  }
}

export async function followWithProgress(
  editor: Editor,
  app: App,
  begun: RunReport,
  after = begun.seq,
): Promise<void> {
  const title = begun.demonstration ? 'Gang of 8 (demonstration)' : 'Gang of 8';
  const report = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (progress, token) => {
      const onEvents: Listener['onEvents'] = (events) => {
        const latest = events.findLast(isProgress);
        if (latest) progress.report({ message: plain(describeEvent(latest)) });
      };
      return watch(app, begun.run, after, { onEvents }, token);
    },
  );
  await present(editor, report);
}

async function present({ reviews, panels }: Editor, report: RunReport): Promise<void> {
  const { run, status, error, check, pending, files } = report;
  if (!pending) await reviews.close(run);
  if (error) showProblem(error);

  if (status === 'delivered')
    tell(`Delivered ${count(files.length, 'file')}. ${report.demonstration ? DEMONSTRATION : ''}`);
  else if (status === 'denied') tell('Denied. Nothing was written.');
  else if (!pending?.changeset) await panels.open(run);
  else if (reviews.active?.changeset !== pending.changeset) {
    await reviews.open(run);
    if (check && check.outcome !== 'passed')
      warn(
        [`${describeCheck(check)}.`, ...check.findings.map(({ claim }) => claim), ...check.caveats].join(' '),
      );
  }
}

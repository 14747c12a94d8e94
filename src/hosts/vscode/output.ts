// The output channel: each run's events as they happen, and every problem that was shown.
import * as vscode from 'vscode';
import type { App } from '../../app/app.ts';
import { describeEvent } from '../../protocol/describe.ts';
import type { RunReport } from '../../protocol/report.ts';

let channel: vscode.LogOutputChannel | undefined;

export function output(): vscode.LogOutputChannel {
  channel ??= vscode.window.createOutputChannel('Gang of 8', { log: true });
  return channel;
}

export function logEvents(app: App, { run }: RunReport, after: number): () => void {
  return app.subscribe(run, after, {
    onEvents(events) {
      for (const event of events)
        output()[event.type === 'step.finished' ? 'debug' : 'info'](`${run} ${describeEvent(event)}`);
    },
  });
}

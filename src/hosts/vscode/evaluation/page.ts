// The page that shows a project's latest evaluation.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import { evalMarkdown } from '../../../protocol/eval/describe.ts';
import type { FromPage, ToPage } from '../../../protocol/eval/page-messages.ts';
import type { EvalReport } from '../../../protocol/eval/report.ts';
import { reporting, tell } from '../ui/messages.ts';
import { fillWebview } from '../ui/webview.ts';

export class EvaluationPage implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: { app: App; report: EvalReport } | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly evaluate: (app: App) => Promise<void>,
  ) {}

  show(app: App, report: EvalReport): void {
    this.shown = { app, report };
    this.panel ??= this.create();
    this.panel.reveal();
    this.send();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      'gangOf8.evaluation',
      'Evaluation',
      vscode.ViewColumn.Active,
      { enableFindWidget: true },
    );
    fillWebview(panel, this.extensionUri, 'evaluation', 'Gang of 8 evaluation');
    panel.webview.onDidReceiveMessage((message: FromPage) => reporting(() => this.respond(message)));
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    return panel;
  }

  private send(): void {
    if (this.shown) void this.panel?.webview.postMessage({ report: this.shown.report } satisfies ToPage);
  }

  private async respond(message: FromPage): Promise<unknown> {
    if (!this.shown) return;
    const { app, report } = this.shown;
    switch (message.kind) {
      case 'ready':
        return this.send();
      case 'open':
        return vscode.commands.executeCommand('gangOf8.showRun', message.run);
      case 'evaluate':
        return this.evaluate(app);
      case 'markdown':
        return vscode.window.showTextDocument(
          await vscode.workspace.openTextDocument({ language: 'markdown', content: evalMarkdown(report) }),
        );
      case 'apply': {
        const { lead, checker, config } = await app.call('eval.apply', {});
        await vscode.commands.executeCommand('gangOf8.refresh');
        return tell(
          `${lead} now leads${checker ? `, and ${checker} checks` : ''}. That is kept in ${config}.`,
        );
      }
    }
  }
}

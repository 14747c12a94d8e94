// The run panel: a webview that is sent a run's events as they happen.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { App } from '../../app/app.ts';
import type { RunEvent } from '../../protocol/events.ts';
import { type FromPanel, PANEL_ACTIONS, type ToPanel } from '../../protocol/panel.ts';
import { oneLine } from '../../protocol/words.ts';
import { reporting } from './messages.ts';
import type { Projects } from './projects.ts';

export class Panels implements vscode.Disposable {
  private readonly panels = new Map<string, vscode.WebviewPanel>();

  constructor(
    private readonly projects: Projects,
    private readonly extensionUri: vscode.Uri,
  ) {}

  async open(run: string): Promise<void> {
    const app = await this.projects.of(run);
    const { title } = await app.call('run.show', { run });
    const known = this.panels.get(run);
    if (known) return known.reveal();

    const dist = vscode.Uri.joinPath(this.extensionUri, 'dist');
    const panel = vscode.window.createWebviewPanel(
      'gangOf8.run',
      oneLine(title, 32),
      vscode.ViewColumn.Active,
      {
        enableScripts: true,
        enableFindWidget: true,
        localResourceRoots: [dist],
      },
    );
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    this.panels.set(run, panel);
    const disconnect = connect(panel.webview, app, run);
    panel.onDidDispose(() => {
      this.panels.delete(run);
      disconnect();
    });
    panel.webview.html = page(panel.webview, dist);
  }

  dispose(): void {
    for (const panel of this.panels.values()) panel.dispose();
  }
}

function connect(webview: vscode.Webview, app: App, run: string): () => void {
  let open = true;
  let unsubscribe = (): void => {};
  let sending = Promise.resolve();
  const send = (message: ToPanel): unknown => open && webview.postMessage(message);
  const update = (events: RunEvent[]): void => {
    sending = sending.then(() =>
      reporting(async () => send({ kind: 'update', report: await app.call('run.show', { run }), events })),
    );
  };

  const listening = webview.onDidReceiveMessage((message: FromPanel) =>
    reporting(async () => {
      if (message.kind === 'ready') {
        // A hidden webview is torn down, and starts from nothing when it is shown again.
        unsubscribe();
        unsubscribe = app.subscribe(run, 0, { onEvents: update });
      } else if (message.kind === 'blob') {
        const { text } = await app.call('run.blob', { run, hash: message.hash });
        send({ kind: 'blob', hash: message.hash, text: text ?? '(binary content)' });
      } else if (PANEL_ACTIONS.includes(message.action)) {
        await vscode.commands.executeCommand(`gangOf8.${message.action}`, { run, id: message.id });
      }
    }),
  );
  return () => {
    open = false;
    listening.dispose();
    unsubscribe();
  };
}

function page(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(dist, name));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gang of 8 run</title>
<link rel="stylesheet" nonce="${nonce}" href="${asset('webview.css')}">
</head>
<body><script nonce="${nonce}" src="${asset('webview.js')}"></script></body>
</html>`;
}

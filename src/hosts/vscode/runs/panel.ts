// The run panel: a webview that is sent a run's events as they happen.

import * as vscode from 'vscode';
import type { PanelState } from '../../../protocol/display/panel-messages.ts';
import type { ReceiptLine } from '../../../protocol/display/receipt.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import type { Projects } from '../projects.ts';
import { fillWebview } from '../ui/webview.ts';
import { connect, type Link } from './panel-link.ts';
import type { Runs } from './runs.ts';

const VIEW_TYPE = 'gangOf8.run';

export class Panels implements vscode.Disposable {
  private readonly panels = new Map<string, { panel: vscode.WebviewPanel; link: Link }>();
  private readonly reviver: vscode.Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly runs: Runs,
    private readonly extensionUri: vscode.Uri,
  ) {
    this.reviver = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel, state: PanelState | undefined) =>
        this.open(state?.run ?? '', { restored: panel }).catch(() => panel.dispose()),
    });
  }

  /** With `topic`, those lines of the receipt are unfolded. */
  async open(
    run: string,
    { restored, topic }: { restored?: vscode.WebviewPanel; topic?: ReceiptLine['topic'] } = {},
  ): Promise<void> {
    const app = await this.projects.of(run);
    // The list has the title at hand, so the page can load while a long log is read.
    const { title } =
      this.runs.all.find((other) => other.run === run) ?? (await app.call('run.show', { run }));
    const known = this.panels.get(run);
    if (known) {
      restored?.dispose();
      if (topic) known.link.unfold(topic, known.panel.visible);
      return known.panel.reveal();
    }

    const panel =
      restored ??
      vscode.window.createWebviewPanel(VIEW_TYPE, oneLine(title, 32), vscode.ViewColumn.Active, {
        enableFindWidget: true,
      });
    fillWebview(panel, this.extensionUri, 'webview', 'Gang of 8 run');
    const link = connect(panel.webview, run, {
      app,
      runs: this.runs,
      contributions: this.projects.contributions,
    });
    this.panels.set(run, { panel, link });
    if (topic) link.unfold(topic, false);
    panel.onDidDispose(() => {
      this.panels.delete(run);
      link.dispose();
    });
  }

  isVisible(run: string): boolean {
    return this.panels.get(run)?.panel.visible ?? false;
  }

  close(run: string): void {
    this.panels.get(run)?.panel.dispose();
  }

  /** The panels are left open, for the editor to restore after a reload. */
  dispose(): void {
    this.reviver.dispose();
  }
}

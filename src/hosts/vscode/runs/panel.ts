// The run panel: a webview that is sent a run's events as they happen.
import { EventEmitter, once } from 'node:events';
import * as vscode from 'vscode';
import type { PanelState } from '../../../protocol/display/panel-messages.ts';
import type { ReceiptLine } from '../../../protocol/display/receipt.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import type { Projects } from '../projects.ts';
import { keepInFront } from '../ui/in-front.ts';
import { fillWebview } from '../ui/webview.ts';
import { connect, type Link } from './panel-link.ts';
import type { Runs } from './runs.ts';

const VIEW_TYPE = 'gangOf8.run';
const GROUPS = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'];
/** A tab that takes longer to come back is given up on. */
const REVIVAL_MS = 3000;

export class Panels implements vscode.Disposable {
  private readonly panels = new Map<string, { panel: vscode.WebviewPanel; link: Link }>();
  private readonly reviver: vscode.Disposable;
  private readonly revivals = new EventEmitter();

  constructor(
    private readonly projects: Projects,
    private readonly runs: Runs,
    private readonly extensionUri: vscode.Uri,
  ) {
    this.reviver = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel, state: PanelState | undefined) =>
        this.open(state?.run ?? '', { restored: panel })
          .catch(() => panel.dispose())
          .finally(() => this.revivals.emit('done')),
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
    const label = oneLine(title, 32);
    if (!restored) await this.wake(run, label);
    const known = this.panels.get(run);
    if (known) {
      restored?.dispose();
      if (topic) known.link.unfold(topic, known.panel.visible);
      return known.panel.reveal();
    }

    const panel =
      restored ??
      vscode.window.createWebviewPanel(VIEW_TYPE, label, vscode.ViewColumn.Active, {
        enableFindWidget: true,
      });
    fillWebview(panel, this.extensionUri, 'webview', 'Gang of 8 run');
    const link = connect(panel.webview, run, {
      app,
      runs: this.runs,
      contributions: this.projects.contributions,
    });
    this.panels.set(run, { panel, link });
    keepInFront(panel);
    if (topic) link.unfold(topic, false);
    panel.onDidDispose(() => {
      this.panels.delete(run);
      link.dispose();
    });
  }

  has(run: string): boolean {
    return this.panels.has(run);
  }

  isVisible(run: string): boolean {
    return this.panels.get(run)?.panel.visible ?? false;
  }

  /** Whether the person is in the middle of a message, to any run. */
  get isWrittenIn(): boolean {
    return [...this.panels.values()].some(({ panel, link }) => panel.active && link.isWrittenIn());
  }

  close(run: string): void {
    this.panels.get(run)?.panel.dispose();
  }

  /** The panels are left open, for the editor to restore after a reload. */
  dispose(): void {
    this.reviver.dispose();
  }

  /** After a reload, the editor hands a panel back only once its tab is shown. Until then, its label is all we know of it. */
  private async wake(run: string, label: string): Promise<void> {
    const isNamed = ({ input, label: shown }: vscode.Tab): boolean =>
      input instanceof vscode.TabInputWebview && input.viewType.endsWith(VIEW_TYPE) && shown === label;
    const named = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isNamed));
    const awake = (): number => [...this.panels.values()].filter(({ panel }) => panel.title === label).length;
    for (const tab of named) {
      const group = GROUPS[tab.group.viewColumn - 1];
      if (this.panels.has(run) || awake() >= named.length || !group) return;
      const revived = once(this.revivals, 'done', { signal: AbortSignal.timeout(REVIVAL_MS) }).catch(
        () => {},
      );
      await vscode.commands.executeCommand(`workbench.action.focus${group}EditorGroup`);
      await vscode.commands.executeCommand('workbench.action.openEditorAtIndex', tab.group.tabs.indexOf(tab));
      await revived;
    }
  }
}

// The seats, each with a checkbox that puts it on the roster.
import * as vscode from 'vscode';
import { toProblem } from '../../protocol/problem.ts';
import { isUsable, type SeatStatus } from '../../protocol/seats.ts';
import { reporting } from './messages.ts';
import type { Projects } from './projects.ts';

export class RosterView implements vscode.TreeDataProvider<SeatStatus>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view: vscode.TreeView<SeatStatus>;
  private readonly parts: vscode.Disposable;
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly projects: Projects) {
    this.view = vscode.window.createTreeView('gangOf8.roster', {
      treeDataProvider: this,
      manageCheckboxStateManually: true,
    });
    this.parts = vscode.Disposable.from(
      this.view,
      this.changed,
      this.view.onDidChangeCheckboxState(({ items }) => this.toggle(items)),
      projects.onDidChangeSetup(() => this.changed.fire()),
      vscode.workspace.onDidSaveTextDocument(
        ({ languageId }) => ['yaml', 'json'].includes(languageId) && this.changed.fire(),
      ),
    );
  }

  async getChildren(): Promise<SeatStatus[]> {
    if (!this.projects.usable) return [];
    try {
      const { seats } = await (await this.projects.current()).call('seat.list', {});
      this.view.message = seats.some(({ kind }) => kind === 'mock')
        ? 'Demonstration: mock seats are offline stand-ins, not models.'
        : undefined;
      return seats;
    } catch (error) {
      const { message, hint } = toProblem(error);
      this.view.message = `${message}\n${hint}`;
      return [];
    }
  }

  getTreeItem({ id, model, family, kind, enabled, lead, health, billing }: SeatStatus): vscode.TreeItem {
    const state = health.state.replaceAll('_', ' ');
    return {
      id,
      label: id,
      description: [lead && 'lead', model ?? kind, billing, health.state !== 'unknown' && state]
        .filter(Boolean)
        .join(' · '),
      tooltip: health.detail ?? `Kind ${kind}, family ${family}, health ${state}`,
      iconPath: isUsable(health)
        ? new vscode.ThemeIcon(lead ? 'star-full' : 'account')
        : new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground')),
      checkboxState: enabled ? vscode.TreeItemCheckboxState.Checked : vscode.TreeItemCheckboxState.Unchecked,
    };
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async toggle(items: readonly [SeatStatus, vscode.TreeItemCheckboxState][]): Promise<void> {
    await reporting(async () => {
      const app = await this.projects.current();
      for (const [{ id }, state] of items)
        await app.call('seat.enable', { seat: id, enabled: state === vscode.TreeItemCheckboxState.Checked });
    });
    this.changed.fire();
  }
}

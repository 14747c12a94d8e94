// The project's runs: those that need the person first, then the newest.
import * as vscode from 'vscode';
import { describeCheck, STATUS_LABELS } from '../../protocol/describe.ts';
import type { Status } from '../../protocol/events.ts';
import { toProblem } from '../../protocol/problem.ts';
import type { RunSummary } from '../../protocol/report.ts';
import { isFinal, needsPerson } from '../../protocol/state.ts';
import { describeUsage } from '../../protocol/usage.ts';
import type { Projects } from './projects.ts';

/** Other processes write runs too, and tell nobody. */
const POLL_MS = 3000;

const ICONS: Record<Status, [icon: string, colour?: string]> = {
  running: ['loading~spin'],
  awaiting_approval: ['git-pull-request', 'charts.blue'],
  awaiting_input: ['question', 'charts.blue'],
  paused: ['debug-pause', 'list.warningForeground'],
  answered: ['comment'],
  delivered: ['pass', 'testing.iconPassed'],
  denied: ['circle-slash'],
  refused: ['shield', 'list.errorForeground'],
  failed: ['error', 'list.errorForeground'],
  cancelled: ['debug-stop'],
  undone: ['discard'],
};

export async function listRuns(projects: Projects): Promise<RunSummary[]> {
  const lists = await Promise.all((await projects.all()).map((app) => app.call('run.list', {})));
  const urgency = ({ status }: RunSummary): number =>
    needsPerson(status) ? 2 : status === 'running' ? 1 : 0;
  return lists
    .flatMap(({ runs }) => runs)
    .sort((a, b) => urgency(b) - urgency(a) || (a.created < b.created ? 1 : -1));
}

export class RunsView implements vscode.TreeDataProvider<RunSummary>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view: vscode.TreeView<RunSummary>;
  private readonly parts: vscode.Disposable;
  private drawn = '';
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly projects: Projects) {
    this.view = vscode.window.createTreeView('gangOf8.runs', { treeDataProvider: this });
    const timer = setInterval(() => this.view.visible && this.lookForNews(), POLL_MS);
    this.parts = vscode.Disposable.from(
      this.view,
      this.changed,
      projects.onDidChangeRuns(() => this.changed.fire()),
      { dispose: () => clearInterval(timer) },
    );
  }

  async getChildren(): Promise<RunSummary[]> {
    const runs = await this.list();
    this.drawn = signature(runs);
    return runs;
  }

  getTreeItem({
    run,
    title,
    status,
    check,
    usage,
    error,
    pending,
    resumable,
    demonstration,
  }: RunSummary): vscode.TreeItem {
    const [icon, colour] = ICONS[status];
    const abilities = [
      pending && 'pending',
      resumable && 'resumable',
      status === 'running' && 'running',
      !isFinal(status) && 'open',
    ];
    return {
      id: run,
      label: title,
      description: [
        STATUS_LABELS[status],
        check?.outcome !== 'passed' && check?.outcome,
        demonstration && 'demonstration',
      ]
        .filter(Boolean)
        .join(' · '),
      tooltip: [
        title,
        STATUS_LABELS[status],
        check && describeCheck(check),
        error?.message,
        describeUsage(usage),
      ]
        .filter(Boolean)
        .join('\n'),
      iconPath: new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
      contextValue: abilities.filter(Boolean).join(' '),
      command: { title: 'Show Run', command: 'gangOf8.showRun', arguments: [run] },
    };
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async list(): Promise<RunSummary[]> {
    try {
      this.view.message = undefined;
      return this.projects.usable ? await listRuns(this.projects) : [];
    } catch (error) {
      this.view.message = toProblem(error).message;
      return [];
    }
  }

  private async lookForNews(): Promise<void> {
    if (signature(await this.list()) !== this.drawn) this.changed.fire();
  }
}

function signature(runs: RunSummary[]): string {
  return runs.map(({ run, status, updated }) => run + status + updated).join();
}

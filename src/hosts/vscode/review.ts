// A run's change as one native multi-file diff, with Approve and Deny in its title bar.
import * as vscode from 'vscode';
import { GangError } from '../../protocol/problem.ts';
import type { RunReport } from '../../protocol/report.ts';
import { oneLine } from '../../protocol/words.ts';
import type { Projects } from './projects.ts';
import { snapshotUri } from './snapshots.ts';

/** What a review tab shows. An approval from that tab names this changeset. */
export interface Shown {
  run: string;
  changeset: string;
}

// The stable API tells a multi-file diff's label and nothing else about it, so the label is its identity.
type ShownByTitle = Record<string, Shown>;
const MEMORY_KEY = 'reviews';

export class Reviews implements vscode.Disposable {
  private readonly watchers: vscode.Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly memory: vscode.Memento,
  ) {
    const { tabGroups } = vscode.window;
    const offerButtons = (): unknown =>
      vscode.commands.executeCommand('setContext', 'gangOf8.reviewing', this.active !== undefined);
    this.watchers = vscode.Disposable.from(
      tabGroups.onDidChangeTabs(offerButtons),
      tabGroups.onDidChangeTabGroups(offerButtons),
    );
    offerButtons();
  }

  get active(): Shown | undefined {
    return this.shownIn(vscode.window.tabGroups.activeTabGroup.activeTab);
  }

  async open(run: string): Promise<void> {
    const report = await (await this.projects.of(run)).call('run.show', { run });
    const { changeset, files, pending } = report;
    if (!changeset)
      throw new GangError('not_open', 'This run has no change to review.', 'Open the run to see its answer.');
    await this.close(run);
    const title = titleOf(report);
    if (pending?.changeset === changeset)
      await this.memory.update(MEMORY_KEY, { ...this.shown, [title]: { run, changeset } });

    const resources = files.map(({ path, from, base, next }) => [
      snapshotUri(run, path, next ?? base ?? ''),
      base ? snapshotUri(run, from ?? path, base) : undefined,
      next ? snapshotUri(run, path, next) : undefined,
    ]);
    await vscode.commands.executeCommand('vscode.changes', title, resources);
    await vscode.commands.executeCommand('workbench.action.keepEditor');
  }

  async close(run: string): Promise<void> {
    const tabs = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter((tab) => this.shownIn(tab)?.run === run);
    await vscode.window.tabGroups.close(tabs);
    await this.memory.update(
      MEMORY_KEY,
      Object.fromEntries(Object.entries(this.shown).filter(([, shown]) => shown.run !== run)),
    );
  }

  dispose(): void {
    this.watchers.dispose();
  }

  private get shown(): ShownByTitle {
    return this.memory.get<ShownByTitle>(MEMORY_KEY, {});
  }

  private shownIn(tab: vscode.Tab | undefined): Shown | undefined {
    return Object.entries(this.shown).find(([title]) => tab?.label.startsWith(title))?.[1];
  }
}

function titleOf({ run, title, check, demonstration }: RunReport): string {
  const warnings = [
    demonstration && 'Demonstration',
    check && check.outcome !== 'passed' && check.outcome.toUpperCase(),
  ];
  return `${warnings.filter(Boolean).join(', ') || 'Review'}: ${oneLine(title, 32)} · ${run}`;
}

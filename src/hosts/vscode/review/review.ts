// A run's change as one native multi-file diff, with Approve and Deny in its title bar.
import * as vscode from 'vscode';
import { describeWarnings, STATUS_LABELS } from '../../../protocol/display/describe.ts';
import type { OutputOf } from '../../../protocol/operations/table.ts';
import { GangError } from '../../../protocol/problem.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { isFinal } from '../../../protocol/run/state.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import type { Projects } from '../projects.ts';
import type { Runs } from '../runs/runs.ts';
import { commandLink } from '../ui/markdown.ts';
import { reporting, tell } from '../ui/messages.ts';
import { ReviewComments } from './comments.ts';
import { Drafts } from './drafts.ts';
import { reviewNotes, summaryLine } from './notes.ts';
import { previewNotes } from './previews.ts';
import { entriesOf, showChanges } from './snapshots.ts';
import { Unsent } from './unsent.ts';

/** What a review tab shows. An approval from that tab names this changeset. */
export interface Shown {
  run: string;
  changeset: string;
  untested: boolean;
}

// The stable API tells a multi-file diff's label and nothing else about it, so the label is its identity.
type ShownByTitle = Record<string, Shown>;
const MEMORY_KEY = 'reviews';

export class Reviews implements vscode.Disposable {
  readonly comments: ReviewComments;
  readonly drafts: Drafts;
  readonly unsent: Unsent;
  private readonly parts: vscode.Disposable;

  constructor(
    private readonly projects: Projects,
    runs: Runs,
    private readonly memory: vscode.Memento,
  ) {
    const { tabGroups } = vscode.window;
    this.drafts = new Drafts(memory, () => this.active?.run);
    this.comments = new ReviewComments(memory, this.drafts, (run) =>
      Object.values(this.shown).some((shown) => shown.run === run),
    );
    this.unsent = new Unsent(this.comments, this.drafts);
    this.parts = vscode.Disposable.from(
      this.comments,
      this.drafts,
      tabGroups.onDidChangeTabs(() => this.offerButtons()),
      tabGroups.onDidChangeTabGroups(() => this.offerButtons()),
      runs.onDidChange(() => reporting(() => this.keepInStep(runs))),
    );
    this.offerButtons();
  }

  get active(): Shown | undefined {
    return this.shownIn(vscode.window.tabGroups.activeTabGroup.activeTab);
  }

  async open(run: string): Promise<void> {
    const report = await this.projects.report(run);
    const { changeset, files, pending } = report;
    if (!changeset)
      throw new GangError('not_open', 'This run has no change to review.', 'Open the run to see its answer.');
    await this.closeTabs(run);
    const title = titleOf(report);
    if (pending?.changeset === changeset)
      await this.memory.update(MEMORY_KEY, {
        ...this.shown,
        [title]: { run, changeset, untested: pending.tests !== undefined },
      });

    await showChanges(title, entriesOf(run, files));
    await vscode.commands.executeCommand('workbench.action.keepEditor');
    // A full disk must not stand in the way of a review.
    await (await this.projects.of(run)).call('run.markRead', { run, changeset }).catch(() => {});
    if (!(await this.annotate(report))) tell(summaryLine(report));
  }

  async close(run: string): Promise<void> {
    this.comments.hide(run);
    await this.closeTabs(run);
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async annotate(report: RunReport): Promise<boolean> {
    const app = await this.projects.of(report.run);
    const notes = reviewNotes(report);
    if (notes[0]) linkVersions(notes[0].body, await app.call('run.versions', report));
    return this.comments.show(report, [...notes, ...(await previewNotes(app, report))]);
  }

  private offerButtons(): void {
    void vscode.commands.executeCommand('setContext', 'gangOf8.reviewing', this.active !== undefined);
    void vscode.commands.executeCommand('setContext', 'gangOf8.untested', this.active?.untested);
  }

  /** Closes the review of a run that was settled elsewhere, and gives one restored by a reload its comments back. */
  private async keepInStep(runs: Runs): Promise<void> {
    for (const { run, changeset } of Object.values(this.shown)) {
      const summary = runs.all.find((candidate) => candidate.run === run);
      if (!summary || summary.status === 'running') continue;
      if (summary.pending?.changeset === changeset && this.comments.shownFor(run) === summary.pending.id)
        continue;
      // The list may be older than the tab.
      const report = await this.projects.report(run);
      const stillShown = Object.values(this.shown).some(
        (shown) => shown.run === run && shown.changeset === changeset,
      );
      if (report.pending?.changeset === changeset) await this.annotate(report);
      else if (report.status !== 'running' && stillShown) await this.close(run);
    }
    await this.unsent.handBack(runs.all);
  }

  private async closeTabs(run: string): Promise<void> {
    const tabs = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter((tab) => this.shownIn(tab)?.run === run);
    await this.memory.update(
      MEMORY_KEY,
      Object.fromEntries(Object.entries(this.shown).filter(([, shown]) => shown.run !== run)),
    );
    await vscode.window.tabGroups.close(tabs, true).then(undefined, () => {});
  }

  private get shown(): ShownByTitle {
    return this.memory.get<ShownByTitle>(MEMORY_KEY, {});
  }

  private shownIn(tab: vscode.Tab | undefined): Shown | undefined {
    return Object.entries(this.shown).find(([title]) => tab?.label.startsWith(title))?.[1];
  }
}

function titleOf(report: RunReport): string {
  const words = [
    ...(isFinal(report.status) ? [STATUS_LABELS[report.status]] : []),
    ...describeWarnings(report),
  ];
  return `${words.join(', ') || 'Review'}: ${oneLine(report.title, 24)} · ${report.run}`;
}

/** Adds them to the receipt, where a person who is offered something again looks first. */
function linkVersions(receipt: vscode.MarkdownString, { run, versions }: OutputOf<'run.versions'>): void {
  const current = versions.find((one) => one.current);
  if (!current || versions.length < 2) return;
  const read = versions.find(({ last_read }) => last_read);
  const parts = [
    `Version ${current.version} of ${versions.length}`,
    read && commandLink(`What changed since you read version ${read.version}`, 'gangOf8.showNew', { run }),
    commandLink('All versions', 'gangOf8.showVersions', { run }),
  ];
  const { enabledCommands = [] } = typeof receipt.isTrusted === 'object' ? receipt.isTrusted : {};
  receipt.value = `${parts.filter(Boolean).join(' · ')}\n\n${receipt.value}`;
  receipt.isTrusted = { enabledCommands: [...enabledCommands, 'gangOf8.showNew', 'gangOf8.showVersions'] };
}

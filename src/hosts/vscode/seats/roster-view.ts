// The seats: who they are, how they are, what they are doing, and a checkbox that puts each on the roster.
import * as vscode from 'vscode';
import { describeCalling, describeFallback } from '../../../protocol/display/calling.ts';
import { describeActivity } from '../../../protocol/display/describe.ts';
import { describeLoneSeat } from '../../../protocol/display/first-steps.ts';
import { toProblem } from '../../../protocol/problem.ts';
import { canWork, isUsable, type SeatStatus } from '../../../protocol/seats.ts';
import { LOW_QUOTA } from '../../../protocol/usage/spending.ts';
import type { Projects } from '../projects.ts';
import type { Runs } from '../runs/runs.ts';
import { editorHint } from '../ui/hints.ts';
import { reporting } from '../ui/messages.ts';
import type { Tree } from '../ui/trees.ts';

const BILLING = { subscription: 'subscription', api: 'pay per token', local: 'local' };
const CALLING = {
  native: 'It uses its own tool calling.',
  text: 'It asks for reads, edits and commands in text.',
};

export class RosterView implements vscode.TreeDataProvider<SeatStatus>, vscode.Disposable {
  private readonly parts: vscode.Disposable;
  /** Kept, because a look at the seats may start programs, and activity changes many times a run. */
  private seats: Promise<SeatStatus[]> | undefined;
  private activity = '';
  private needsChecker: string | undefined;

  constructor(
    private readonly tree: Tree<SeatStatus>,
    private readonly projects: Projects,
    private readonly runs: Runs,
  ) {
    tree.fillFrom(this);
    this.parts = vscode.Disposable.from(
      tree.view.onDidChangeCheckboxState(({ items }) => this.toggle(items)),
      projects.onDidChangeSetup(() => this.reload()),
      runs.onDidChange(() => this.followActivity()),
      vscode.workspace.onDidSaveTextDocument(
        ({ languageId }) => ['yaml', 'json'].includes(languageId) && this.reload(),
      ),
    );
  }

  getChildren(): Promise<SeatStatus[]> {
    this.seats ??= this.load();
    return this.seats;
  }

  getTreeItem(seat: SeatStatus): vscode.TreeItem {
    const { id, model, family, kind, enabled, lead, roles, health, billing, sameFamilyAs } = seat;
    const fallback = describeFallback(seat);
    const calls = this.runs.active.filter((call) => call.seat === id);
    const doing = calls.map((call) => describeActivity(call).slice(`${id} is `.length)).join(', ');
    const state = health.state === 'unknown' ? 'untried' : health.state.replaceAll('_', ' ');
    const parts = [...(lead ? ['lead'] : []), ...roles.filter((role) => role !== 'lead')];
    const warning = new vscode.ThemeIcon(
      'warning',
      enabled ? new vscode.ThemeColor('list.warningForeground') : undefined,
    );
    return {
      id,
      label: id,
      description: [
        sameFamilyAs && !doing && 'same family',
        doing || state,
        ...parts,
        fallback ? 'fell back to text' : describeCalling(seat),
        model ?? (kind !== id && kind),
        billing && BILLING[billing],
      ]
        .filter(Boolean)
        .join(' · '),
      tooltip: [
        `${id}: ${model ?? 'its own model'}, by ${family}, through ${kind}`,
        `${state}${billing ? `, ${BILLING[billing]}` : ''}`,
        sameFamilyAs && `It is of the same family as ${sameFamilyAs}, which makes a weaker check.`,
        fallback ? editorHint(fallback) : CALLING[seat.tools ?? 'text'],
        health.detail && editorHint(health.detail),
      ]
        .filter(Boolean)
        .join('\n'),
      iconPath: isUsable(health)
        ? new vscode.ThemeIcon(doing ? 'loading~spin' : lead ? 'star-full' : 'account')
        : warning,
      contextValue: isUsable(health) ? (id === this.needsChecker ? 'seat lone' : 'seat') : 'seat unready',
      checkboxState: {
        state: enabled ? vscode.TreeItemCheckboxState.Checked : vscode.TreeItemCheckboxState.Unchecked,
        tooltip: enabled ? 'On the roster' : 'Off the roster',
      },
    };
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async load(): Promise<SeatStatus[]> {
    this.tree.view.message = undefined;
    if (!this.projects.usable) return [];
    try {
      const { seats, lowQuota, needsChecker } = await (await this.projects.current()).call('seat.list', {});
      this.needsChecker = needsChecker;
      this.tree.view.message = adviceOn(seats, needsChecker) ?? (lowQuota ? LOW_QUOTA : undefined);
      return seats;
    } catch (error) {
      const { message, hint } = toProblem(error);
      this.tree.view.message = `${message}\n${editorHint(hint)}`;
      return [];
    }
  }

  private reload(): void {
    this.seats = undefined;
    this.tree.redraw();
  }

  /** When the work stops, the calls may have changed a seat's health. */
  private followActivity(): void {
    const before = this.activity;
    this.activity = this.runs.all
      .filter(({ status }) => status === 'running')
      .flatMap(({ active }) => ['run', ...active.map(({ key }) => key)])
      .join();
    if (this.activity === before) return;
    if (this.activity === '') this.reload();
    else this.tree.redraw();
  }

  private async toggle(items: readonly [SeatStatus, vscode.TreeItemCheckboxState][]): Promise<void> {
    await reporting(async () => {
      const app = await this.projects.current();
      for (const [{ id }, state] of items)
        await app.call('seat.enable', { seat: id, enabled: state === vscode.TreeItemCheckboxState.Checked });
    });
    this.reload();
  }
}

function adviceOn(seats: SeatStatus[], needsChecker?: string): string | undefined {
  const live = seats.filter(canWork);
  if (live.some(({ kind }) => kind === 'mock'))
    return 'Demonstration: mock seats are offline stand-ins, not models.';
  if (live.length === 0) return "No seat is ready yet. A seat's wrench says what it needs, and fixes it.";
  if (needsChecker) return `${describeLoneSeat(needsChecker)} Its shield adds a second model as the checker.`;
  return live.length === 1 ? 'One seat can work, but it takes a second to check it.' : undefined;
}

// Which past runs the view shows.
import * as vscode from 'vscode';
import { describeStatus } from '../../../protocol/display/describe.ts';
import type { RunSummary } from '../../../protocol/run/report.ts';
import { unique } from '../../../protocol/text/words.ts';
import type { Runs } from './runs.ts';

const FACETS: Record<string, (run: RunSummary) => string[]> = {
  Status: (run) => [describeStatus(run)],
  Check: ({ check }) => (check && !check.verdict ? [check.outcome] : []),
  'Hard because of': ({ tags }) => tags,
  Mode: ({ mode }) => [mode],
};

export class RunFilter {
  private query = '';
  private chosen: { facet: string; label: string }[] = [];

  constructor(
    private readonly runs: Runs,
    private readonly onChange: () => void,
  ) {}

  get description(): string {
    return [this.query && `"${this.query}"`, ...this.chosen.map(({ label }) => label)]
      .filter(Boolean)
      .join(', ');
  }

  /** Those with every word, and one of the chosen values of each facet. */
  async apply(runs: RunSummary[]): Promise<RunSummary[]> {
    const found = this.query ? await this.runs.matching(this.query) : undefined;
    const fits = (run: RunSummary): boolean =>
      Object.entries(FACETS).every(([facet, valuesOf]) => {
        const wanted = this.chosen.filter((choice) => choice.facet === facet);
        return wanted.length === 0 || wanted.some(({ label }) => valuesOf(run).includes(label));
      });
    return runs.filter((run) => (!found || found.has(run.run)) && fits(run));
  }

  async search(): Promise<void> {
    const typed = await vscode.window.showInputBox({
      title: 'Gang of 8: Search Runs',
      value: this.query,
      placeHolder: 'Words of the request, or a run id',
    });
    this.query = typed?.trim() ?? this.query;
    this.changed();
  }

  async choose(runs: RunSummary[]): Promise<void> {
    const items = Object.entries(FACETS).flatMap(([facet, valuesOf]) => [
      { facet, label: facet, kind: vscode.QuickPickItemKind.Separator },
      ...unique(runs.flatMap(valuesOf)).map((label) => ({
        facet,
        label,
        picked: this.chosen.some((choice) => choice.label === label),
      })),
    ]);
    this.chosen =
      (await vscode.window.showQuickPick(items, { title: 'Gang of 8: Filter Runs', canPickMany: true })) ??
      this.chosen;
    this.changed();
  }

  clear(): void {
    [this.query, this.chosen] = ['', []];
    this.changed();
  }

  private changed(): void {
    void vscode.commands.executeCommand('setContext', 'gangOf8.runsFiltered', this.description !== '');
    this.onChange();
  }
}

// Stored runs, for reading. Any number of processes may do this beside a run's one writer.
import { join } from 'node:path';
import { describeTrial } from '../../protocol/eval/describe.ts';
import { GangError } from '../../protocol/problem.ts';
import { commitHint } from '../../protocol/run/commit.ts';
import type { RunEvent } from '../../protocol/run/events.ts';
import { asOrphaned, type RunReport, type RunSummary, toReport } from '../../protocol/run/report.ts';
import type { RunState } from '../../protocol/run/state.ts';
import { readTrial } from '../../store/evaluations.ts';
import type { ProjectStore } from '../../store/layout.ts';
import type { OpenLogs } from '../../store/open-logs.ts';
import { ownerOf } from '../../store/ownership.ts';
import { RunIndex } from '../../store/run-index.ts';
import { Spent } from '../../store/spent.ts';
import { describeTrim, readTrim } from '../../store/trim-note.ts';
import { withFates } from './fates.ts';
import { RunSearch } from './search.ts';
export class History {
  readonly spent: Spent;
  readonly search: RunSearch;
  private readonly index: RunIndex;

  constructor(
    private readonly store: ProjectStore,
    private readonly logs: OpenLogs,
    assets: string,
  ) {
    this.index = new RunIndex(store, join(assets, 'sql-wasm.wasm'), logs);
    this.spent = new Spent(store);
    this.search = new RunSearch(store);
  }

  /** The id that a person means by an id, a prefix or "latest". */
  async resolve(name: string): Promise<string> {
    if (this.store.has(name)) return name;
    const ids =
      name === 'latest'
        ? (await this.list())
            .filter(({ trial }) => !trial)
            .slice(0, 1)
            .map(({ run }) => run)
        : this.store.ids().filter((id) => name && id.startsWith(name) && this.store.has(id));
    if (ids[0] && ids.length === 1) return ids[0];
    const message =
      ids.length > 1 ? `"${name}" could be any of ${ids.length} runs.` : `This project has no run "${name}".`;
    throw new GangError(
      'not_found',
      message,
      'List them with `gang8 runs`, from the folder where the run began.',
    );
  }

  async list(): Promise<RunSummary[]> {
    const runs = await this.index.list();
    return runs.map((run) => this.standing(run));
  }

  /** A listed run, unless its log says that it is at work and its owner has gone. */
  private standing(run: RunSummary): RunSummary {
    return run.status === 'running' && !this.isOwned(run.run) ? this.summary(run) : run;
  }

  /** A crash can leave a run's log there, and empty. */
  hasBegun(id: string): boolean {
    return this.store.has(id) && this.logs.read(this.store.run(id).log).state !== undefined;
  }

  events(id: string): RunEvent[] {
    return [...this.read(id).events];
  }

  state(id: string): RunState {
    return this.read(id).state;
  }

  report(id: string): RunReport {
    return withFates(this.asLogged(id), this.store, (fix) => {
      try {
        return this.hasBegun(fix) ? this.asLogged(fix) : undefined;
      } catch {
        // A damaged run must not hide the one whose findings it was to fix.
        return undefined;
      }
    });
  }

  private withTrial(report: RunReport): RunReport {
    const judged = report.trial && readTrial(this.store, report.run);
    if (!report.trial || !judged) return report;
    return { ...report, warnings: [describeTrial(judged, report.trial.case), ...report.warnings] };
  }

  private asLogged(id: string): RunReport {
    const report = this.withTrial(toReport(this.state(id)));
    const trim = report.status === 'running' ? undefined : readTrim(this.store.run(id));
    if (trim) return { ...report, warnings: [...report.warnings, describeTrim(trim)] };
    const isCommitting = report.status === 'delivered' && report.commit?.status === 'asked';
    if ((report.status !== 'running' && !isCommitting) || this.isOwned(id)) return report;
    // Its owner may have finished, and left, between the two looks.
    if (this.state(id).seq !== report.seq) return this.asLogged(id);
    if (!isCommitting) return asOrphaned(report);
    const message = 'The change was delivered, and the process ended before it had finished the commit.';
    return { ...report, error: { code: 'interrupted', message, hint: commitHint(id) } };
  }

  private read(id: string): { events: readonly RunEvent[]; state: RunState } {
    const { events, state } = this.logs.read(this.store.run(id).log);
    if (!state) throw new GangError('not_found', `The run ${id} never began.`, 'Start a new run.');
    return { events, state };
  }

  private summary(cached: RunSummary): RunSummary {
    const report = this.asLogged(cached.run);
    return Object.fromEntries(Object.entries(report).filter(([key]) => key in cached)) as RunSummary;
  }

  private isOwned(id: string): boolean {
    return ownerOf(this.store.run(id).owners) !== undefined;
  }
}

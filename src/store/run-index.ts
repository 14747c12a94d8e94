// Lists runs without reading every log. Each row notes the size and date of the log it was made from, and is remade
// when they differ.
import { statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { RunSummary } from '../protocol/run/report.ts';
import type { IndexFile, IndexRow } from './index-file.ts';
import type { ProjectStore } from './layout.ts';
import type { OpenLogs } from './open-logs.ts';
import { summarise } from './summary.ts';

/** In the editor, other extensions share this thread. */
const BREATH_MS = 10;

export class RunIndex {
  private file: IndexFile | undefined;
  private readonly known = new Map<string, IndexRow>();
  private readonly inTurn = pLimit(1);
  private breathed = 0;

  constructor(
    private readonly store: ProjectStore,
    private readonly wasmFile: string,
    private readonly logs: OpenLogs,
  ) {}

  /** Newest first. Calls take turns, so that an earlier one cannot drop the row of a run that a later one found. */
  list(): Promise<RunSummary[]> {
    return this.inTurn(() => this.refresh());
  }

  private async refresh(): Promise<RunSummary[]> {
    const ids = this.store.ids();
    if (ids.length === 0) return [];
    const file = this.file ?? (await this.open());
    const rows: IndexRow[] = [];
    let hasChanged = false;
    for (const id of ids) {
      if (this.needsBreath()) await this.breathe();
      const log = statSync(this.store.logOf(id), { throwIfNoEntry: false });
      if (!log?.size) continue;
      const stamp = `${log.size}:${log.mtimeMs}`;
      const known = this.known.get(id);
      const row = known?.stamp === stamp ? known : await this.remake(id, stamp);
      if (row) rows.push(row);
      // A run at work is left out of the file, since its row would be stale at once.
      if (!row || row === known || row.summary.status === 'running') continue;
      file.put(row);
      hasChanged = true;
    }
    if (this.known.size > rows.length) {
      const listed = new Set(rows.map(({ id }) => id));
      for (const id of [...this.known.keys()].filter((name) => !listed.has(name))) {
        this.known.delete(id);
        file.remove(id);
      }
      hasChanged = true;
    }
    if (hasChanged) await file.save();
    const runs = rows.map(({ summary }) => summary);
    return runs.sort((a, b) => ((a.created === b.created ? a.run < b.run : a.created < b.created) ? 1 : -1));
  }

  private async open(): Promise<IndexFile> {
    const { IndexFile } = await import('./index-file.ts');
    const file = await IndexFile.open(this.store.index, this.wasmFile);
    for (const batch of file.batches()) {
      for (const row of batch) this.known.set(row.id, row);
      if (this.needsBreath()) await this.breathe();
    }
    this.file = file;
    return file;
  }

  private async remake(id: string, stamp: string): Promise<IndexRow | undefined> {
    await this.logs.readAhead(this.store.logOf(id));
    const summary = summarise(this.logs, id, this.store.logOf(id));
    if (summary) this.known.set(id, { id, stamp, summary });
    return summary && this.known.get(id);
  }

  private needsBreath(): boolean {
    return Date.now() - this.breathed > BREATH_MS;
  }

  private async breathe(): Promise<void> {
    await setImmediate();
    this.breathed = Date.now();
  }
}

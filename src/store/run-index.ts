// Lists runs without reading every log. The database is only a cache: each row notes the size and date of the log
// it was made from and is remade when they differ, so a stale, damaged or deleted index loses nothing.
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { writeFile } from 'atomically';
import initSqlJs, { type Database } from 'sql.js';
import { toProblem } from '../protocol/problem.ts';
import { type RunSummary, toSummary } from '../protocol/report.ts';
import { NO_USAGE } from '../protocol/usage.ts';
import type { ProjectStore } from './layout.ts';
import type { OpenLogs } from './open-logs.ts';

/** Raise it whenever a summary changes shape; older caches are then rebuilt. */
const CACHE_VERSION = 1;
const LOGS_BETWEEN_BREATHS = 25;

interface Row {
  stamp: string;
  summary: RunSummary;
}

export class RunIndex {
  private opened: Promise<{ database: Database; known: Map<string, Row> }> | undefined;

  constructor(
    private readonly store: ProjectStore,
    private readonly logs: OpenLogs,
    private readonly wasmFile: string,
  ) {}

  /** Newest first. */
  async list(): Promise<RunSummary[]> {
    const ids = this.store.ids();
    if (ids.length === 0) return [];
    this.opened ??= this.open();
    const { database, known } = await this.opened;
    if (await this.refresh(database, known, ids)) {
      // A cache that cannot be saved is only slower next time.
      await writeFile(this.store.index, Buffer.from(database.export()), { fsync: false }).catch(() => {});
    }
    return ids
      .flatMap((id) => known.get(id)?.summary ?? [])
      .sort((a, b) => (a.created + a.run < b.created + b.run ? 1 : -1));
  }

  private async open(): Promise<{ database: Database; known: Map<string, Row> }> {
    const { Database } = await initSqlJs({
      wasmBinary: new Uint8Array(await readFile(this.wasmFile)).buffer,
    });
    try {
      const database = new Database(await readFile(this.store.index));
      const sound =
        rows(database, 'PRAGMA user_version')[0]?.[0] === CACHE_VERSION &&
        rows(database, 'PRAGMA quick_check')[0]?.[0] === 'ok';
      const saved = rows(database, 'SELECT id, stamp, summary FROM runs') as [string, string, string][];
      if (sound)
        return {
          database,
          known: new Map(saved.map(([id, stamp, summary]) => [id, { stamp, summary: JSON.parse(summary) }])),
        };
    } catch {
      // Missing or damaged: start afresh.
    }
    const database = new Database().run(
      `PRAGMA user_version = ${CACHE_VERSION};
       CREATE TABLE runs (id TEXT PRIMARY KEY, stamp TEXT NOT NULL, summary TEXT NOT NULL)`,
    );
    return { database, known: new Map() };
  }

  /** Whether the database has changed. A run at work is left out of it, since its row would be stale at once. */
  private async refresh(database: Database, known: Map<string, Row>, ids: string[]): Promise<boolean> {
    const gone = new Set(known.keys());
    let changes = 0;
    for (const id of ids) {
      const log = this.store.logOf(id);
      const stats = statSync(log, { throwIfNoEntry: false });
      const stamp = `${stats?.size}:${stats?.mtimeMs}`;
      const isCurrent = known.get(id)?.stamp === stamp;
      const summary = stats && !isCurrent ? summarise(this.logs, id, log, stats.mtime) : undefined;
      if (summary || isCurrent) gone.delete(id);
      if (summary) known.set(id, { stamp, summary });
      if (!summary || summary.status === 'running') continue;
      database.run('REPLACE INTO runs VALUES (?, ?, ?)', [id, stamp, JSON.stringify(summary)]);
      if (++changes % LOGS_BETWEEN_BREATHS === 0) await setImmediate();
    }
    for (const id of gone) {
      known.delete(id);
      database.run('DELETE FROM runs WHERE id = ?', [id]);
    }
    return changes + gone.size > 0;
  }
}

function rows(database: Database, sql: string): unknown[][] {
  return database.exec(sql)[0]?.values ?? [];
}

/** A log that cannot be read is listed with the reason, so that it hides neither itself nor the others. */
function summarise(logs: OpenLogs, run: string, log: string, modified: Date): RunSummary | undefined {
  try {
    const { state } = logs.read(log);
    return state && toSummary(state);
  } catch (error) {
    const at = modified.toISOString();
    const unknown = {
      mode: 'unknown',
      title: '(cannot be read)',
      check: null,
      pending: null,
      usage: NO_USAGE,
      spending: [],
      active: [],
      continues: null,
      tags: [],
      degraded: [],
    };
    return {
      run,
      ...unknown,
      status: 'failed',
      resumable: false,
      demonstration: false,
      created: at,
      updated: at,
      error: toProblem(error),
    };
  }
}

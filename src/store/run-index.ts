// Lists runs without reading every log. The database is only a cache: each row notes the size and date of the log
// it was made from and is remade when they differ, so a stale, damaged or deleted index loses nothing.
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { writeFile } from 'atomically';
import initSqlJs, { type Database } from 'sql.js';
import { toProblem } from '../protocol/problem.ts';
import { type RunSummary, toSummary } from '../protocol/report.ts';
import { fold } from '../protocol/state.ts';
import { NO_USAGE } from '../protocol/usage.ts';
import type { ProjectStore } from './layout.ts';
import { LogReader } from './log.ts';

/** Raise it whenever a summary changes shape; older caches are then rebuilt. */
const CACHE_VERSION = 1;
const LOGS_BETWEEN_BREATHS = 25;

export class RunIndex {
  private database: Promise<Database> | undefined;

  constructor(
    private readonly store: ProjectStore,
    private readonly wasmFile: string,
  ) {}

  /** Newest first. */
  async list(): Promise<RunSummary[]> {
    const ids = this.store.ids();
    if (ids.length === 0) return [];
    this.database ??= this.open();
    const database = await this.database;
    if (await this.refresh(database, ids)) {
      // A cache that cannot be saved is only slower next time.
      await writeFile(this.store.index, Buffer.from(database.export()), { fsync: false }).catch(() => {});
    }
    return rows(database, 'SELECT summary FROM runs ORDER BY created DESC, id').map(([summary]) =>
      JSON.parse(String(summary)),
    );
  }

  private async open(): Promise<Database> {
    const { Database } = await initSqlJs({
      wasmBinary: new Uint8Array(await readFile(this.wasmFile)).buffer,
    });
    try {
      const saved = new Database(await readFile(this.store.index));
      const sound =
        rows(saved, 'PRAGMA user_version')[0]?.[0] === CACHE_VERSION &&
        rows(saved, 'PRAGMA quick_check')[0]?.[0] === 'ok';
      if (sound && rows(saved, 'SELECT 1 FROM runs WHERE NOT json_valid(summary)').length === 0) return saved;
    } catch {
      // Missing or damaged: start afresh.
    }
    return new Database().run(
      `PRAGMA user_version = ${CACHE_VERSION};
       CREATE TABLE runs (id TEXT PRIMARY KEY, stamp TEXT NOT NULL, created TEXT NOT NULL, summary TEXT NOT NULL)`,
    );
  }

  private async refresh(database: Database, ids: string[]): Promise<boolean> {
    const cached = new Map(
      rows(database, 'SELECT id, stamp FROM runs').map(([id, stamp]) => [String(id), stamp]),
    );
    let changes = 0;
    for (const id of ids) {
      const { log } = this.store.run(id);
      const stats = statSync(log, { throwIfNoEntry: false });
      const stamp = `${stats?.size}:${stats?.mtimeMs}`;
      const summary = stats && cached.get(id) !== stamp ? summarise(id, log, stats.mtime) : undefined;
      if (summary || cached.get(id) === stamp) cached.delete(id);
      if (!summary) continue;
      database.run('REPLACE INTO runs VALUES (?, ?, ?, ?)', [
        id,
        stamp,
        summary.created,
        JSON.stringify(summary),
      ]);
      if (++changes % LOGS_BETWEEN_BREATHS === 0) await setImmediate();
    }
    for (const id of cached.keys()) database.run('DELETE FROM runs WHERE id = ?', [id]);
    return changes + cached.size > 0;
  }
}

function rows(database: Database, sql: string): unknown[][] {
  return database.exec(sql)[0]?.values ?? [];
}

/** A log that cannot be read is listed with the reason, so that it hides neither itself nor the others. */
function summarise(run: string, log: string, modified: Date): RunSummary | undefined {
  try {
    const { events } = new LogReader(log).catchUp();
    return events.length > 0 ? toSummary(fold(events)) : undefined;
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

// The index as a SQLite file. It is only a cache, so one that is stale, damaged or missing is simply begun again.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { writeFile } from 'atomically';
import initSqlJs, { type Database, type Statement } from 'sql.js';
import type { RunSummary } from '../protocol/run/report.ts';

export interface IndexRow {
  id: string;
  /** The size and date of the log that it was made from. */
  stamp: string;
  summary: RunSummary;
}

/** Raise it whenever a summary changes shape; older caches are then rebuilt. */
const CACHE_VERSION = 4;
/** Places in SQLite's header. Its application id holds a checksum of the rest. */
const [VERSION_AT, CHECKSUM_AT, HEADER_BYTES] = [60, 68, 100];
const ROWS_AT_ONCE = 500;

export class IndexFile {
  /** Open from the first `put` until the save. One statement and one transaction make thousands of rows quick. */
  private putting: Statement | undefined;

  private constructor(
    private readonly file: string,
    private readonly database: Database,
  ) {}

  static async open(file: string, wasmFile: string): Promise<IndexFile> {
    const saved = readFile(file).catch(() => undefined);
    const { Database } = await initSqlJs({ wasmBinary: new Uint8Array(await readFile(wasmFile)).buffer });
    const bytes = await saved;
    const fresh = `PRAGMA user_version = ${CACHE_VERSION};
      CREATE TABLE runs (id TEXT PRIMARY KEY, stamp TEXT NOT NULL, summary TEXT NOT NULL)`;
    return new IndexFile(file, bytes && isSound(bytes) ? new Database(bytes) : new Database().run(fresh));
  }

  /** In batches, each fetched as one text: sql.js takes far longer to hand over values one by one, or a blob. */
  *batches(): Generator<IndexRow[]> {
    // Each page is read once, so a cache of them would only cost memory.
    const last = Number(
      this.database.exec('PRAGMA cache_size = 10; SELECT max(rowid) FROM runs')[0]?.values[0]?.[0],
    );
    const query =
      'SELECT group_concat(id), group_concat(stamp), group_concat(summary) FROM runs WHERE rowid > ? AND rowid <= ?';
    for (let after = 0; after < last; after += ROWS_AT_ONCE) {
      const [ids, stamps, summaries] =
        this.database.exec(query, [after, after + ROWS_AT_ONCE])[0]?.values[0] ?? [];
      if (typeof ids !== 'string') continue;
      const parsed: RunSummary[] = JSON.parse(`[${summaries}]`);
      const stamped = String(stamps).split(',');
      yield ids.split(',').map((id, at) => ({ id, stamp: stamped[at], summary: parsed[at] }) as IndexRow);
    }
  }

  put({ id, stamp, summary }: IndexRow): void {
    this.putting ??= this.database.run('BEGIN').prepare('REPLACE INTO runs VALUES (?, ?, ?)');
    this.putting.run([id, stamp, JSON.stringify(summary)]);
  }

  remove(id: string): void {
    this.database.run('DELETE FROM runs WHERE id = ?', [id]);
  }

  save(): Promise<void> {
    if (this.putting) this.database.run('COMMIT');
    // The export frees the statement.
    this.putting = undefined;
    const { buffer, byteOffset, length } = this.database.export();
    const bytes = Buffer.from(buffer, byteOffset, length);
    bytes.writeUInt32BE(checksumOf(bytes), CHECKSUM_AT);
    // A cache that cannot be saved is only slower next time. The checksum stands in for a flush.
    return writeFile(this.file, bytes, { mode: 0o600, fsync: false }).catch(() => {});
  }
}

function isSound(bytes: Buffer): boolean {
  return (
    bytes.length > HEADER_BYTES &&
    bytes.readUInt32BE(VERSION_AT) === CACHE_VERSION &&
    bytes.readUInt32BE(CHECKSUM_AT) === checksumOf(bytes)
  );
}

function checksumOf(bytes: Buffer): number {
  const hash = createHash('sha1').update(bytes.subarray(0, CHECKSUM_AT));
  return hash
    .update(bytes.subarray(CHECKSUM_AT + 4))
    .digest()
    .readUInt32BE();
}

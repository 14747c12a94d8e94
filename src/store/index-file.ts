// The index as a SQLite file. It is only a cache, so one that is stale, damaged or missing is simply begun again.
import { createHash, randomUUID } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import initSqlJs, { type Database } from 'sql.js';
import { CACHE_VERSION } from './listing.ts';

export interface IndexRow {
  id: string;
  /** The size and date of the log that it was made from. */
  stamp: string;
  created: string;
  /** As JSON. */
  summary: string;
}

/** Places in SQLite's header. Its application id holds a checksum of the rest, since the file is never flushed. */
const [VERSION_AT, CHECKSUM_AT, HEADER_BYTES] = [60, 68, 100];
const ROWS_AT_ONCE = 500;

export class IndexFile {
  private constructor(
    private readonly file: string,
    private readonly database: Database,
  ) {}

  static async open(file: string, wasmFile: string): Promise<IndexFile> {
    const saved = readFile(file).catch(() => undefined);
    const { Database } = await initSqlJs({ wasmBinary: new Uint8Array(await readFile(wasmFile)).buffer });
    const bytes = await saved;
    const fresh = `PRAGMA user_version = ${CACHE_VERSION};
      CREATE TABLE runs (id TEXT PRIMARY KEY, stamp TEXT NOT NULL, created TEXT NOT NULL, summary TEXT NOT NULL)`;
    return new IndexFile(file, bytes && isSound(bytes) ? new Database(bytes) : new Database().run(fresh));
  }

  /** In batches, each fetched as one blob: sql.js takes far longer to hand over text, value by value. */
  *batches(): Generator<IndexRow[]> {
    const query = `SELECT max(rowid), CAST(group_concat(concat_ws(char(9), id, stamp, created, summary), char(10)) AS BLOB)
      FROM (SELECT rowid, * FROM runs WHERE rowid > ? ORDER BY rowid LIMIT ${ROWS_AT_ONCE})`;
    for (let after = 0; ; ) {
      const [last, blob] = this.database.exec(query, [after])[0]?.values[0] ?? [];
      if (!(blob instanceof Uint8Array)) return;
      after = Number(last);
      yield Buffer.from(blob.buffer, blob.byteOffset, blob.length)
        .toString()
        .split('\n')
        .map((line) => {
          const [id = '', stamp = '', created = '', summary = ''] = line.split('\t');
          return { id, stamp, created, summary };
        });
    }
  }

  put({ id, stamp, created, summary }: IndexRow): void {
    this.database.run('REPLACE INTO runs VALUES (?, ?, ?, ?)', [id, stamp, created, summary]);
  }

  remove(id: string): void {
    this.database.run('DELETE FROM runs WHERE id = ?', [id]);
  }

  /** A cache that cannot be saved is only slower next time. */
  async save(): Promise<void> {
    const { buffer, byteOffset, length } = this.database.export();
    const bytes = Buffer.from(buffer, byteOffset, length);
    bytes.writeUInt32BE(checksumOf(bytes), CHECKSUM_AT);
    const temporary = `${this.file}.${randomUUID()}`;
    await writeFile(temporary, bytes, { mode: 0o600 })
      .then(() => rename(temporary, this.file))
      .catch(() => rm(temporary, { force: true }).catch(() => {}));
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

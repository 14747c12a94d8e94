// The index for a process that lists once and exits, which compiling SQLite would take several times as long as Node
// takes to start. Its lines are a checksum, a hash of the logs' stamps, the rows' fields, and the list ready to print.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import {
  CACHE_VERSION,
  type IndexRow,
  jsonList,
  newestFirst,
  type RowFile,
  type Stamps,
  saveCache,
} from './index-rows.ts';
import type { ProjectStore } from './layout.ts';

type Fields = [id: string, stamp: string, created: number, bytes: number];

export class Listing implements RowFile {
  private readonly rows = new Map<string, IndexRow>();

  private constructor(
    private readonly store: ProjectStore,
    private readonly kept?: { stamps: string; fields: Buffer; list: Buffer },
  ) {}

  static async open(store: ProjectStore): Promise<Listing> {
    const [checksum, body] = firstLine(await readFile(store.listing).catch(() => Buffer.alloc(0)));
    if (checksum.toString() !== checksumOf(body)) return new Listing(store);
    const [stamps, rest] = firstLine(body);
    const [fields, list] = firstLine(rest);
    return new Listing(store, { stamps: stamps.toString(), fields, list });
  }

  /** The whole list, if no log has changed, come or gone. */
  current(stamps: Stamps): Buffer | undefined {
    if (!this.kept) return undefined;
    const logs = [...stamps].flatMap(([id, stamp]) => (stamp ? id + stamp : []));
    return checksumOf(logs.sort().join()) === this.kept.stamps ? this.kept.list : undefined;
  }

  batches(): IndexRow[][] {
    if (!this.kept) return [];
    let start = 1;
    for (const [id, stamp, created, bytes] of JSON.parse(this.kept.fields.toString()) as Fields[]) {
      this.put({ id, stamp, created, summary: this.kept.list.subarray(start, start + bytes) });
      start += bytes + 1;
    }
    return [[...this.rows.values()]];
  }

  put(row: IndexRow): void {
    this.rows.set(row.id, row);
  }

  remove(id: string): void {
    this.rows.delete(id);
  }

  save(): Promise<void> {
    const rows = [...this.rows.values()].sort(newestFirst);
    const logs = rows.map(({ id, stamp }) => id + stamp);
    const fields = rows.map(
      ({ id, stamp, created, summary }): Fields => [id, stamp, created, Buffer.byteLength(summary)],
    );
    const body = Buffer.concat([
      Buffer.from(`${checksumOf(logs.sort().join())}\n${JSON.stringify(fields)}\n`),
      jsonList(rows.map(({ summary }) => summary)),
    ]);
    return saveCache(this.store.listing, Buffer.concat([Buffer.from(`${checksumOf(body)}\n`), body]));
  }
}

function firstLine(bytes: Buffer): [line: Buffer, rest: Buffer] {
  const end = Math.max(0, bytes.indexOf('\n'));
  return [bytes.subarray(0, end), bytes.subarray(end + 1)];
}

function checksumOf(content: Buffer | string): string {
  return `${CACHE_VERSION} ${createHash('sha1').update(content).digest('hex')}`;
}

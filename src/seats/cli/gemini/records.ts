// The two files in which gemini tells what ACP does not: its chat, with each reply's calls and tokens, and its log.
import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { objectIn } from '../../../protocol/text/json.ts';
import type { Answer } from '../../transport.ts';
import { stoppedShort } from './events.ts';

export interface Recorded {
  id?: string;
  type?: string;
  model?: string;
  tokens?: { input: number; output: number; cached: number; thoughts: number } | null;
  toolCalls?: { id: string; name: string; args?: Record<string, unknown> }[];
}

const LOG_PATIENCE_MS = 5000;
const POLL_MS = 25;

export class Records {
  private readonly offsets = new Map<string, number>();
  private readonly seen = new Set<string | undefined>();
  private logged = 0;

  constructor(
    private readonly chats: string,
    private readonly log: string,
  ) {}

  /** The model's replies since the last look. A reply is written again whenever it changes. */
  async replies(): Promise<Recorded[]> {
    const latest = new Map<string | undefined, Recorded>();
    for (const name of await readdir(this.chats).catch(() => [])) {
      for (const line of (await this.news(join(this.chats, name))).split('\n')) {
        const record = objectIn<Recorded>(line);
        if (record?.type === 'gemini' && record.model && !this.seen.has(record.id))
          latest.set(record.id, record);
      }
    }
    for (const id of latest.keys()) this.seen.add(id);
    return [...latest.values()];
  }

  /** Why the last of the process's requests stopped short, if it did. The log is written a second after each. */
  async stoppedShort(requests: number): Promise<Answer | undefined> {
    const deadline = Date.now() + LOG_PATIENCE_MS;
    let log = '';
    while (this.logged + endingsIn(log) < requests && Date.now() < deadline) {
      await sleep(POLL_MS);
      log += await this.news(this.log);
    }
    this.logged += endingsIn(log);
    return stoppedShort(log);
  }

  /** The whole lines that were added since the last look. */
  private async news(file: string): Promise<string> {
    const start = this.offsets.get(file) ?? 0;
    const bytes = await buffer(createReadStream(file, { start })).catch(() => Buffer.alloc(0));
    const end = bytes.lastIndexOf('\n') + 1;
    this.offsets.set(file, start + end);
    return bytes.toString('utf8', 0, end);
  }
}

function endingsIn(log: string): number {
  return log.match(/^\s*"finish_reasons": \[[^\]]*\]/gm)?.length ?? 0;
}

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { rewriteLog } from '../support/log.ts';

/** Makes a history of that many runs out of the log of one. */
export function multiply(log: string, runs: number) {
  for (let n = 1; n < runs; n++) {
    const run = n.toString(16).padStart(10, '0');
    const copy = join(dirname(dirname(log)), run, 'log.jsonl');
    mkdirSync(dirname(copy));
    writeFileSync(copy, readFileSync(log));
    rewriteLog(copy, (event) => (event.run ? { ...event, run } : event));
  }
}

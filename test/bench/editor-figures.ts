// What the editor's benchmarks share.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { rewriteLog } from '../support/log.ts';
import { ROOT } from '../support/tools.ts';

const FIGURES = join(ROOT, 'test-results', 'editor-bench.json');

export function report(what: string, times: number[]) {
  console.log(`${what}: ${times.map(Math.round).join(', ')} ms`);
  const others = existsSync(FIGURES) ? JSON.parse(readFileSync(FIGURES, 'utf8')) : {};
  writeFileSync(FIGURES, JSON.stringify({ ...others, [what]: times.map(Math.round) }));
}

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

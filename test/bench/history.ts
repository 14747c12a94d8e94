// Made-up histories for the benchmarks: many runs, and one long one.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { gang } from '../support/gang.ts';
import { rewriteLog } from '../support/log.ts';
import { edit, ownFile, plan, SEVEN, skill } from '../support/script.ts';
import { ROOT } from '../support/tools.ts';
import { times } from './projects.ts';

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

/** A gang whose goal has 50 packages and more than 10,000 events. */
export function longWinded() {
  const packages = times(50, (n) => [`p${n}`, { owner: SEVEN[n % 7], after: n >= 5 ? [`p${n - 5}`] : [] }]);
  // Each turn differs, or the seat would be taken to repeat itself.
  const author = (heard) => {
    const offset = heard.prompt.split('<skill-result').length;
    return offset <= 96 ? skill('list_dir', { offset }).repeat(16) : ownFile(heard);
  };
  return gang({
    seats: SEVEN,
    config: { limits: { calls: 1000 } },
    script: { architect: plan(Object.fromEntries(packages)), author, lead: 'Yes.' },
  });
}

export const TURNS = 200;
/** Real code, since made-up text would compress too well. */
export function sourceFiles() {
  const paths = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.ts'),
  );
  return Object.fromEntries(
    paths
      .sort()
      .slice(0, TURNS)
      .map((path, n) => [`f${n}.txt`, `// file ${n}\n${readFileSync(join(ROOT, 'src', path), 'utf8')}`]),
  );
}

/** A delivered run of one session. Each turn reads a file, every fourth edits one, and every tenth runs a command. */
export async function longSession(title: string) {
  const turn = (n: number) =>
    [
      'I will look at the next file.\n',
      n % 4 === 3 ? edit(`f${n - 1}.txt`, `// file ${n - 1}`, '// changed') : '',
      n % 10 === 9 ? skill('shell', { command: `node print.cjs f${n}.txt` }) : '',
      skill('read_file', { path: `f${n}.txt` }),
    ].join('');
  const session = gang({
    seats: { a: { window: 1_000_000 }, b: { window: 1_000_000 } },
    files: {
      ...sourceFiles(),
      'print.cjs': "console.log(require('fs').readFileSync(process.argv[2], 'utf8'));\n",
    },
    config: { limits: { turns: 1000 }, commands: { sandbox: 'none', prefixes: ['node print.cjs'] } },
    script: { lead: [...times(TURNS, turn), 'Done.'] },
  });
  const { run } = await session.ask(title);
  expect(await session.approve(run)).toMatchObject({ status: 'delivered' });
  expect(
    (await session.events(run)).filter(({ type, exit }) => type === 'command.finished' && exit === 0),
  ).toHaveLength(TURNS / 10);
  return session;
}

// Short commands of the built CLI, against Node starting and doing nothing.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, gang8Json } from '../support/cli.ts';
import { gang } from '../support/gang.ts';
import { rewriteLog } from '../support/log.ts';
import { medians, ms, ratioRow, row, timed } from './table.ts';

test('startup', async () => {
  const { ask, machine } = gang({ script: { lead: 'Yes.' } });
  const log = machine.logOf((await ask()).run);
  for (let n = 1; n < 5000; n++) {
    const run = n.toString(16).padStart(10, '0');
    const copy = join(dirname(dirname(log)), run, 'log.jsonl');
    mkdirSync(dirname(copy));
    writeFileSync(copy, readFileSync(log));
    rewriteLog(copy, (event) => (event.run ? { ...event, run } : event));
  }
  const options = { cwd: machine.project, env: machine.env, maxBuffer: 2 ** 28 };
  const node =
    (...args: string[]) =>
    () =>
      timed(() => expect(spawnSync(process.execPath, args, options).status).toBe(0));

  const unindexed = await node(CLI, 'runs', '--json')();
  expect((await gang8Json(machine, 'runs')).runs).toHaveLength(5000);
  const [floor, version, runs] = await medians(
    9,
    node('-e', '0'),
    node(CLI, '--version'),
    node(CLI, 'runs', '--json'),
  );
  ratioRow('gang8 --version', version, ['node -e 0', floor], 2);
  ratioRow('gang8 runs --json, 5,000 runs', runs, ['node -e 0', floor], 8);
  const afterRun = () => ask().then(node(CLI, 'runs', '--json'));
  const [changed] = await medians(3, afterRun);
  const [plain, pending] = await medians(3, node(CLI, 'runs'), node(CLI, 'pending', '--json'));
  row({ work: 'The same just after a new run', measured: ms(changed) });
  row({ work: 'gang8 runs; gang8 pending --json', measured: `${ms(plain)}; ${ms(pending)}` });
  row({ work: 'gang8 runs --json with no index yet, once', measured: ms(unindexed) });
});

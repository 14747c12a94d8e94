// `gang8 serve` under load, with mock seats.
import { writeFileSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.ts';
import { serve } from '../support/servers.ts';
import { ms, row, timed } from './table.ts';

const AT_ONCE = 100;
const BATCHES = 10;
const MB = 2 ** 20;

test('100 runs at once are neither lost nor crossed, and memory stays flat over 1,000', async () => {
  const home = machine();
  const [probe, reading] = [join(home.folder, 'probe.mjs'), join(home.folder, 'memory.json')];
  writeFileSync(
    probe,
    `import fs from 'fs'; process.on('SIGUSR2', () => { gc(); gc(); fs.writeFileSync(${JSON.stringify(reading)}, JSON.stringify(process.memoryUsage())); });`,
  );
  home.env.NODE_OPTIONS = `--expose-gc --import ${pathToFileURL(probe)}`;
  const { post, get, events, pid } = await serve(home, '--backend', 'mock');
  const memory = async () => {
    await rm(reading, { force: true });
    process.kill(pid, 'SIGUSR2');
    await expect.poll(() => readFile(reading, 'utf8').catch(() => '')).toMatch(/}$/);
    return JSON.parse(await readFile(reading, 'utf8'));
  };

  /** Whether its stream was whole and its own, and its answer was to its own question. */
  const isSound = async (number: number) => {
    const prompt = `Question number ${number}?`;
    const { run } = await post('/runs', { prompt });
    const seen = [];
    for await (const { data } of events(`/runs/${run}/events`)) seen.push(data);
    const report = seen.pop();
    const isWhole = seen.length === report.seq && seen.every(({ seq }, at) => seq === at + 1);
    return (
      isWhole &&
      seen[0].run === run &&
      seen[0].request.prompt === prompt &&
      report.answer.includes(`"${prompt}"`)
    );
  };

  const [times, readings, sound] = [[], [], []];
  for (let batch = 0; batch < BATCHES; batch++) {
    const numbers = Array.from({ length: AT_ONCE }, (_, at) => batch * AT_ONCE + at);
    times.push(await timed(async () => sound.push(...(await Promise.all(numbers.map(isSound))))));
    readings.push(await memory());
  }
  const answered = (await get('/runs')).runs.filter(({ status }) => status === 'answered').length;
  const faults = sound.filter((ok) => !ok).length + (AT_ONCE * BATCHES - answered);
  row({
    work: 'HTTP: 100 mock runs at once, ten times',
    measured: `${faults} lost or crossed; ${ms(Math.max(...times))} for the slowest 100`,
    target: 'none',
    holds: faults === 0,
  });
  // The first two batches load and compile the code.
  const [early, late] = [readings[1], readings.at(-1)];
  const shown = ({ heapUsed, rss }) =>
    `${(heapUsed / MB).toFixed(1)} MB heap, ${Math.round(rss / MB)} MB resident`;
  row({
    work: 'HTTP: memory after 1,000 runs',
    measured: shown(late),
    floor: `after 200: ${shown(early)}`,
    target: 'heap ≤ 1.1×',
    holds: late.heapUsed <= early.heapUsed * 1.1,
  });
});

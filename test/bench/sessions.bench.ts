// A session of 200 turns: our own time for each, what is stored, and what a provider can cache.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { filesUnder } from '../support/machine.ts';
import { edit, skill } from '../support/script.ts';
import { sourceFiles, TURNS } from './history.ts';
import { median, ratioRow, row } from './table.ts';

/** Each turn reads a file, and every fourth also edits the one before. */
async function session(window: number) {
  const at = [];
  const lead = () => {
    const n = at.push(performance.now()) - 1;
    const change = n % 4 === 3 ? edit(`f${n - 1}.txt`, `// file ${n - 1}`, '// changed') : '';
    return n < TURNS
      ? `I will look at the next file.\n${change}${skill('read_file', { path: `f${n}.txt` })}`
      : 'Done.';
  };
  const { ask, cast, machine } = gang({
    seats: { a: { window } },
    files: sourceFiles(),
    config: { limits: { turns: 1000 } },
    script: { lead, summarizer: 'I have read many files.' },
  });
  expect(await ask()).toMatchObject({ status: 'awaiting_approval' });
  return { cast, machine, gaps: at.slice(1).map((time, n) => time - at[n]) };
}

test('time and storage', async () => {
  const sessions = [];
  for (let turn = 0; turn < 6; turn++) sessions.push(await session(1_000_000));
  // The mean of twelve turns, so that each holds as many edits. The first session warms up.
  const around = (from: number) =>
    median(sessions.slice(1).map(({ gaps }) => gaps.slice(from, from + 12).reduce((a, b) => a + b) / 12));
  ratioRow('Our own time for a turn, at turn 200', around(TURNS - 12), ['at turn 10', around(4)], 1.5);

  const [{ cast, machine }] = sessions;
  const text = Buffer.byteLength(cast.prompts('lead').at(-1));
  const files = filesUnder(join(machine.logOf('.'), '..'));
  const stored = files.reduce((sum, file) => sum + statSync(file).size, 0);
  row({
    work: 'Stored for that session',
    measured: `${Math.round(stored / 1000)} KB, ${(stored / text).toFixed(2)}×`,
    floor: `its text: ${Math.round(text / 1000)} KB`,
    target: '≤ 2×',
    holds: stored <= 2 * text,
  });
});

test('prefixes', async () => {
  const { heard } = (await session(128_000)).cast;
  const pairs = heard
    .slice(1)
    .map((call, n) => [heard[n], call])
    .filter(([{ role }]) => role !== 'summarizer');
  const kept = pairs.filter(([before, call]) => call.prompt.startsWith(before.prompt)).length;
  row({
    work: `Prompts that begin with the whole previous prompt, between ${heard.length - 1 - pairs.length} compactions`,
    measured: `${kept} of ${pairs.length}`,
    target: 'all',
    holds: kept === pairs.length,
  });
});

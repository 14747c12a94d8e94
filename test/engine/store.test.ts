import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { filesUnder } from '../support/machine.ts';
import { artifact, held } from '../support/script.ts';

test('the index is a cache: deleting or damaging it loses nothing', async () => {
  const first = gang({ script: { lead: 'Yes.' } });
  await first.ask('one');
  await first.ask('two');
  const list = () => gang({ on: first.machine, script: {} }).app.call('run.list', {});
  const expected = await list();
  expect(expected.runs.map(({ title }) => title)).toEqual(['two', 'one']);

  const index = filesUnder(first.machine.env.GANG8_HOME).find((file) => file.endsWith('index.sqlite'));
  expect(readFileSync(index, 'latin1')).toMatch(/^SQLite format 3/);
  writeFileSync(index, 'not a database');
  expect(await list()).toEqual(expected);
  rmSync(index);
  expect(await list()).toEqual(expected);
});

test.each([
  ['an altered line', (log) => log.replace('"answered"', '"delivered"'), 'does not match its hash'],
  ['a missing line', (log) => log.split('\n').toSpliced(2, 1).join('\n'), 'does not follow'],
])('%s is reported, and other runs still open', async (_name, damage, message) => {
  const { ask, app, machine } = gang({ script: { lead: 'Yes.' } });
  const [{ run }, sound] = [await ask(), await ask()];
  writeFileSync(machine.logOf(run), damage(readFileSync(machine.logOf(run), 'utf8')));
  await expect(app.call('run.show', { run })).rejects.toThrow(message);
  const { runs } = await app.call('run.list', {});
  expect(Object.fromEntries(runs.map((item) => [item.run, item.error?.code]))).toEqual({
    [run]: 'damaged',
    [sound.run]: undefined,
  });
});

test('a run has one writer, and one that is superseded can write no more', async () => {
  const slow = held('From the first owner.');
  const first = gang({ script: { lead: slow } });
  const { run } = await first.app.call('run.start', { prompt: 'Who?' });
  await expect.poll(() => first.cast.calls).toHaveLength(1);
  const lateLine = readFileSync(first.machine.logOf(run), 'utf8')
    .split(/(?<=\n)/)
    .at(-1);

  const second = gang({ on: first.machine, script: { lead: 'From the second owner.' } });
  await expect(second.resume()).rejects.toThrow('is in the hands of process');
  expect(await second.resume({ force: true })).toMatchObject({ answer: 'From the second owner.' });
  const events = await second.events();

  const firstEnds = first.app.call('run.wait', { run });
  slow.release();
  await firstEnds.catch(() => {});
  await first.app.close();
  appendFileSync(first.machine.logOf(run), lateLine);
  expect(await second.events()).toEqual(events);
});

test('two approvals at once deliver once', async () => {
  const first = gang({ script: { lead: artifact('a.txt', 'a\n') } });
  const { run } = await first.ask();
  await Promise.allSettled([first.approve(run), gang({ on: first.machine, script: {} }).approve(run)]);
  const types = (await first.events())
    .map(({ type }) => type)
    .filter((type) => /^(delivery|request.decided)/.test(type));
  expect(types).toEqual(['request.decided', 'delivery.started', 'delivery.finished']);
});

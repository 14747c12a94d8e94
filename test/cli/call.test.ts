import { expect, test } from 'vitest';
import { gang8, gang8Json, withSeats } from '../support/cli.ts';
import { machine } from '../support/machine.ts';
import { artifact } from '../support/script.ts';

test('`call` never exits 0 for work that failed, also when it is retried', async () => {
  const home = machine();
  await withSeats(home, { 'a/*': { fail: 'down' } }, { ids: ['a'] });
  const call = (name, input) => gang8Json(home, 'call', name, JSON.stringify(input));
  const job = { prompt: 'Well?', idempotencyKey: 'job-7' };
  const { run, exit } = await call('run.start', job);
  expect([exit, await call('run.start', job)]).toMatchObject([3, { run, exit: 3 }]);
  expect(await call('run.cancel', { run })).toMatchObject({ status: 'cancelled', exit: 0 });
  expect(await call('chat.start', { prompt: 'Well?' })).toMatchObject({ exit: 3 });
  const { council, ...opened } = await call('council.start', { prompt: 'Well?' });
  const asked = await call('council.ask', { council, hat: 'red', prompt: 'And now?' });
  expect([opened, asked]).toMatchObject([
    { done: true, exit: 1 },
    { state: 'failed', exit: 1 },
  ]);
});

test('`call` tells only of the progress that it caused', async () => {
  const home = machine();
  await withSeats(home, { lead: artifact('a.txt', 'a\n') + artifact('b.txt', 'b\n') });
  const call = async (name, input) => (await gang8(home, ['call', name, JSON.stringify(input)])).stderr;
  expect(await call('run.start', { prompt: 'Write both.' })).toContain('b passed the work');
  expect(await call('run.amend', { run: 'latest', omit: ['b.txt'] })).not.toContain('b passed the work');
});

// What the lists of runs and of models give.
import { expect, onTestFinished, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { listen } from '../support/stand-ins/loopback.ts';

test('a search reads the whole request, and what removed runs spent is still counted', async () => {
  const { app, ask, machine } = gang({ script: { lead: 'Yes.' } });
  const long = await ask(`${'Some words. '.repeat(200)}\nAnd the Zebra?`);
  await ask('And the lion?');
  const found = async (search) => (await app.call('run.list', { search })).runs.map(({ run }) => run);
  expect([await found('zebra some'), await found('zebra lion')]).toEqual([[long.run], []]);

  const calls = async () => {
    const { runs, removed_spending } = await app.call('run.list', {});
    return [runs.length, ...removed_spending.map(({ seat, calls }) => `${seat} ${calls}`).sort()];
  };
  await app.call('run.delete', { run: long.run });
  expect(await calls()).toEqual([1, 'a 1', 'b 1']);
  machine.configure({ history: { runDays: 0 } });
  await app.call('run.prune', { dryRun: true });
  await app.call('run.prune', {});
  expect(await calls()).toEqual([0, 'a 2', 'b 2']);
});

test.each(['openai', 'anthropic', 'openrouter'])(
  'a list of %s models that answers 500 says so',
  async (kind) => {
    const server = await listen((_request, _body, response) => response.writeHead(500).end('{}'));
    onTestFinished(server.close);
    const { app, machine } = gang({ script: {} });
    machine.env.OPENROUTER_API_KEY = 'a-key-for-the-loopback-server';
    expect(await app.call('seat.models', { settings: { kind, baseUrl: server.url } })).toMatchObject({
      models: [],
      problem: expect.stringContaining('answered HTTP 500 (Internal Server Error)'),
    });
  },
);

test('only a seat that can do without a model is invited to have none', async () => {
  const { app, machine } = gang({ script: {} });
  const isOptional = async (seat) => (await app.call('seat.models', { seat })).optional;
  machine.configure({ bench: { glm: { model: 'z-ai/mine' }, own: { kind: 'openrouter', model: 'x/y' } } });
  expect(await Promise.all(['claude', 'glm', 'own'].map(isOptional))).toEqual([true, true, undefined]);
  await app.call('seat.edit', { seat: 'glm', settings: { model: null } });
  expect((await app.call('seat.list', {})).seats.find(({ id }) => id === 'glm').model).toMatch(/^z-ai\/glm/);
});

// Messages that reach one chat or one council at the same moment.
import { expect, test } from 'vitest';
import { withSeats } from '../support/cli.ts';
import { gang } from '../support/gang.ts';
import { machine } from '../support/machine.ts';
import { held } from '../support/script.ts';
import { mcp } from '../support/servers.ts';

test('of two messages sent at once to one hat or one chat, the second is refused and costs nothing', async () => {
  const slow = held('Later.');
  const { app } = gang({ script: { panelist: ['First.', slow], lead: slow }, seats: ['a'] });
  const { council } = await app.call('council.start', { prompt: 'Who?' });
  await app.call('council.poll', { council });
  const { chat } = await app.call('chat.start', {});
  const sent = await Promise.allSettled(
    ['One?', 'Two?'].flatMap((prompt) => [
      app.call('council.ask', { council, hat: 'red', prompt, wait: 0 }),
      app.call('chat.send', { chat, prompt }),
    ]),
  );
  expect(sent.flatMap(({ reason }) => reason?.problem.code ?? [])).toEqual(['not_open', 'not_open']);
  expect((await app.call('run.list', {})).runs).toHaveLength(3);
});

test('it is so when they come through two servers', async () => {
  const home = machine();
  const slow = held('Later.');
  await withSeats(home, { panelist: ['First.', slow], lead: slow }, { ids: ['a'] });
  const servers = await Promise.all([mcp(home), mcp(home)]);
  const { council } = await servers[0].use('council_start', { prompt: 'Who?' });
  await servers[0].use('council_poll', { council });
  const { chat } = await servers[1].use('chat_start', {});
  for (const [tool, input] of [
    ['council_ask', { council, hat: 'red', wait: 0 }],
    ['chat_send', { chat }],
  ]) {
    const sent = await Promise.all(servers.map(({ use }) => use(tool, { ...input, prompt: 'Well?' })));
    expect(sent.flatMap(({ error }) => error?.code ?? [])).toEqual(['not_open']);
  }
});

test('a close leaves nothing at work, not even a message that was just being sent', async () => {
  const slow = held('Later.');
  const { app } = gang({ script: { panelist: ['First.', slow], lead: slow }, seats: ['a'] });
  const { council } = await app.call('council.start', { prompt: 'Who?' });
  await app.call('council.poll', { council });
  const { chat } = await app.call('chat.start', {});
  await Promise.allSettled([
    app.call('council.ask', { council, hat: 'red', prompt: 'Well?', wait: 0 }),
    app.call('chat.send', { chat, prompt: 'Well?' }),
    app.call('council.close', { council }),
    app.call('chat.close', { chat }),
  ]);
  const { runs } = await app.call('run.list', {});
  expect(runs.map(({ status }) => status)).not.toContain('running');
});

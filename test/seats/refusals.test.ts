// What an endpoint's way of failing costs, and what a person is told of it.
import { expect, test } from 'vitest';
import { benchOf } from '../support/bench.ts';
import { chunk, modelServer, sse, startStream } from '../support/model-server.ts';

async function seatOn(reply, seat = {}) {
  const { url } = await modelServer(reply);
  return benchOf({ seat: { kind: 'openai', baseUrl: url, model: 'big', ...seat } });
}

test.each([
  ['stop', { ok: true, text: 'All of it.' }],
  ['length', { failure: { kind: 'cut_off' } }],
  [undefined, { failure: { kind: 'network', message: expect.stringContaining('broke off') } }],
])('a connection that breaks after the finish reason %s is judged by that', async (finish, outcome) => {
  const { ask } = await seatOn((_request, response) => {
    startStream(response).write(sse(chunk({ content: 'All of it.' }, finish)), () => response.socket.end());
  });
  expect(await ask('seat')).toMatchObject(outcome);
});

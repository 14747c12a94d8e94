// `gang8 serve`, through real HTTP.
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { validate } from '@readme/openapi-parser';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { OPERATIONS } from '../../src/protocol/operations/table.ts';
import { gang8Json, withSeats } from '../support/cli.ts';
import { machine } from '../support/machine.ts';
import { artifact, held, ownFile, plan, skill } from '../support/script.ts';
import { serve } from '../support/servers.ts';

async function all(events) {
  const seen = [];
  for await (const event of events) seen.push(event);
  return seen;
}

test('a goal goes from submission to delivery and back, in answers that fit the OpenAPI document', async () => {
  const home = machine();
  const author = held(ownFile);
  await withSeats(home, { architect: plan({ one: { owner: 'a' }, two: { owner: 'b' } }), author });
  const { get, post, send, events, json } = await serve(home);

  const { run } = await post('/goals', { prompt: 'Build it.', agent: 'ci' });
  const early = [];
  for await (const event of events(`/runs/${run}/events`)) {
    early.push(event);
    if (event.data.role === 'author') break;
  }
  expect(await get(`/runs/${run}/wait?wait=0.05`)).toMatchObject({ status: 'running' });
  author.release();
  const late = await all(events(`/runs/${run}/events?until=rest`, { 'Last-Event-ID': early.at(-1).id }));
  const { data: offered } = late.pop();
  expect([...early, ...late].map(({ data }) => data)).toEqual((await get(`/runs/${run}/audit`)).events);
  expect(offered).toMatchObject({ status: 'awaiting_approval', mode: 'goal', origin: 'http', agent: 'ci' });
  expect((await get('/runs?pending=true')).runs).toMatchObject([{ run }]);

  const file = await send(`/runs/${run}/file?path=one.txt&download=true`);
  expect([file.headers.get('content-disposition'), await file.text()]).toEqual([
    "attachment; filename*=UTF-8''one.txt",
    'one\n',
  ]);

  const approve = (body) => post(`/runs/${run}/approve`, body);
  expect(await approve({})).toMatchObject({ http: 400, error: { code: 'usage' } });
  expect(await approve({ id: offered.pending.id })).toMatchObject({ http: 400 });
  expect(await approve({ changeset: '0'.repeat(64) })).toMatchObject({
    http: 409,
    error: { code: 'not_open' },
  });
  expect(home.files()).toEqual({});
  const rest = all(events(`/runs/${run}/events?after=${offered.seq}`));
  await approve({ changeset: offered.changeset });
  expect((await rest).at(-1)).toMatchObject({ event: 'end', data: { status: 'delivered' } });
  expect(home.files()).toEqual({ 'one.txt': 'one\n', 'two.txt': 'two\n' });

  const { http, ...document } = await get('/openapi.json');
  expect(await validate(structuredClone(document))).toMatchObject({ valid: true, warnings: [] });
  for (const path of [
    '/runs',
    '/runs/{run}',
    '/runs/{run}/diff',
    '/runs/{run}/audit',
    '/runs/{run}/export',
    '/seats',
    '/config',
    '/workspaces',
    '/health',
  ]) {
    const { schema } = document.paths[path].get.responses[200].content['application/json'];
    const shape = schema.$ref ? document.components.schemas.RunReport : schema;
    const answer = await get(path.replace('{run}', run));
    expect([path, answer.http, z.fromJSONSchema(shape).safeParse(answer).error]).toEqual([
      path,
      200,
      undefined,
    ]);
  }

  expect(await post(`/runs/${run}/undo`)).toMatchObject({ status: 'undone' });
  expect(home.files()).toEqual({});
  await json(`/runs/${run}`, { method: 'DELETE' });
  expect(await get(`/runs/${run}`)).toMatchObject({ http: 404, error: { code: 'not_found' } });
});

test('every operation has a route, which is served', async () => {
  const home = machine().configure({ seats: { a: { kind: 'mock' } } });
  const { get, json } = await serve(home);
  const { paths } = await get('/openapi.json');
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => ({ path, method, operationId })),
  );
  for (const name of Object.keys(OPERATIONS)) {
    const { path, method } = routes.find(({ operationId }) => operationId === name);
    // Refused by the route's own handler, before anything is done.
    const { error } = await json(`${path.replace(/\{\w+\}/, 'x')}?nonsense=1`, {
      method: method.toUpperCase(),
    });
    expect([name, error.message]).toEqual([name, 'There is no field named "nonsense".']);
  }
});

test('a retried submission starts one run, across servers and restarts', async () => {
  const home = machine();
  const cast = await withSeats(home, { lead: 'Four.' });
  const servers = await Promise.all([serve(home), serve(home)]);
  const submit = ({ post }, prompt = 'Two and two?') =>
    post('/runs', { prompt }, { 'Idempotency-Key': 'job-7' });

  const [{ run }, ...retries] = await Promise.all(
    [...servers, ...servers, ...servers].map((server) => submit(server)),
  );
  expect(retries).toMatchObject(retries.map(() => ({ run, http: 200 })));
  await servers[0].get(`/runs/${run}/wait`);
  await Promise.all(servers.map(({ stop }) => stop()));

  const later = await serve(home);
  expect(await submit(later)).toMatchObject({ run, status: 'answered' });
  expect(await submit(later, 'Something else.')).toMatchObject({ http: 409, error: { code: 'conflict' } });
  expect((await later.get('/runs')).runs).toHaveLength(1);
  expect(cast.calls).toEqual(['a/lead', 'b/reviewer']);
});

test('a retried council, question or chat message is paid for once', async () => {
  const home = machine();
  const cast = await withSeats(
    home,
    { panelist: ['First.', 'Second.', 'Third.'], lead: 'Hello.' },
    { ids: ['a'] },
  );
  const { get, post, json } = await serve(home);
  const keyed = (key, path, body) => post(path, { prompt: 'Well?', ...body }, { 'Idempotency-Key': key });
  const twice = (...request) => Promise.all([keyed(...request), keyed(...request)]);

  const [{ council }, again] = await twice('1', '/councils');
  expect(again).toMatchObject({ council });
  expect(await keyed('1', '/chats')).toMatchObject({ http: 409 });
  await post(`/councils/${council}/poll`);
  const ask = (key) => keyed(key, `/councils/${council}/ask`, { hat: 'red' });
  expect([await ask('2'), await ask('3'), await ask('2')].map(({ answer }) => answer)).toEqual([
    'Second.',
    'Third.',
    'Second.',
  ]);
  expect(await post(`/councils/${council}/poll`)).toMatchObject({ usage: { calls: 3 } });

  const [{ chat }] = await twice('4', '/chats');
  await post(`/chats/${chat}/poll`);
  expect(await twice('5', `/chats/${chat}/send`)).toMatchObject([{ http: 200 }, { http: 200 }]);
  await post(`/chats/${chat}/poll`);
  expect((await get('/chats')).chats).toMatchObject([{ chat, turns: 2 }]);
  expect(cast.calls).toHaveLength(5);

  expect((await post('/runs', { backend: 'real' })).error.message).toBe(
    'prompt: it is missing\nbackend: use configured or mock',
  );
  const latin = { method: 'POST', body: Buffer.from('{"prompt": "café"}', 'latin1') };
  expect(await json('/runs', latin)).toMatchObject({
    http: 400,
    error: { message: 'The body is not UTF-8.' },
  });
  expect(await get('/runs/latest/approve')).toMatchObject({ http: 404, error: { hint: 'Use POST.' } });
  expect(await get(`/runs/latest/blob?hash=${'0'.repeat(64)}`)).toMatchObject({ http: 404 });
});

test('a question is answered, a workspace is named, and stopping the server leaves a run resumable', async () => {
  const [home, other] = [machine(), machine()];
  const slow = held(artifact('a.txt', 'blue\n'));
  const cast = await withSeats(home, { lead: [skill('ask_user', { question: 'Which colour?' }), slow] });
  const { get, post, stop } = await serve(home);
  await post('/workspaces', { workspace: 'other', folder: other.project });

  const { run } = await post('/runs?workspace=other', { prompt: 'Paint it.' });
  expect(await get(`/runs/${run}`)).toMatchObject({ http: 404 });
  expect(await get('/runs?workspace=nowhere')).toMatchObject({ http: 404 });
  expect(await get(`/runs/${run}/wait?workspace=other`)).toMatchObject({ pending: { kind: 'question' } });
  await post(`/runs/${run}/answer?workspace=other`, { text: 'Blue.' });
  await expect.poll(() => cast.calls.length).toBe(2);
  expect(await stop()).toMatchObject({ exitCode: 0 });

  slow.release();
  expect(await gang8Json(home, 'show', run, '--cwd', 'other')).toMatchObject({
    status: 'paused',
    error: { message: 'The run was stopped.' },
  });
  expect(await gang8Json(home, 'resume', run, '--cwd', 'other')).toMatchObject({
    status: 'awaiting_approval',
  });
});

test('only the token, a local name and a small, well-formed body get in', async () => {
  const { url, token, post, json: send } = await serve(machine(), '--backend', 'mock');
  const bearer = { Authorization: `Bearer ${token}` };
  // fetch would not send a Host of our choosing.
  const statusOf = (path, headers) =>
    new Promise((resolve) =>
      request(url + path, { headers }, (response) =>
        json(response).then(() => resolve(response.statusCode)),
      ).end(),
    );

  expect(new URL(url).hostname).toBe('127.0.0.1');
  expect(await statusOf('/health', {})).toBe(200);
  for (const path of ['/runs', '/openapi.json', '/runs/latest/events', '/nowhere'])
    expect(await statusOf(path, {})).toBe(401);
  expect(await statusOf('/runs', { Authorization: `Bearer ${token}x` })).toBe(401);
  expect(await statusOf('/runs', { ...bearer, Host: 'localhost:9' })).toBe(200);
  expect(await statusOf('/runs', { ...bearer, Origin: url })).toBe(200);
  for (const headers of [
    { Host: 'elsewhere.test' },
    { Host: 'localhost.elsewhere.test' },
    { Origin: 'http://elsewhere.test' },
    { Origin: 'null' },
  ])
    for (const path of ['/runs', '/health'])
      expect(await statusOf(path, { ...bearer, ...headers })).toBe(403);

  expect(await post('/runs', { prompt: 'x'.repeat(9 * 2 ** 20) })).toMatchObject({ http: 413 });
  const unmeasured = (text) =>
    send('/runs', { method: 'POST', body: new Blob([text]).stream(), duplex: 'half' });
  expect(await unmeasured('x'.repeat(9 * 2 ** 20))).toMatchObject({ http: 413 });
  expect(await unmeasured('{"prompt": ""}')).toMatchObject({ error: { message: 'The request is empty.' } });
  expect(await send('/runs', { method: 'POST', body: '{"prompt":' })).toMatchObject({ http: 400 });
  expect(await post('/runs', { prompt: 'Hello?', limits: { dollars: 1 } })).toMatchObject({
    http: 400,
    error: { message: 'There is no field named "limits.dollars".' },
  });
  const attach = [{ kind: 'path', path: 'a.txt', line: [1, 2] }];
  expect(await post('/runs', { prompt: 'Hello?', attach })).toMatchObject({
    error: { message: 'There is no field named "attach.0.line".' },
  });
  expect((await send('/runs')).runs).toEqual([]);

  const page = await (await fetch(`${url}/docs`)).text();
  expect(page).toContain('/runs/{run}/approve');
  expect(page).not.toMatch(/<script|<link|src=|https?:\/\//);
});

test('remote serving takes two switches, and then reaches no key and no command', async () => {
  const home = machine();
  const command = ['my-wrapper', '--password=hunter2'];
  home.configure({
    seats: { a: { kind: 'mock' }, b: { kind: 'command', command, enabled: false } },
    commands: { allow: ['make secret'] },
  });
  const refused = { exit: 2, error: { message: expect.stringContaining('GANG8_ALLOW_REMOTE=1') } };
  expect(
    await gang8Json(home, 'serve', '--port', '0', '--allow-remote', '--host', '127.0.0.1'),
  ).toMatchObject(refused);
  home.env.GANG8_ALLOW_REMOTE = '1';
  expect(await gang8Json(home, 'serve', '--port', '0', '--host', '0.0.0.0')).toMatchObject(refused);

  // As behind a proxy: it listens on loopback, and its callers are elsewhere.
  const { get, post } = await serve(home, '--allow-remote', '--host', '127.0.0.1');
  const before = await gang8Json(home, 'config', 'show');
  const forbidden = { http: 403, error: { code: 'forbidden' } };
  expect(await post('/seats', { seat: 'c', settings: { kind: 'command', command } })).toMatchObject(
    forbidden,
  );
  expect(await post('/seats/b/edit', { settings: { command } })).toMatchObject(forbidden);
  expect(await post('/seats/store-key', { name: 'A_KEY', key: 'k' })).toMatchObject(forbidden);
  expect(await post('/config/set', { key: 'browser', value: 'x' })).toMatchObject(forbidden);
  expect(await post('/runs', { prompt: 'Write it.', to: home.folder })).toMatchObject(forbidden);
  expect(
    await post('/runs', { prompt: 'Read it.', attach: [{ kind: 'path', path: home.configFile }] }),
  ).toMatchObject({ http: 400 });
  expect(await post('/runs', { prompt: 'Go.', team: home.configFile })).toMatchObject({ http: 400 });
  await post('/goals', { prompt: 'Build it.', backend: 'mock' });
  const { changeset } = await get('/runs/latest/wait');
  expect(await post('/runs/latest/approve', { changeset, commit: {} })).toMatchObject(forbidden);
  const shown = JSON.stringify([await get('/config'), await get('/seats')]);
  expect(shown).toContain('limits.calls');
  expect(shown).not.toMatch(/my-wrapper|hunter2|make secret/);
  expect(await gang8Json(home, 'config', 'show')).toEqual(before);
  expect(await post('/runs', { prompt: 'Hello?' })).toMatchObject({ http: 200 });
});

test('the terminal reaches every operation too', async () => {
  const home = machine();
  await withSeats(home, { lead: artifact('a.txt', 'a\n') + artifact('b.txt', 'b\n'), panelist: 'Yes.' });
  const call = (name, input) => gang8Json(home, 'call', name, JSON.stringify(input));
  expect((await gang8Json(home, 'call')).operations.map(({ name }) => name)).toEqual(Object.keys(OPERATIONS));
  const { run } = await call('run.start', { prompt: 'Write both.' });
  expect(await call('run.amend', { run, omit: ['b.txt'] })).toMatchObject({
    status: 'awaiting_approval',
    files: [{ path: 'a.txt' }],
  });
  expect(await call('run.amend', { run, without: ['a.txt'] })).toMatchObject({ exit: 2 });
  expect(await call('council.start', { prompt: 'Well?' })).toMatchObject({ done: true, usage: { calls: 2 } });
});

// `gang8 mcp`, through the SDK's client.
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { useTool } from '../../src/app/agents/tools.ts';
import { CLI, gang8Json, withSeats } from '../support/cli.ts';
import { gang } from '../support/gang.ts';
import { machine } from '../support/machine.ts';
import { artifact, fail, held, says, skill } from '../support/script.ts';
import { mcp } from '../support/servers.ts';

const IDS = ['walrus', 'heron', 'gecko', 'marten'];
const hatsIn = ({ hats }, state) => hats.filter((hat) => hat.state === state).map(({ hat }) => hat);

test('a whole blind council, through a restart', async () => {
  const home = machine({ 'notes.txt': 'Orders come in bursts.\n' });
  const slow = held('Use a log.');
  const cast = await withSeats(
    home,
    {
      'walrus/*': [says('I am walrus. Use a queue.', { confidence: 0.9 }), 'Because of the bursts.'],
      'heron/*': 'Use a lock.',
      'gecko/*': slow,
      'marten/*': { fail: 'marten is down' },
    },
    { ids: IDS },
  );
  const first = await mcp(home);
  const { council } = await first.use('council_start', { prompt: 'Queue or lock?', files: ['notes.txt'] });
  const states = async () =>
    (await first.use('council_poll', { council, wait: 0.1 })).hats.map(({ state }) => state).sort();
  await expect.poll(states).toEqual(['answered', 'answered', 'failed', 'working']);
  const replied = async ({ use }, model) =>
    (await use('council_is_model_replied', { council, model })).replied;
  expect([await replied(first, 'walrus'), await replied(first, 'gecko')]).toEqual([true, false]);
  await expect.poll(() => cast.calls).toContain('gecko/panelist');
  process.kill(first.pid, 'SIGKILL');
  await expect.poll(async () => (await gang8Json(home, 'show', 'latest')).status).toBe('paused');

  slow.release();
  const second = await mcp(home);
  const { use } = second;
  const polled = await use('council_poll', { council });
  expect([polled.done, hatsIn(polled, 'answered').length]).toEqual([true, 3]);
  expect(cast.calls.filter((call) => /walrus|heron/.test(call))).toHaveLength(2);
  const answers = await Promise.all(
    hatsIn(polled, 'answered').map((hat) => use('council_answer', { council, hat })),
  );
  const [queue, lock, log] = ['queue', 'lock', 'log'].map((word) =>
    answers.find(({ answer }) => answer.endsWith(`${word}.`)),
  );
  expect(queue).toMatchObject({ answer: 'I am [a model]. Use a queue.', confidence: 0.9 });

  expect(await use('council_ask', { council, hat: queue.hat, prompt: 'Why?' })).toMatchObject({
    answer: 'Because of the bursts.',
    earlier: [{ question: 'Queue or lock?' }],
  });
  expect(cast.heard.at(-1).prompt).toMatch(/come in bursts.*Use a queue.*Why\?/s);
  expect(cast.heard.at(-1).prompt).not.toContain('Use a lock');
  const [failed] = hatsIn(polled, 'failed');
  await use('council_ask', { council, hat: failed, prompt: 'Are you there?' });
  expect(await use('council_score', { council, scores: [{ hat: failed, score: 1 }] })).toMatchObject({
    isError: true,
  });
  expect(await use('council_score', { council, scores: [{ hat: lock.hat, score: 11 }] })).toMatchObject({
    isError: true,
  });
  const scores = [
    { hat: queue.hat, score: 9 },
    { hat: lock.hat, score: 4, notes: 'Misses the bursts.' },
  ];
  expect(await use('council_score', { council, scores })).toMatchObject({ counted: true });
  for (const tool of ['poll', 'thread', 'diff'])
    expect(await use(tool, { run: 'latest' })).toMatchObject({ error: { code: 'forbidden' } });
  expect(await use('ask', { prompt: 'Who was who?', continues: 'latest' })).toMatchObject({
    error: { code: 'forbidden' },
  });
  expect([...first.seen, ...second.seen].join()).not.toMatch(new RegExp(IDS.join('|')));

  const blindScores = async () =>
    (await use('model_scores')).scores.flatMap(({ model, figures }) =>
      figures.council ? [[model, figures.council]] : [],
    );
  expect(await blindScores()).toEqual([]);
  const { hats } = await use('council_reveal', { council });
  expect(hats).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ hat: queue.hat, seat: 'walrus', calls: 2, score: 9 }),
      expect.objectContaining({
        hat: failed,
        seat: 'marten',
        error: expect.objectContaining({ message: expect.stringContaining('marten') }),
      }),
    ]),
  );
  const biased = [
    { hat: lock.hat, score: 10 },
    { hat: log.hat, score: 10 },
  ];
  expect(await use('council_score', { council, scores: biased })).toMatchObject({ counted: false });
  expect(await blindScores()).toEqual([
    ['heron', { value: 4, n: 1 }],
    ['walrus', { value: 9, n: 1 }],
  ]);
  expect(await use('council_close', { council })).toMatchObject({ closed: true });
  expect(await use('council_ask', { council, hat: queue.hat, prompt: 'More?' })).toMatchObject({
    error: { code: 'not_open' },
  });
  expect((await gang8Json(home, 'pending')).runs).toEqual([]);
});

test('a poll does not resume what the person has paused', async () => {
  const { app, cast } = gang({ script: { panelist: held('Never said.') } });
  const { council } = await app.call('council.start', { prompt: 'Who?' });
  await expect.poll(() => cast.calls.length).toBe(2);
  await app.call('run.pause', { run: 'latest' });
  const { done, hats } = await app.call('council.poll', { council, wait: 0 });
  expect([done, hats[0].error.message]).toEqual([true, 'It was stopped before it answered.']);
  expect(await app.call('run.show', { run: 'latest' })).toMatchObject({ status: 'paused' });
});

test('hats are shuffled afresh, and closing stops a hat that is still working', async () => {
  const { app } = gang({ script: { panelist: held('Never said.') }, seats: IDS });
  const wearers = new Set();
  // The chance that all of these give the first hat to one seat is about 4 in a million million.
  for (let count = 0; count < 20; count++) {
    const { council } = await app.call('council.start', { prompt: 'Who?' });
    const { done, hats } = await app.call('council.close', { council });
    expect([done, hats[0].error.code]).toEqual([true, 'cancelled']);
    wearers.add((await app.call('council.reveal', { council })).hats[0].seat);
  }
  expect(wearers.size).toBeGreaterThan(1);
});

test.each([
  [
    "I'm Claude, an AI made by Anthropic. Use a queue.",
    "I'm [a model], an AI made by [a model]. Use a queue.",
  ],
  ['As GPT-5.2, I would lock.\n\n— Gemini 3 Pro', 'As [a model], I would lock.\n\n— [a model]'],
  ['A lock. — *Claude Opus 4.5*', 'A lock. — *[a model]*'],
  ["I'm Claude Code, Anthropic's official CLI.", "I'm [a model], [a model]'s official CLI."],
  ['I am Gemini CLI, an agent from Google.', 'I am [a model], an agent from [a model].'],
  ["I'm Codex, based on GPT-5-Codex.", "I'm [a model], based on [a model]."],
  ["I'm Claude (Sonnet 4.5). A lock.", "I'm [a model] ([a model]). A lock."],
  ['I am Qwen from Alibaba Cloud.', 'I am [a model] from [a model].'],
  ['As Claude, I would fetch it from Google.', 'As [a model], I would fetch it from Google.'],
  ['Pick one — Gemini', undefined],
  ['**Qwen here.** A lock.', '**[a model] here.** A lock.'],
  ['Use the OpenAI client, as Google does. I am a fan of a local cache.', undefined],
])('before the reveal, %j names nobody and keeps its advice', async (said, shown = said) => {
  const { app } = gang({ script: { panelist: said }, seats: ['a', 'local'] });
  const { council } = await app.call('council.start', { prompt: 'Queue or lock?' });
  await app.call('council.poll', { council });
  for (const hat of ['red', 'blue'])
    expect(await app.call('council.answer', { council, hat })).toMatchObject({ answer: shown });
  await app.call('council.reveal', { council });
  expect(await app.call('council.answer', { council, hat: 'red' })).toMatchObject({ answer: said });
});

test('an agent asks and relays an answer, but the work waits for the person', async () => {
  const home = machine();
  await withSeats(home, {
    lead: [skill('ask_user', { question: 'Which name?' }), artifact('hello.txt', 'hello\n')],
  });
  const { use, client } = await mcp(home);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).join()).not.toMatch(/approv|deny|undo|amend|delet|cancel/);
  expect(JSON.stringify(tools.map(({ inputSchema }) => inputSchema))).not.toMatch(
    /anyOf|oneOf|\$ref|"limits"/,
  );

  const { run, pending } = await use('ask', { prompt: 'Add a greeting.' });
  expect(pending).toMatchObject({ kind: 'question', detail: 'Which name?' });
  expect(await use('answer', { run, text: 'hello.txt' })).toMatchObject({
    status: 'awaiting_approval',
    exit_code: 0,
    isError: false,
  });
  expect((await use('diff', { run })).diff).toContain('+hello');
  expect(await use('answer', { run, text: 'approve' })).toMatchObject({ error: { code: 'not_open' } });
  expect(await use('approve', { run })).toMatchObject({ isError: true });
  expect(await use('resume', { run })).toMatchObject({ status: 'awaiting_approval' });
  expect(await use('ask', { prompt: 'Read it.', files: [home.configFile] })).toMatchObject({
    error: { message: expect.stringContaining('outside the project') },
  });
  expect(await use('ask', { prompt: 'Go on.', limits: { usd: 99 } })).toMatchObject({
    error: { code: 'usage' },
  });
  expect(home.files()).toEqual({});

  await use('decide', { run, choice: 'Greet in English.' });
  expect((await use('decisions')).decisions).toMatchObject([{ choice: 'Greet in English.', origin: 'mcp' }]);
  expect(await gang8Json(home, 'approve', run)).toMatchObject({
    status: 'delivered',
    origin: 'mcp',
    agent: 'some-agent',
  });
  expect(await use('poll', { run })).toMatchObject({ status: 'delivered' });
});

test("a review and a goal work on the client's root, and a failed run is an error", async () => {
  const home = machine({ 'a.txt': 'new\n' });
  await withSeats(home, {
    reviewer: fail({ path: 'a.txt', line: 1, quote: 'new' }),
    architect: { fail: 'down' },
  });
  const rootsAt = (...folders) => folders.map((folder) => ({ uri: `${pathToFileURL(folder)}/` }));
  expect(
    await (await mcp(home, { cwd: home.home, roots: rootsAt(home.home) })).use('list_seats'),
  ).toMatchObject({
    error: { code: 'usage' },
  });

  const { use } = await mcp(home, { cwd: home.home, roots: rootsAt(home.project) });
  const reviewed = await use('review', { patch: '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n' });
  expect(reviewed.check.findings).toMatchObject([{ path: 'a.txt', grounded: true }]);
  expect(await use('goal', { prompt: 'Build it.' })).toMatchObject({
    status: 'failed',
    exit_code: 3,
    isError: true,
  });
  expect((await gang8Json(home, 'runs')).runs).toHaveLength(2);
  const among = await mcp(home, { roots: rootsAt(home.bin, `${home.project}-gone`, home.project) });
  expect(await among.use('poll', { run: reviewed.run })).toMatchObject({ run: reviewed.run });
  expect((await use('seat_health')).seats).toMatchObject([
    { id: 'a', state: expect.any(String) },
    { id: 'b' },
  ]);
});

test('a chat keeps its seat and its history, also when the client leaves in the middle of a reply', async () => {
  const home = machine();
  const slow = held('Paris.');
  const cast = await withSeats(home, { 'b/lead': ['Hello.', slow] });
  const first = await mcp(home);
  expect(await first.use('chat_start', { seat: 'c' })).toMatchObject({
    error: { hint: 'Choose from a and b.' },
  });
  const { chat } = await first.use('chat_start', { seat: 'b', prompt: 'We are in France.' });
  expect(await first.use('chat_poll', { chat })).toMatchObject({
    answer: 'Hello.',
    check: { outcome: 'unchecked' },
  });
  await first.use('chat_send', { chat, prompt: 'Its capital?' });
  expect(await first.use('chat_send', { chat, prompt: 'Hurry.' })).toMatchObject({
    error: { code: 'not_open' },
  });
  await expect.poll(() => cast.calls.length).toBe(2);
  await first.client.close();
  expect(await gang8Json(home, 'show', 'latest')).toMatchObject({
    error: { message: 'The run was stopped.' },
  });

  slow.release();
  const { use } = await mcp(home);
  expect(await use('chat_poll', { chat })).toMatchObject({ answer: 'Paris.', turns: 2 });
  expect(cast.heard.at(-1).prompt).toContain('We are in France.');
  expect((await use('chat_history', { chat })).history).toMatchObject([
    { answer: 'Hello.' },
    { prompt: 'Its capital?' },
  ]);
  await use('chat_close', { chat });
  expect((await use('chat_list')).chats).toMatchObject([
    { chat, seat: 'b', title: 'We are in France.', closed: true },
  ]);
  expect(await use('chat_send', { chat, prompt: 'More?' })).toMatchObject({ error: { code: 'not_open' } });
});

test('a field that a model leaves blank counts as left out', async () => {
  const { app } = gang({ script: { lead: 'Four.', panelist: 'Four.' } });
  const use = (name, input) => useTool(async () => app, { name, input, host: 'mcp' });
  expect(await use('ask', { prompt: 'Sum?', seats: null, files: [], continues: '', mode: '' })).toMatchObject(
    {
      answer: 'Four.',
    },
  );
  // It goes to git for the uncommitted changes, and there is none here.
  expect(await use('review', { patch: '', base: '' })).toMatchObject({
    error: { message: expect.stringMatching(/git/i) },
  });
  expect(await use('ask', { prompt: '' })).toMatchObject({ error: { message: 'The request is empty.' } });
  const { council } = await use('council_start', { prompt: 'Sum?' });
  await use('council_poll', { council });
  expect(
    await use('council_score', { council, scores: [{ hat: 'red', score: 7, notes: null }] }),
  ).toMatchObject({ counted: true });
});

test.each([
  ['with its environment', 'process.env'],
  ['without it', '{ ...process.env, GANG8_SEAT: undefined, GANG8_RUN: undefined }'],
])('a seat that starts a gang is refused, %s', async (_how, env) => {
  const nested = `require('child_process').spawnSync(process.execPath, [${JSON.stringify(CLI)}, 'ask', '--json', '--backend', 'mock', 'Hello?'], { env: ${env} })`;
  const command = [process.execPath, '-p', `JSON.parse(${nested}.stdout).error?.message`];
  const home = machine().configure({ seats: { a: { kind: 'command', command } } });
  expect((await gang8Json(home, 'ask', 'Hello?')).answer).toContain('a seat may neither start a gang');
});

test('a hat that waits at a card says so, and answers once the person has decided', async () => {
  const { app } = gang({
    script: { 'a/*': [skill('shell', { command: 'echo hi' }), 'Use a queue.'], 'b/*': 'Use a lock.' },
  });
  const { council } = await app.call('council.start', { prompt: 'Queue or lock?' });
  const { hats } = await app.call('council.poll', { council });
  expect(hats.flatMap(({ error }) => error?.message ?? [])).toEqual([
    expect.stringContaining('waits for the user'),
  ]);
  await app.call('run.deny', { run: 'latest' });
  expect(hatsIn(await app.call('council.poll', { council }), 'answered')).toHaveLength(2);
});

// What a person says to a run at work reaches whoever must act on it, and costs no call that it need not.
import { describe, expect, test } from 'vitest';
import { AGENT } from '../../src/app/host.ts';
import { gang } from '../support/gang.ts';
import { artifact, held, ownFile, PASS, plan, skill } from '../support/script.ts';

const CENTS = '<guidance>\nUse cents.\n</guidance>';
const price = (text) => `It is in ${text}.\n${artifact('price.txt', `${text}\n`)}`;
const obeying = ({ prompt }) => price(prompt.includes('Use cents.') ? 'cents' : 'dollars');

/** Steers once `call` is under way, lets it answer, and waits for the run. */
async function steered(made, call, line, { request = {}, ...words } = {}) {
  const { app, cast, act } = made;
  const { run } = await app.call('run.start', { prompt: 'Add a price.', ...request });
  await expect.poll(() => cast.calls).toContain(call);
  await app.call('run.steer', { run, text: 'Use cents.', ...words });
  line.release();
  return act('run.show', { run });
}

test('in mid-work, the author hears it at its next turn, once, and so does the reviewer', async () => {
  const look = held(skill('list_dir', { path: '.' }));
  const made = gang({ script: { lead: [look, skill('list_dir', { path: 'x' }), obeying] } });
  expect(await steered(made, 'a/lead', look)).toMatchObject({ answer: 'It is in cents.', warnings: [] });
  expect(made.cast.calls).toEqual(['a/lead', 'a/lead', 'a/lead', 'b/reviewer']);
  expect(made.cast.heard.map(({ prompt }) => prompt.split(CENTS).length - 1)).toEqual([0, 1, 1, 1]);
});

test.each(['focused', 'direct'])(
  'during the last turn of a %s run, the author gets one more',
  async (mode) => {
    const last = held(obeying);
    const made = gang({ script: { lead: last } });
    expect(await steered(made, 'a/lead', last, { request: { mode } })).toMatchObject({
      answer: 'It is in cents.',
    });
    expect(made.cast.calls).toEqual(['a/lead', 'a/lead', 'b/reviewer']);
    await made.approve();
    expect(made.machine.files()).toEqual({ 'price.txt': 'cents\n' });
  },
);

test('during the review, the work goes back, and is checked again before it is offered', async () => {
  const verdict = held(PASS);
  const made = gang({ script: { lead: obeying, reviewer: verdict } });
  await steered(made, 'b/reviewer', verdict);
  expect(made.cast.calls).toEqual(['a/lead', 'b/reviewer', 'a/lead', 'b/reviewer']);
  expect(made.cast.prompts('reviewer').at(-1)).toContain(CENTS);
  await made.approve();
  expect(made.machine.files()).toEqual({ 'price.txt': 'cents\n' });
});

test.each([
  ['It is in cents already.', 'a changed nothing for your latest words, and says: It is in cents already.'],
  [{ fail: 'logged_out' }, 'a failed before it acted on your latest words'],
])('an author that does not act on it is asked once, and the receipt says so', async (reply, caveat) => {
  const verdict = held(PASS);
  const made = gang({ script: { lead: [price('dollars'), reply], reviewer: verdict } });
  const { check, status } = await steered(made, 'b/reviewer', verdict);
  expect([status, check.caveats]).toEqual(['awaiting_approval', [expect.stringContaining(caveat)]]);
  expect(made.cast.calls.filter((call) => call === 'a/lead')).toHaveLength(2);
});

test('what is said again after something else is the last word', async () => {
  const turns = ['1', '2', '3'].map((path) => held(skill('list_dir', { path })));
  const { app, cast, act } = gang({ script: { lead: [...turns, 'Done.'] } });
  const { run } = await app.call('run.start', { prompt: 'Go.' });
  for (const [at, text] of ['Red.', 'Blue.', 'Red.'].entries()) {
    await expect.poll(() => cast.calls.length).toBe(at + 1);
    await app.call('run.steer', { run, text });
    turns[at].release();
  }
  await act('run.show', { run });
  expect(
    cast
      .prompts('lead')
      .at(-1)
      .match(/Red\.|Blue\./g),
  ).toEqual(['Red.', 'Blue.', 'Red.']);
});

test('a paused run keeps the words, spends nothing, and repeats no call when it goes on', async () => {
  const { ask, app, cast, resume } = gang({ script: { lead: obeying } });
  const { run } = await ask('Add a price.', { limits: { calls: 1 } });
  expect(await app.call('run.steer', { run, text: 'Use cents.' })).toMatchObject({ status: 'paused' });
  expect(cast.calls).toEqual(['a/lead']);
  expect(await resume({ limits: { calls: 9 } })).toMatchObject({ answer: 'It is in cents.' });
  expect(cast.calls.slice(0, 1)).toEqual(['a/lead']);
  expect(cast.prompts('lead').filter((prompt) => !prompt.includes(CENTS))).toHaveLength(1);
});

test('a run that is not working refuses the words, and says where they go', async () => {
  const { ask, app, events } = gang({ script: { lead: [price('dollars'), 'Five.'] } });
  for (const next of ['Answer it', 'Follow it up']) {
    const { run } = await ask();
    await expect(app.call('run.steer', { run, text: 'Use cents.' })).rejects.toMatchObject({
      problem: { code: 'not_open', hint: expect.stringContaining(next) },
    });
    expect((await events(run)).filter(({ type }) => type === 'run.steered')).toEqual([]);
  }
  await expect(app.call('run.steer', { run: 'latest', text: ' ' })).rejects.toThrow('nothing was said');
  const agent = app.as({ name: 'agent', authority: AGENT });
  await expect(agent.call('run.say', { run: 'latest', text: 'More.' })).rejects.toThrow('may not use');
});

describe('in a goal', () => {
  const request = { mode: 'goal' };
  const two = plan({ api: { owner: 'b' }, docs: { owner: 'c' } });
  const author = (heard) =>
    heard.prompt.includes('Use cents.') ? artifact(`${heard.package}.txt`, 'cents\n') : ownFile(heard);
  const seats = ['a', 'b', 'c'];

  test('words for one package reach no other owner', async () => {
    const api = held(author);
    const made = gang({ seats, script: { architect: two, author, 'author:api': api } });
    await steered(made, 'b/author:api', api, { request, package: 'api' });
    await made.approve();
    expect(made.machine.files()).toEqual({ 'api.txt': 'cents\n', 'docs.txt': 'docs\n' });
    await expect(made.app.call('run.steer', { run: 'latest', text: 'x', package: 'db' })).rejects.toThrow(
      'no package named "db"',
    );
  });

  test('before the building, the architect plans again', async () => {
    const first = held(two);
    const made = gang({
      seats,
      script: { architect: [first, plan({ cents: { owner: 'b' } })], author: ownFile },
    });
    const { packages } = await steered(made, 'a/architect', first, { request });
    expect(packages.map(({ id }) => id)).toEqual(['cents']);
    expect(made.cast.prompts('architect')).toEqual([
      expect.not.stringContaining(CENTS),
      expect.stringContaining(CENTS),
    ]);
  });

  test('after it, the architect says which owners are asked', async () => {
    const api = held(author);
    const made = gang({
      seats,
      script: { architect: [two, 'Only that. {"packages": ["docs"]}'], author, 'author:api': api },
    });
    const { app, cast } = made;
    const { run } = await app.call('run.start', { prompt: 'Add a price.', ...request });
    await expect.poll(() => cast.calls).toEqual(expect.arrayContaining(['b/author:api', 'c/author:docs']));
    await app.call('run.steer', { run, text: 'Use cents.' });
    api.release();
    await app.call('run.wait', { run });
    expect(cast.prompts('architect').at(-1)).toContain(CENTS);
    await made.approve();
    expect(made.machine.files()).toEqual({ 'api.txt': 'api\n', 'docs.txt': 'cents\n' });
  });
});

test('a reply revises a waiting offer, resumes a paused run, and follows up on one that has ended', async () => {
  const { ask, act, approve, machine, app } = gang({
    files: { 'rates.txt': 'one\ntwo\n' },
    script: { lead: obeying },
    config: { limits: { calls: 1 } },
  });
  const { run } = await ask('Add a price.');
  await app.call('config.set', { key: 'limits.calls', value: 50 });
  const say = (text, attach) => act('run.say', { run, text, attach });
  expect(await say('Go on.')).toMatchObject({ run, status: 'awaiting_approval' });
  const selection = [{ kind: 'path', path: 'rates.txt', lines: [2, 2] }];
  expect(await say('Use cents.', selection)).toMatchObject({ run, answer: 'It is in cents.' });
  expect(
    (await app.call('run.activity', { run })).steps.findLast(({ kind }) => kind === 'you').detail,
  ).toContain('\ntwo\n');
  await approve();
  expect(machine.files()['price.txt']).toBe('cents\n');
  expect(await say('Why?')).toMatchObject({ continues: run });
  expect((await app.call('run.list', {})).runs).toHaveLength(2);
});

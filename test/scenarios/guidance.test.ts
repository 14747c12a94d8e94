// Whatever the person says after their request reaches every later author and reviewer.
import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { artifact, fail, ownFile, PASS, plan, prefers, says, skill } from '../support/script.ts';

const PATCH = '--- a/limit.txt\n+++ b/limit.txt\n@@ -1 +1 @@\n-10\n+25\n';
const limit = (value: number) => artifact('limit.txt', `${value}\n`);
const guidanceIn = (prompt: string) =>
  [...prompt.matchAll(/^<guidance>\n([\s\S]*?)\n<\/guidance>/gm)].map(([, text]) => text);
const told = (cast, from: number) =>
  cast.heard.slice(from).map(({ role, prompt }) => [role, ...guidanceIn(prompt)]);

test('comments on an offer reach its reviewer and its repairs, and the latest comes last', async () => {
  const { ask, act, cast } = gang({
    script: { lead: [10, 25, 26, 30, 25].map(limit), reviewer: [PASS, fail(), PASS] },
  });
  await ask('Set the limit to 10.');
  for (const text of ['25', '30', '25']) await act('run.answer', { run: 'latest', text });
  expect(told(cast, 2)).toEqual([
    ['lead', '25'],
    ['reviewer', '25'],
    ['lead', '25'],
    ['reviewer', '25'],
    ['lead', '25', '30'],
    ['reviewer', '25', '30'],
    ['lead', '30', '25'],
    ['reviewer', '30', '25'],
  ]);
});

test('a comment outlasts a revision that fails', async () => {
  const { ask, act, cast } = gang({ script: { lead: [limit(10), { fail: 'crashed' }, limit(25)] } });
  await ask();
  for (const text of ['25', 'Again.']) await act('run.answer', { run: 'latest', text });
  expect(told(cast, -2)).toEqual(['lead', 'reviewer'].map((role) => [role, '25', 'Again.']));
});

test("the answer to a seat's question reaches the seat that takes over, and the reviewer", async () => {
  const { ask, act, cast } = gang({
    seats: ['a', 'b', 'c'],
    script: { 'a/lead': [skill('ask_user', { question: 'How high?' }), { fail: 'auth' }], lead: limit(25) },
  });
  await ask();
  await act('run.answer', { run: 'latest', text: '25' });
  const answer = 'I was asked: How high?\n\nMy answer: 25';
  expect(told(cast, 1)).toEqual([
    ['lead', '25'],
    ['lead', answer],
    ['reviewer', answer],
  ]);
});

test('the answers in a consultation reach the reviewer', async () => {
  const { ask, act, cast } = gang({
    script: { lead: 'Ten.', consultant: says('Unsure.', { done: false, questions: ['How high?'] }) },
  });
  await ask(undefined, { mode: 'consult' });
  await act('run.answer', { run: 'latest', text: '25' });
  expect(told(cast, -1)).toEqual([['reviewer', expect.stringMatching(/How high\?[\s\S]*25/)]]);
});

test('guidance for refused work outlasts a try that changes nothing', async () => {
  const { ask, resume, cast } = gang({
    seats: ['a', 'b', 'c'],
    config: { limits: { repairs: 0 } },
    script: { lead: [10, 10, 25].map(limit), reviewer: [fail(), fail(), PASS] },
  });
  await ask();
  await resume({ guidance: { text: 'Use 25.' } });
  expect(await resume()).toMatchObject({ status: 'awaiting_approval' });
  expect(told(cast, -2)).toEqual([
    ['lead', 'Use 25.'],
    ['reviewer', 'Use 25.'],
  ]);
});

test.each(['focused', 'council', 'best-of-n', 'goal', 'review'])(
  'in %s, guidance given when no seat could answer reaches all who follow',
  async (mode) => {
    const down = { 'a/*': { fail: 'crashed' }, 'b/*': { fail: 'crashed' }, 'c/*': { fail: 'crashed' } };
    const { ask, resume, cast } = gang({ seats: ['a', 'b', 'c'], script: down });
    await ask(undefined, { mode, ...(mode === 'review' && { changes: { patch: PATCH } }) });
    const failed = cast.heard.length;
    const architect = plan({ x: { owner: 'a' } });
    const author = (heard) =>
      heard.package ? ownFile(heard) : artifact('limit.txt', `25 by ${heard.seat}\n`);
    cast.script = { lead: '25.', panelist: '25.', synthesizer: '25.', architect, author, judge: prefers([]) };
    await resume({ guidance: { text: 'Use 25.' } });
    const later = told(cast, failed);
    expect(later.at(-1)[0]).toBe('reviewer');
    expect(later).toEqual(later.map(([role]) => [role, 'Use 25.']));
  },
);

test('a comment on a plan, and an edit of it, reach the owners and the release review', async () => {
  const planned = plan({ x: { owner: 'a', task: 'Ten.' }, docs: { owner: 'b' } });
  const { goal, act, cast } = gang({ script: { architect: planned, author: ownFile } });
  await goal(undefined, { options: { plan: true } });
  await act('run.answer', { run: 'latest', text: 'No tests.' });
  await act('run.answer', { run: 'latest', text: plan({ x: { owner: 'a', task: 'Twenty-five.' } }) });
  const edit =
    'I edited the plan myself.\n- The task of package "x" is now: Twenty-five.\n- I dropped the package "docs".';
  expect(told(cast, 2)).toEqual(['author', 'reviewer', 'reviewer'].map((role) => [role, 'No tests.', edit]));
});

test('a later repair is told what the person edited by hand', async () => {
  const { ask, act, cast } = gang({ script: { lead: [limit(10), artifact('b.txt', 'b\n')] } });
  await ask();
  await act('run.amend', { run: 'latest', edit: [{ path: 'limit.txt', text: '25\n' }] });
  await act('run.answer', { run: 'latest', text: 'Add b.' });
  const guidance = ['I edited limit.txt myself. Keep that as I left it.', 'Add b.'];
  expect(told(cast, 2)).toEqual(['lead', 'reviewer'].map((role) => [role, ...guidance]));
});

// Whatever the person says after their request reaches every later author and reviewer.
import { describe, expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { artifact, fail, held, ownFile, PASS, plan, prefers, says, skill } from '../support/script.ts';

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
    ['lead', '25', '30', '25'],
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
  expect(told(cast, 2)).toEqual(['author', 'reviewer'].map((role) => [role, 'No tests.', edit]));
});

test('a later repair is told what the person edited by hand', async () => {
  const { ask, act, cast } = gang({ script: { lead: [limit(10), artifact('b.txt', 'b\n')] } });
  await ask();
  await act('run.amend', { run: 'latest', edit: [{ path: 'limit.txt', text: '25\n' }] });
  await act('run.answer', { run: 'latest', text: 'Add b.' });
  const guidance = ['I edited limit.txt myself. Keep that as I left it.', 'Add b.'];
  expect(told(cast, 2)).toEqual(['lead', 'reviewer'].map((role) => [role, ...guidance]));
});

test('an author that changes nothing is heard, and remembers what it said', async () => {
  const { ask, act, cast } = gang({ script: { lead: [limit(10), 'Two ways: 25 or 30. Which?', limit(25)] } });
  await ask();
  expect(await act('run.answer', { run: 'latest', text: 'Raise it.' })).toMatchObject({
    exit: 1,
    pending: { detail: 'a changed nothing, and says:\n\n> Two ways: 25 or 30. Which?' },
  });
  await act('run.answer', { run: 'latest', text: 'The first.' });
  expect(cast.prompts('lead').at(-1)).toMatch(/Raise it\.[\s\S]*25 or 30[\s\S]*The first\./);
});

test('a goal that is revised in part says so, and each revision has one review of the whole', async () => {
  const packages = { x: { owner: 'a' }, y: { owner: 'b' }, z: { owner: 'c' } };
  const author = ({ package: id, prompt }) =>
    prompt.includes('Unicode') && id === 'x'
      ? 'That needs a dependency.'
      : artifact(`${id}.txt`, `${prompt.length}\n`);
  const { goal, act, cast } = gang({ seats: ['a', 'b', 'c'], script: { architect: plan(packages), author } });
  await goal();
  const first = cast.calls.length;
  await act('run.answer', { run: 'latest', text: 'Shorten x.txt and y.txt.' });
  const { pending } = await act('run.answer', {
    run: 'latest',
    text: 'Unicode in x.txt, and say so in z.txt.',
  });
  expect(pending.detail).toBe(
    'It was revised in part, and checked again.\n\na, the owner of x, changed nothing, and says:\n\n> That needs a dependency.',
  );
  expect(cast.calls.slice(first).filter((call) => call.includes('reviewer'))).toEqual([
    'c/reviewer',
    expect.stringMatching(/^[ab].reviewer$/),
  ]);
});

test('a comment goes to the owner of the very file that it names', async () => {
  const packages = {
    lib: { owner: 'a', outputs: ['k.txt'] },
    tests: { owner: 'b', outputs: ['test/k.txt'] },
  };
  const script = {
    architect: plan(packages),
    'author:lib': artifact('k.txt', '1\n'),
    'author:tests': ['1\n', '2\n'].map((text) => artifact('test/k.txt', text)),
  };
  const { goal, act, cast } = gang({ seats: ['a', 'b', 'c'], script });
  await goal();
  await act('run.answer', { run: 'latest', text: 'test/k.txt needs another case.' });
  expect(cast.calls.filter((call) => call.includes('author')).slice(2)).toEqual(['b/author:tests']);
});

test('a follow-up is told the later words of its thread, and the change that is not in the project', async () => {
  const lead = [skill('ask_user', { question: 'How high?' }), limit(25), limit(30), 'Yes.'];
  const { ask, act, cast } = gang({ script: { lead } });
  const { run } = await ask();
  for (const text of ['Twenty-five.', 'No, thirty.']) await act('run.answer', { run, text });
  await ask('Is that enough?', { continues: run });
  expect(cast.prompts('lead').at(-1)).toMatch(
    /How high\?[\s\S]*Twenty-five\.[\s\S]*No, thirty\.[\s\S]*^\+30$/m,
  );
});

test('the person sees why an author let a finding stand', async () => {
  const { ask } = gang({ script: { lead: [limit(10), 'The request asks for ten.'], reviewer: fail() } });
  const { check } = await ask();
  expect([check.outcome, check.caveats.at(-1)]).toEqual([
    'disputed',
    'a changed nothing, and says: The request asks for ten.',
  ]);
});

describe('guidance for a run that was only paused', () => {
  const pauseAt = async ({ app, cast }, calls: number, input = {}) => {
    const { run } = await app.call('run.start', { prompt: 'Set the limit.', ...input });
    await expect.poll(() => cast.calls.length).toBe(calls);
    await app.call('run.pause', { run });
  };

  test('reaches the interrupted author and its reviewer, and no finished call is made again', async () => {
    const lead = [skill('list_dir', { path: '.' }), held(''), limit(25), limit(30)];
    const made = gang({ script: { lead } });
    await pauseAt(made, 2);
    expect(await made.resume({ guidance: { text: '25' } })).toMatchObject({ warnings: [] });
    await made.act('run.answer', { run: 'latest', text: '30' });
    expect(told(made.cast, 2).map((said) => [said[0], said.at(-1)])).toEqual([
      ['lead', '25'],
      ['reviewer', '25'],
      ['lead', '30'],
      ['reviewer', '30'],
    ]);
  });

  test('reaches the reviewer and the repair when a limit fell after the author', async () => {
    const { ask, resume, cast } = gang({
      script: { lead: [limit(10), limit(25)], reviewer: [fail(), PASS] },
    });
    await ask('Set the limit.', { limits: { calls: 1 } });
    await resume({ guidance: { text: '25' }, limits: { calls: 9 } });
    expect(told(cast, 1)).toEqual(['reviewer', 'lead', 'reviewer'].map((role) => [role, '25']));
  });

  test('for one package reaches no other owner', async () => {
    const architect = plan({ x: { owner: 'a' }, y: { owner: 'b' } });
    const made = gang({ script: { architect, author: [held(''), held(''), ownFile] } });
    await pauseAt(made, 3, { mode: 'goal' });
    await made.resume({ guidance: { text: 'Be brief.', package: 'y' } });
    const heard = made.cast.heard.filter(
      ({ role, prompt }) => role === 'author' && prompt.includes('Be brief.'),
    );
    expect(heard.map((call) => call.package)).toEqual(['y']);
  });

  test('is refused where no seat could hear it', async () => {
    const { ask, resume, approve } = gang({ script: { lead: limit(10) } });
    await ask();
    await expect(resume({ guidance: { text: '25' } })).rejects.toMatchObject({
      problem: { hint: expect.stringContaining('gang8 answer') },
    });
    await approve();
    await expect(resume({ guidance: { text: '25' } })).rejects.toThrow('was not taken');
  });
});

test('an author that crashes on a comment is said to have failed, and the comment is not blamed', async () => {
  const { ask, act } = gang({ script: { lead: [limit(10), { fail: 'crashed' }] } });
  await ask();
  const { error } = await act('run.answer', { run: 'latest', text: '25' });
  expect(error.message).toMatch(/its author failed[\s\S]*a: scripted crashed/);
  expect(error.hint).not.toContain('other words');
});

test.each([
  ['Why ten?', null],
  ['Could you make it twenty?', { code: 'failed' }],
])('where the author only replies to "%s", the error is %j', async (text, error) => {
  const { ask, act } = gang({ script: { lead: [artifact('n.txt', '10\n'), 'The request says so.'] } });
  const { run } = await ask();
  expect(await act('run.say', { run, text })).toMatchObject({
    status: 'awaiting_approval',
    pending: { detail: expect.stringContaining('The request says so.') },
    error,
  });
});

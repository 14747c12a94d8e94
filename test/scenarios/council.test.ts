import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { scenarios } from '../support/scenario.ts';
import { artifact, fail, held, PASS, prefers, SEVEN, says } from '../support/script.ts';

const mode = 'council';
const seats = ['a', 'b', 'c'];
const TAKES = {
  a: 'Use a queue.\n\nIt is simple.',
  b: 'Use a queue too.\n\nIt scales.',
  c: 'No: a queue loses order.\n\n  See `log.js`, *twice*.',
};
const panelist = ({ seat }) => TAKES[seat] ?? 'Either.';
const synthesizer = says('A queue.', { dissent: ['C'] });

scenarios({
  'a council of three takes five calls, says who took part, and keeps dissent word for word': {
    mode,
    seats,
    script: { panelist, synthesizer },
    report: {
      status: 'answered',
      exit: 0,
      route: { calls: '5' },
      authors: ['a'],
      check: { outcome: 'passed', reviewers: ['b'] },
      answer: [
        '**Council of a, b and c, chaired by a.**',
        'A queue.',
        '---',
        `**Dissent from c, word for word**\n\n${TAKES.c}`,
        '**The take of a opens**\n\nUse a queue.',
        '**The take of b opens**\n\nUse a queue too.',
      ].join('\n\n'),
    },
    calls: 5,
    told: { panelist: ['!Use a queue'], synthesizer: Object.values(TAKES) },
  },
  'when the chair does not say who dissents, every take is kept whole': {
    mode,
    seats,
    script: { panelist, synthesizer: 'A queue.' },
    report: {
      answer: expect.toSatisfy((answer) => Object.values(TAKES).every((take) => answer.includes(take))),
    },
  },
  'a repair of the synthesis cannot lose the dissent': {
    mode,
    seats,
    script: { panelist, synthesizer: [synthesizer, 'A bounded queue.'], reviewer: [fail(), PASS] },
    report: {
      answer: expect.stringMatching(/A bounded queue\..*loses order/s),
      check: { outcome: 'passed' },
    },
  },
  'a member that drops out is reported, and not replaced': {
    mode,
    seats: SEVEN,
    options: { size: 3 },
    script: { panelist, 'b/panelist': { fail: 'timeout' }, synthesizer: 'A queue.' },
    report: {
      exit: 5,
      degraded: [{ seat: 'b' }],
      answer: expect.stringMatching(/^\*\*Council of a and c, chaired by a.\*\* b dropped out/),
    },
    calls: 5,
  },
  "one take is never passed off as a council's": {
    mode,
    seats,
    script: { 'a/panelist': TAKES.a, panelist: { fail: 'timeout' } },
    report: { exit: 5, answer: expect.stringMatching(/^\*\*Only a answered/) },
    told: { synthesizer: ['!<request>'] },
  },
  'a chair that fails gives way to the next': {
    mode,
    seats,
    script: { panelist, 'a/synthesizer': { fail: 'quota' }, synthesizer },
    report: {
      exit: 5,
      authors: ['b'],
      check: { reviewers: ['c'] },
      answer: expect.stringContaining('chaired by b'),
    },
  },
  'peer review is blind, and reaches the chair': {
    mode,
    seats,
    options: { peerReview: true },
    script: { panelist, judge: prefers(['loses order']), synthesizer },
    report: {
      route: { calls: 'at most 8' },
      contest: { standing: [2, expect.anything(), expect.anything()] },
    },
    calls: 8,
    told: { synthesizer: ['Best first: C'] },
  },
  'only the chair writes files': {
    mode,
    script: { panelist, synthesizer: `Done.\n${artifact('queue.txt', 'q\n')}{"dissent": []}` },
    report: { pending: { kind: 'promote' } },
    delivered: { 'queue.txt': 'q\n' },
  },
  'a council of one is a single unchecked view': {
    mode,
    seats: ['a'],
    script: { panelist },
    report: { exit: 5, check: { outcome: 'unchecked' } },
    calls: 1,
  },
  'a council of seven takes nine calls': {
    mode,
    seats: SEVEN,
    script: { panelist, synthesizer },
    report: { exit: 0, route: { calls: '9' } },
    calls: 9,
  },
  'a council in which nobody answers fails': {
    mode,
    script: { panelist: { fail: 'auth' } },
    report: { status: 'failed', exit: 3 },
  },
  'a panel wider than the limit on fan-out pauses before any call': {
    mode,
    seats,
    options: { size: 3 },
    config: { limits: { fanout: 2 } },
    script: {},
    report: { status: 'paused', exit: 4, error: { message: expect.stringContaining('limits.fanout') } },
    calls: 0,
  },
});

test('takes are given in parallel', async () => {
  const slow = held(panelist);
  const { ask, cast } = gang({ seats, script: { panelist: slow, synthesizer } });
  const ended = ask('Which?', { mode });
  await expect.poll(() => cast.calls).toHaveLength(3);
  slow.release();
  expect(await ended).toMatchObject({ status: 'answered' });
});

test('after each block of rounds the person chooses: go on, more rounds, or compose', async () => {
  const { ask, act, approve, cast } = gang({
    script: {
      panelist: ({ seat }) => says(`${TAKES[seat]} Point${cast.calls.length}.`, { done: false }),
      synthesizer: 'A queue.',
    },
  });
  const answer = (text) => act('run.answer', { run: 'latest', text });
  const waiting = (calls) => ({
    status: 'awaiting_input',
    exit: 0,
    pending: { kind: 'consent' },
    usage: { calls },
  });

  expect(await ask('Which?', { mode, options: { rounds: 2 } })).toMatchObject(waiting(4));
  expect(cast.prompts('panelist').at(-1)).toContain(TAKES.a);
  expect(await approve()).toMatchObject(waiting(8));
  expect(await answer('hmm')).toMatchObject({ ...waiting(8), exit: 2 });
  expect(await answer('1 more')).toMatchObject(waiting(10));
  expect(await answer('compose')).toMatchObject({
    status: 'answered',
    usage: { calls: 12 },
    answer: expect.not.stringContaining('"done"'),
  });
});

test('rounds end early when everyone agrees', async () => {
  const { ask } = gang({ script: { panelist: says('Same.', { done: true }), synthesizer: 'Same.' } });
  expect(await ask('Which?', { mode, options: { rounds: 5 } })).toMatchObject({
    status: 'answered',
    usage: { calls: 6 },
  });
});

test('the dissent is still there after the change has been sent back', async () => {
  const { ask, act } = gang({
    seats,
    script: {
      panelist,
      synthesizer: [`${artifact('q.txt', '1\n')}${synthesizer}`, artifact('q.txt', '2\n')],
    },
  });
  await ask('Which?', { mode });
  expect(await act('run.answer', { run: 'latest', text: 'Two.' })).toMatchObject({
    pending: { kind: 'promote' },
    answer: expect.stringContaining(TAKES.c),
  });
});

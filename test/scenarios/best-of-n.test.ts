import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { scenarios } from '../support/scenario.ts';
import { artifact, prefers, SEVEN } from '../support/script.ts';

const mode = 'best-of-n';
const seats = ['a', 'b', 'c'];
const json = (value) => artifact('x.json', `${value}\n`);
/** Seat a writes 101, b writes 102, and so on. */
const author = ({ seat }) => `My splendid work.\n${json(101 + SEVEN.indexOf(seat))}`;
const mendWinner = { mend: ['It is off by one.'] };
const repairing = (reply) => (heard) => (heard.prompt.includes('<faults>') ? reply : author(heard));

scenarios({
  'best of three takes seven calls, and delivers the winner': {
    mode,
    seats,
    script: { author, judge: prefers(['+103', '+101']) },
    report: { exit: 0, authors: ['c'], route: { calls: 'at most 7' }, check: { outcome: 'passed' } },
    calls: 7,
    told: { judge: ['!splendid'] },
    delivered: { 'x.json': '103\n' },
  },
  'judges see only what passed the gates': {
    mode,
    seats,
    script: { author, 'a/author': json('{broken'), judge: prefers(['+103']) },
    report: { authors: ['c'], answer: expect.stringContaining('Work by a failed a gate') },
    calls: expect.toSatisfy((calls) => calls.filter((call) => call.endsWith('judge')).join() === 'a/judge'),
    told: { judge: ['!broken'] },
  },
  'when no candidate passes its gates, the nearest is repaired': {
    mode,
    script: { author: ({ prompt }) => json(prompt.includes('<faults>') ? 7 : '{broken') },
    report: { exit: 0 },
    calls: 4,
    delivered: { 'x.json': '7\n' },
  },
  'a refusal does not win because the work of the others fails a gate': {
    mode,
    seats,
    script: {
      author: ({ prompt }) => json(prompt.includes('<faults>') ? 7 : '{broken'),
      'b/author': 'I cannot.',
    },
    report: { exit: 0, answer: expect.stringContaining('No change passed its gates') },
    delivered: { 'x.json': '7\n' },
  },
  'answers stand when one stray candidate writes a broken file': {
    mode,
    seats,
    script: { author: 'It is seven.', 'b/author': json('{broken') },
    report: { status: 'answered', answer: expect.stringContaining('It is seven.') },
  },
  'a ballot that is not a ranking of every candidate is not counted': {
    mode,
    seats,
    script: { author, judge: prefers(['+101']), 'a/judge': '{"ranking": ["A", "A"]}' },
    report: {
      exit: 5,
      authors: ['a'],
      contest: { ballots: [{}, {}] },
      degraded: [{ seat: 'a', role: 'judge' }],
    },
  },
  'a finishing pass mends what the judges name': {
    mode,
    seats,
    script: { author: repairing(json(200)), judge: prefers(['+103'], mendWinner) },
    report: { authors: ['c'] },
    calls: 8,
    told: { author: ['off by one'] },
    delivered: { 'x.json': '200\n' },
  },
  'a finishing pass that is worse is dropped': {
    mode,
    seats,
    script: { author: repairing(json('{broken')), judge: prefers(['+103'], mendWinner) },
    report: { exit: 0 },
    calls: 8,
    delivered: { 'x.json': '103\n' },
  },
  'one seat can write several candidates for the others to judge': {
    mode,
    seats,
    options: { authors: ['a'], size: 3 },
    script: { author: [json(1), json(2), json(3)], judge: prefers(['+2']) },
    report: { authors: ['a'] },
    calls: 6,
    delivered: { 'x.json': '2\n' },
  },
  'identical candidates are not judged': {
    mode,
    seats,
    script: { author: json(1) },
    report: { exit: 0 },
    calls: 4,
  },
  'two seats cannot judge each other, and the result says so': {
    mode,
    script: { author },
    report: { check: { outcome: 'passed' }, answer: expect.stringContaining('taken unranked') },
    calls: 3,
  },
  'one seat alone is unranked and unchecked': {
    mode,
    seats: ['a'],
    script: { author: [json(1), json(2)] },
    report: { exit: 5, check: { outcome: 'unchecked' } },
    calls: 2,
  },
  'a candidate that drops out is reported, and the rest go on': {
    mode,
    seats: SEVEN,
    script: { author, 'c/author': { fail: 'quota' }, judge: prefers(['+107']) },
    report: { exit: 5, degraded: [{ seat: 'c' }], authors: ['g'] },
    calls: 11,
  },
});

test('judges come from three families, see no names and not their own work, each in an order of its own', async () => {
  const ids = SEVEN.map((id) => `seat-${id}`);
  const { ask, cast } = gang({
    seats: Object.fromEntries(ids.map((id, place) => [id, { family: `family-${place >> 1}` }])),
    script: { author: ({ seat }) => json(101 + ids.indexOf(seat)), judge: prefers([]) },
  });
  await ask('Write it.', { mode });
  const judges = cast.heard.filter(({ role }) => role === 'judge');
  const orders = judges.map(({ prompt }) => prompt.match(/(?<=^\+)10\d$/gm));
  expect(judges.map(({ seat }) => seat).sort()).toEqual(['seat-a', 'seat-c', 'seat-e']);
  expect(cast.prompts('judge').join()).not.toMatch(/seat-|family-/);
  expect(new Set(orders.map(([first]) => first)).size).toBe(3);
  for (const [place, { seat }] of judges.entries()) {
    expect(orders[place]).toHaveLength(6);
    expect(orders[place]).not.toContain(String(101 + ids.indexOf(seat)));
  }
});

import { expect, test } from 'vitest';
import type { Lineup } from '../../src/protocol/eval/records.ts';
import { reportOf } from '../../src/protocol/eval/standings.ts';
import { interval, pairedTest } from '../../src/protocol/eval/statistics.ts';

test.each([
  [0, 10, 0, 0.2775],
  [5, 10, 0.2366, 0.7634],
  [81, 263, 0.2553, 0.3662],
  [20, 20, 0.8389, 1],
])('%i of %i has the interval %f to %f', (solved, tried, low, high) => {
  expect(interval(solved, tried)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test.each([
  [0, 0, 1],
  [5, 0, 2 / 32],
  [0, 6, 2 / 64],
  [2, 8, (2 * 56) / 1024],
  [3, 3, 1],
  [700, 700, 1],
])('a split of %i to %i has p = %f', (first, second, p) => {
  expect(pairedTest(first, second)).toBeCloseTo(p, 9);
});

/** Each line-up's results, with 1 for solved and ! for an outage. */
function report(results: Record<string, string>) {
  const lineups = Object.keys(results).map((id): Lineup => {
    const [lead, checker] = id.split('+');
    return { id, lineup: id, models: [], lead, checker, alone: checker && lead };
  });
  const cases = [...Object.values(results)[0]].map((_, at) => ({
    id: `c${at}`,
    name: `c${at}`,
    request: '',
    expected: {},
  }));
  const trials = lineups.flatMap((lineup) =>
    [...results[lineup.id]].map((mark, at) => ({
      ...{ case: `c${at}`, lineup, calls: 2, usd: 0.5, ms: 1 },
      outcome: { 1: 'solved', 0: 'unsolved', '!': 'outage' }[mark],
    })),
  );
  return reportOf({ cases, lineups, left_out: [], warnings: [] }, trials, () => true);
}

test('a winner is named only where chance is unlikely, on the cases that both tried', () => {
  expect(report({ a: '1111110', b: '0000000' })).toMatchObject({
    lineups: [{ usd: 3.5, usd_per_solved: 3.5 / 6 }, { usd_per_solved: null }],
    pairs: [{ winner: 'a' }],
    recommendation: { lead: 'a', reason: expect.stringContaining('more than chance') },
  });
  expect(report({ a: '1111110', b: '!000000' }).pairs).toMatchObject([{ shared: 6, winner: null }]);
});

test('a checker that does harm is not recommended, and nobody is where nothing was solved', () => {
  expect(report({ a: '111111', 'a+b': '000000' }).recommendation).toMatchObject({
    lead: 'a',
    checker: null,
    harmful: 'b',
  });
  expect(report({ a: '00', b: '00' }).recommendation).toBeNull();
});

// From the first author's start to the last author's end, against the longest chain of authors.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { ownFile, PASS, plan } from '../support/script.ts';
import { times } from './projects.ts';
import { ratioRow } from './table.ts';

const seats = ['a', 'b', 'c'];
const REVIEW_MS = 1000;

/** For each package: how long its author takes, and what it waits for. */
const GRAPHS = {
  'skewed graph': {
    slow: [3000],
    first: [1000],
    second: [1000, 'first'],
    third: [1000, 'second'],
    last: [1000, 'slow', 'third'],
  },
  'six independent packages on three seats': Object.fromEntries(times(6, (n) => [`p${n}`, [2000]])),
};

// The test runner compiles what is loaded on first use, which is no part of the product's time.
test('warm-up', async () => {
  const script = { architect: plan({ one: { owner: 'a' } }), author: ownFile };
  expect(await gang({ seats, script }).goal()).toMatchObject({ exit: 0 });
});

test.for(Object.entries(GRAPHS))('%s', async ([name, graph]) => {
  const chainTo = (id: string) => graph[id][0] + Math.max(0, ...graph[id].slice(1).map(chainTo));
  const packages = Object.entries(graph).map(([id, [, ...after]], n) => [id, { owner: seats[n % 3], after }]);
  const moments = [];
  const author = async (heard) => {
    moments.push(performance.now());
    await sleep(graph[heard.package][0]);
    moments.push(performance.now());
    return ownFile(heard);
  };
  const script = {
    architect: plan(Object.fromEntries(packages)),
    author,
    reviewer: () => sleep(REVIEW_MS, PASS),
  };
  expect(await gang({ seats, script }).goal()).toMatchObject({ exit: 0 });

  const path = Math.max(...Object.keys(graph).map(chainTo));
  ratioRow(`Authors' span: ${name}`, moments.at(-1) - moments[0], ['critical path', path], 1.03);
});

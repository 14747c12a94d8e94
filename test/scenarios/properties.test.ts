import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { artifact, fail, PASS, plan, SEVEN } from '../support/script.ts';

const worlds = fc.record({
  seats: fc.constantFrom(1, 2, 3, 7).map((size) => SEVEN.slice(0, size)),
  packages: fc.array(
    fc.record({
      owner: fc.constantFrom(...SEVEN),
      after: fc.subarray([0, 1, 2, 3]),
      requires: fc.subarray([0, 1, 2, 3]),
    }),
    { minLength: 1, maxLength: 5, size: 'max' },
  ),
  fates: fc.array(
    fc.record({ delay: fc.nat(8), fate: fc.constantFrom(...Array(9).fill('good'), 'down', 'bad', 'bad') }),
    { minLength: 60, maxLength: 60 },
  ),
  calls: fc.integer({ min: 3, max: 40 }),
  concurrency: fc.integer({ min: 1, max: 3 }),
  pauseAt: fc.nat(30),
});

test('whatever the plan, the delays and the failures: independence, order and limits hold, and the run ends', async () => {
  const endings = new Set();
  await fc.assert(
    fc.asyncProperty(worlds, async ({ seats, packages, fates, calls, concurrency, pauseAt }) => {
      const inputsOf = (index) =>
        [...packages[index].after, ...packages[index].requires].filter((other) => other < index);
      const planned = packages.map(({ owner, after, requires }, index) => [
        `p${index}`,
        {
          owner,
          after: after.filter((n) => n < index).map((n) => `p${n}`),
          requires: requires.filter((n) => n < index).map((n) => `p${n}.txt`),
        },
      ]);
      const busy = Object.fromEntries(seats.map((seat) => [seat, 0]));
      let [turn, widest] = [0, 0];
      const fated = (good, bad) => async (heard) => {
        const { delay, fate } = fates[turn++ % fates.length];
        if (turn === pauseAt) void made.app.close();
        widest = Math.max(widest, ++busy[heard.seat]);
        await sleep(delay);
        busy[heard.seat]--;
        return fate === 'down' ? { fail: 'crashed' } : (fate === 'bad' ? bad : good)(heard);
      };
      const made = gang({
        seats: Object.fromEntries(seats.map((seat) => [seat, { concurrency }])),
        config: { limits: { calls } },
        script: {
          architect: plan(Object.fromEntries(planned)),
          author: fated(
            ({ seat, package: id }) => artifact(`${id}.txt`, `${id} by ${seat} at ${turn}\n`),
            () => 'I could not.',
          ),
          reviewer: fated(
            () => PASS,
            () => fail({ path: `p${turn % packages.length}.txt`, claim: `Fault ${turn}.` }),
          ),
        },
      });
      let report = await made.goal();
      if (report.error?.code === 'interrupted') {
        await expect.poll(() => Math.max(...Object.values(busy))).toBe(0);
        report = await made.resume();
      }
      endings.add(report.error?.code ?? report.check.outcome);

      expect(report.status).not.toBe('running');
      expect(report.error?.code).not.toBeOneOf(['internal', 'diverged']);
      expect(made.cast.calls.length).toBeLessThanOrEqual(calls);
      expect(widest).toBeLessThanOrEqual(concurrency);
      expect(made.machine.files()).toEqual({});

      const reviews = made.cast.heard.filter(({ role }) => role === 'reviewer');
      for (const { seat, prompt } of reviews.filter((review) => review.package))
        expect(prompt).not.toMatch(new RegExp(`^\\+p\\d by ${seat} `, 'm'));
      for (const { role, package: id, prompt } of made.cast.heard) {
        for (const input of role === 'author' ? inputsOf(Number(id.slice(1))) : [])
          expect(prompt).toContain(`<file path="p${input}.txt">`);
      }
      if (report.check?.outcome === 'passed' && report.pending) {
        const lines = (await made.app.call('run.diff', { run: report.run })).diff.match(/^\+p\d by .*$/gm);
        expect(lines).toHaveLength(packages.length);
        for (const line of lines)
          expect(
            reviews.some(
              ({ seat, prompt }) => prompt.includes(`${line}\n`) && !line.includes(` by ${seat} `),
            ),
          ).toBe(true);
      }
    }),
    { seed: 8, numRuns: 60, endOnFailure: true },
  );
  // The generator must reach the endings that the properties are about.
  expect([...endings]).toEqual(expect.arrayContaining(['passed', 'unchecked', 'limit']));
});

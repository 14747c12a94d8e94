import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masker } from '../../src/protocol/text/secrets.ts';
import { maskWhole } from '../../src/sandbox/output/mask-whole.ts';
import { Output } from '../../src/sandbox/output/output.ts';
import { ROOT } from '../support/tools.ts';

function read(...chunks: string[]) {
  const output = new Output();
  for (const chunk of chunks) output.add(chunk);
  return output.end();
}

/** What each real runner printed for one test that passes, fails or is skipped, and for none. */
const RUNNERS = join(ROOT, 'test', 'fixtures', 'test-runners');
const samples = readdirSync(RUNNERS).flatMap((runner) =>
  readFileSync(join(RUNNERS, runner), 'utf8')
    .split(/^>>> /m)
    .slice(1)
    .map((sample) => [runner, sample.slice(0, 4), sample.slice(5)]),
);

test.each(samples)('the tests of %s are counted: %s', (_runner, kind, printed) => {
  const counts = { passed: Number(kind === 'pass'), failed: Number(kind === 'fail'), finished: true };
  for (const text of [
    printed,
    printed.replaceAll('\n', '\r\n'),
    printed.replace(/^/gm, 'packages/api test: '),
  ]) {
    const { tally, failing, crashes } = read(text);
    expect({ tally, named: failing.length > 0, crashes }).toMatchObject({
      tally: counts,
      named: kind === 'fail',
      crashes: [],
    });
  }
});

test.each([
  ['TAP with no totals', '1..2\nok 1 a # SKIP\nok 2 b # skip\n', { passed: 0, skipped: 2 }],
  [
    'go with only skipped subtests',
    '--- PASS: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\nok  \ta\t0.1s\n',
    { passed: 0, skipped: 1 },
  ],
  ['go when it is not verbose', 'ok  \ta\t0.1s\nok  \tb\t0.1s [no tests to run]\n', { passed: 1 }],
  [
    'one empty package of two',
    'No test files found, exiting with code 0\n Tests  3 passed | 1 skipped (4)\n',
    { passed: 3, skipped: 1 },
  ],
])('%s is counted', (_name, printed, tally) => {
  expect(read(printed).tally).toMatchObject(tally);
});

const word = (n: number) => [...String(n)].map((digit) => 'abcdefghij'[digit]).join('');
const NOISE = {
  'carriage returns': (n) => `\rseeding [${'#'.repeat(n % 40).padEnd(40)}] ${word(n)}`,
  'an erased line': (n) => `\x1b[2K\x1b[1G\x1b[32m⠋\x1b[0m loading ${word(n)}`,
  'a cursor that goes up': (n) => `one ${n}%\ntwo ${word(n)}\n\x1b[2A`,
  backspaces: (n) => `${String(n).padStart(12)}${'\b'.repeat(12)}`,
  'numbered lines': (n) => `seeded row ${n} of table t${n % 7}\n`,
  'lines that name something each': (n) => `Downloading ${word(n)} from the mirror\n`,
  'lines that speak of errors': (n) => `retry ${n} failed with an error\n`,
  dots: () => '.'.repeat(10),
};

test.each(Object.entries(NOISE))('progress by %s does not push out the error', (_name, frame) => {
  const noise = Array.from({ length: 4000 }, (_, n) => frame(n)).join('');
  for (const error of ['RangeError: the rate is 8\n', 'an odd rate was wanted, and it is 8\n']) {
    const { output } = read(noise, error, noise);
    expect(output).toContain(error.trim());
    expect(output.length).toBeLessThan(19_000);
    expect(output).not.toMatch(/[^\P{Cc}\n]/u);
  }
});

test('a failure that is drawn again and again is named once', () => {
  expect(read(`${'× adds\n\x1b[1A'.repeat(50)}× adds\n`).failing).toEqual(['adds']);
});

test('what a go test logged before it failed is kept', () => {
  const passes = (from) =>
    Array.from(
      { length: 900 },
      (_, n) => `=== RUN   Test${from}${n}\n    a_test.go:3: got 1\n--- PASS: Test${from}${n} (0.00s)\n`,
    ).join('');
  const { output } = read(
    passes('A'),
    '=== RUN   TestB\n    a_test.go:9: got 77\n--- FAIL: TestB (0.00s)\n',
    passes('C'),
  );
  expect(output).toContain('got 77\n--- FAIL: TestB');
});

test('where the chunks end changes nothing, and no cut halves a character', () => {
  const part = fc.constantFrom(
    '😀'.repeat(1501),
    'a',
    '\n',
    '\r\n',
    '\r',
    '\b',
    '\x1b[31m',
    '\x1b[1A',
    '\x1b]0;title\x07',
    'not ok 1 b',
  );
  fc.assert(
    fc.property(
      fc.array(part, { maxLength: 80, size: 'max' }),
      fc.integer({ min: 1, max: 9 }),
      (parts, size) => {
        const whole = read(parts.join(''));
        expect(read(...(parts.join('').match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? []))).toEqual(whole);
        expect(whole.output.isWellFormed()).toBe(true);
      },
    ),
    { seed: 8, numRuns: 60 },
  );
});

test('long output is masked as it would be in one piece, wherever a credential lies', async () => {
  const key = [
    '-----BEGIN PRIVATE KEY-----',
    'abcdEFGH1234abcdEFGH1234',
    'Zm9v',
    '-----END PRIVATE KEY-----',
  ];
  for (const at of [496, 497, 498, 499, 500]) {
    const text = [...Array(at).fill('noise'), ...key, 'password =', '  "open sesame"', ''].join('\n');
    const masked = await maskWhole(new Masker('salt'), text, new AbortController().signal);
    expect(masked).toBe(new Masker('salt').mask(text));
    expect(masked).not.toMatch(/abcdEFGH|Zm9v|sesame/);
  }
});

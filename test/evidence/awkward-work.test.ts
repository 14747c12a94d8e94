// Work, tests and requests in the shapes that real models give them.
import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { artifact, fail, skill } from '../support/script.ts';
import { gate, PROJECT, sum, testOf, workshop } from './workshop.ts';

test.each([
  ['a.js', 'import "./lib";', 'refused'],
  ['a.js', 'import "./indexed"; import "./packaged/";', 'awaiting_approval'],
  ['indexed/a.js', 'import ".";', 'awaiting_approval'],
  ['a.cjs', 'import fs from "node:fs";', 'refused'],
  ['a.cjs', 'import("node:fs"); return;', 'awaiting_approval'],
  ['a.yml', 'files: *.js', 'refused'],
  ['a.yml', 'a: &x {b: 1}\nc: *x', 'awaiting_approval'],
])('%s holding %j is %s', async (path, text, status) => {
  const files = { 'lib/other.js': '1;\n', 'indexed/index.ts': '1;\n', 'packaged/package.json': '{}\n' };
  expect(await gang({ files, script: { lead: artifact(path, `${text}\n`) } }).ask()).toMatchObject({
    status,
  });
});

test.each([
  { start_line: 2, end_line: 3 },
  { startLine: '2', endLine: '3' },
  { offset: 2, limit: 2 },
])('read_file takes the range %j', async (range) => {
  const lead = [skill('read_file', { path: 'a.txt', ...range }), 'Read.'];
  const { ask, cast } = gang({ files: { 'a.txt': 'a\nb\nc\nd\n' }, script: { lead } });
  await ask();
  expect(cast.prompts('lead')[1]).toContain('lines="2-3 of 4"');
});

test('a new failure does not hide behind an old one of the same name', async () => {
  const { ask } = workshop({
    files: { ...PROJECT, 'old.test.mjs': testOf('adds', '1, 2') },
    config: { commands: { allow: ['npm test'] }, limits: { repairs: 0 } },
    script: { lead: sum('a - b') },
  });
  expect(gate(await ask(), 'tests')).toMatchObject({ outcome: 'failed', failing: 1 });
});

test.each([
  ['node --test p.mjs', 'describe("x", () => {});', undefined],
  ['node --test p.mjs', 'import { test } from "node:test"; test("x", () => sum(1, 2));', undefined],
  ['node p.mjs', 'sum(1, 2);', undefined],
  ['node --test elsewhere.mjs', 'throw 1;', undefined],
  ['npm run proof', 'throw 1;', undefined],
  ['node p.mjs', 'import { sum } from "./sum.mjs"; sum(1, 2);', true],
  [
    'node --test p.mjs',
    'import { test } from "node:test"; import { sum } from "./sum.mjs"; test("x", () => sum(1, 2));',
    true,
  ],
])('a test that is itself broken reproduces nothing: %s on %s', async (command, content, reproduced) => {
  const { ask } = workshop({
    files: PROJECT,
    config: { commands: { allow: [command] }, limits: { repairs: 0 } },
    script: {
      lead: sum('a + c'),
      reviewer: fail({ path: 'sum.mjs', test: { path: 'p.mjs', content, command } }),
    },
  });
  const [finding] = (await ask()).check.findings;
  expect([finding.reproduced, finding.trial]).toEqual([
    reproduced,
    expect.stringMatching(/^Reproduced|proves nothing/),
  ]);
});

test.each([
  ['Research the tides.', 'Shorter.'],
  ['Write about the tides.', 'Cite your sources.'],
])('an answer to %j, sent back with %j, says that it is recall', async (prompt, text) => {
  const { ask, act } = gang({ script: { lead: [artifact('a.md', 'one\n'), artifact('a.md', 'two\n')] } });
  await ask(prompt);
  const { answer, pending } = await act('run.answer', { run: 'latest', text });
  expect(pending.detail).toContain('revised');
  expect(answer.match(/Recall, not research/g)).toHaveLength(1);
});

test.each(['`two();`', '```js\ntwo();\n```', '2: two();'])('the quote %j is found', async (quote) => {
  const script = {
    lead: artifact('a.js', 'one();\ntwo();\n'),
    reviewer: fail({ path: 'a.js', line: 9, quote }),
  };
  const { check } = await gang({ script, config: { limits: { repairs: 0 } } }).ask();
  expect(check.findings).toMatchObject([{ grounded: true, line: 2 }]);
});

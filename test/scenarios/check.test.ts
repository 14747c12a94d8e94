import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { scenarios } from '../support/scenario.ts';
import { artifact, edit, fail, PASS } from '../support/script.ts';

const versions = [1, 2, 3, 4].map((n) => artifact('a.txt', `head\nversion ${n}\n`));
const three = ['a', 'b', 'c'];

const reading = ['src/cache.js', 'other.js'].map((path) => `SKILL: read_file {"path": "${path}"}\n`).join('');

scenarios({
  "an answer's reviewer is shown the files that it names": {
    files: { 'src/cache.js': 'new Map();\n', 'other.js': 'unrelated();\n' },
    script: { lead: [reading, 'cache.js keeps it in memory.'] },
    report: { status: 'answered' },
    told: { reviewer: ['new Map();', '!unrelated();'] },
  },
  'a file that is too large for the reviewer is named in its place': {
    files: { 'src/cache.js': 'new Map();\n'.repeat(5000) },
    script: { lead: [reading, 'cache.js keeps it in memory.'] },
    report: { status: 'answered' },
    told: { reviewer: ['need them: src/cache.js', '!new Map();'] },
  },
  'a FAIL earns a repair and a fresh review': {
    script: {
      lead: [`${versions[0]}I added a heading.`, edit('a.txt', 'version 1', 'mended')],
      reviewer: [fail({ path: 'a.txt', claim: 'Off by one.' }), PASS],
    },
    report: { exit: 0, check: { outcome: 'passed', findings: [] } },
    calls: ['a/lead', 'b/reviewer', 'a/lead', 'b/reviewer'],
    told: { lead: ['Off by one.', 'version 1', 'I added a heading.'], reviewer: ['+mended'] },
    delivered: { 'a.txt': 'head\nmended\n' },
  },
  'a FAIL that a second seat confirms is refused': {
    seats: three,
    script: { lead: versions, reviewer: fail() },
    report: {
      status: 'refused',
      exit: 1,
      pending: null,
      check: { outcome: 'refused', reviewers: ['b', 'c'] },
    },
    calls: ['a/lead', 'b/reviewer', 'a/lead', 'b/reviewer', 'c/reviewer'],
  },
  'a FAIL that a second seat does not confirm is disputed, and still offered': {
    seats: three,
    script: { lead: versions[0], 'b/reviewer': fail({ path: 'a.txt', line: 9, quote: 'version 1' }) },
    report: {
      status: 'awaiting_approval',
      exit: 5,
      check: { outcome: 'disputed', findings: [{ path: 'a.txt', line: 2, grounded: true }] },
    },
    calls: ['a/lead', 'b/reviewer', 'a/lead', 'c/reviewer'],
    delivered: { 'a.txt': 'head\nversion 1\n' },
  },
  'a finding that the second seat restates, and lets pass, is listed once': {
    seats: three,
    script: {
      lead: versions[0],
      'b/reviewer': fail({ path: 'a.txt', quote: 'version 1' }),
      'c/reviewer': fail({ path: 'a.txt', quote: 'version 1', severity: 'P3' }).replace('FAIL', 'PASS'),
    },
    report: { check: { outcome: 'disputed', findings: [{ severity: 'P1', seats: ['b', 'c'] }] } },
  },
  'a FAIL with nobody to confirm it is disputed': {
    script: { lead: versions[0], reviewer: fail({ path: 'a.txt', quote: 'invented' }) },
    report: {
      status: 'awaiting_approval',
      exit: 5,
      check: { outcome: 'disputed', findings: [{ grounded: false }] },
    },
  },
  'a repair may repeat its deletions and renames': {
    files: { 'gone.txt': 'gone\n', 'old.txt': 'old\n' },
    script: {
      lead: ['1', '2'].map(
        (n) => `DELETE: gone.txt\nRENAME: old.txt -> new.txt\n${artifact('a.json', `${n}\n`)}`,
      ),
      reviewer: [fail(), PASS],
    },
    report: { exit: 0, degraded: [] },
    calls: 4,
    delivered: { 'a.json': '2\n', 'new.txt': 'old\n' },
  },
  'repairs stop at their limit': {
    config: { limits: { repairs: 1 } },
    script: { lead: versions, reviewer: [fail({ claim: 'One.' }), fail({ claim: 'Two.' })] },
    report: { check: { outcome: 'disputed', findings: [{ claim: 'Two.' }] } },
    calls: 4,
  },
  'one seat alone is unchecked': {
    seats: ['a'],
    script: { lead: versions[0] },
    report: { status: 'awaiting_approval', exit: 5, check: { outcome: 'unchecked', reviewers: [] } },
    calls: ['a/lead'],
  },
  'an unreadable verdict is asked for once more, then of the next seat, and is never a pass': {
    seats: three,
    script: { lead: 'Yes.', reviewer: 'Looks good to me, it should pass.' },
    report: { status: 'answered', exit: 5, check: { outcome: 'unchecked' } },
    calls: ['a/lead', 'b/reviewer', 'b/reviewer', 'c/reviewer', 'c/reviewer'],
  },
  'a reviewer that times out leaves the work unchecked': {
    script: { lead: versions[0], reviewer: { fail: 'timeout' } },
    report: {
      status: 'awaiting_approval',
      exit: 5,
      check: { outcome: 'unchecked' },
      degraded: [{ seat: 'b' }],
    },
  },
  'the reviewer comes from another family': {
    seats: { a: { family: 'x' }, b: { family: 'x' }, c: { family: 'y' } },
    script: { lead: 'Yes.' },
    report: { check: { reviewers: ['c'], caveats: [] } },
  },
  'where there is no other family, the result says so': {
    seats: { a: { family: 'x' }, b: { family: 'x' } },
    script: { lead: 'Yes.' },
    report: { exit: 0, check: { outcome: 'passed', caveats: [expect.stringContaining('same family')] } },
  },
  'a failed gate goes back to the author before any reviewer is paid': {
    script: { lead: [artifact('a.json', '{"a": \n'), artifact('a.json', '{"a": 1}\n')] },
    report: { status: 'awaiting_approval' },
    calls: ['a/lead', 'a/lead', 'b/reviewer'],
    delivered: { 'a.json': '{"a": 1}\n' },
  },
  'work that still fails a gate is refused': {
    script: { lead: artifact('a.json', '{\n') },
    report: { status: 'refused', exit: 1, pending: null },
    calls: ['a/lead', 'a/lead'],
  },
  'a repair that breaks a gate is dropped': {
    script: { lead: [artifact('a.json', '1\n'), artifact('a.json', '{\n')], reviewer: fail() },
    report: { check: { outcome: 'disputed' } },
    delivered: { 'a.json': '1\n' },
  },
});

test('refused work can be resumed with guidance', async () => {
  const { ask, resume, cast } = gang({
    seats: three,
    config: { limits: { repairs: 0 } },
    script: { lead: versions, reviewer: [fail(), fail(), PASS] },
  });
  expect(await ask()).toMatchObject({ status: 'refused', resumable: true });
  expect(await resume({ guidance: { text: 'Mind the zero case.' } })).toMatchObject({
    status: 'awaiting_approval',
    exit: 0,
  });
  expect(cast.calls.slice(3)).toEqual(['a/lead', 'b/reviewer']);
  expect(cast.prompts('lead')[1]).toContain('Mind the zero case.');
});

import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { scenarios } from '../support/scenario.ts';
import { artifact, edit, skill } from '../support/script.ts';

const failed = (reason: string) => ({
  status: 'failed',
  exit: 1,
  pending: null,
  error: { message: expect.stringContaining(reason) },
});

scenarios({
  'a file that was read, then deleted, can be written anew at once': {
    files: { 'a.txt': 'old\n' },
    script: {
      lead: [
        skill('read_file', { path: 'a.txt' }),
        `DELETE: a.txt\n${skill('list_dir', {})}`,
        artifact('a.txt', 'new\n'),
      ],
    },
    report: { exit: 0 },
    calls: 4,
    delivered: { 'a.txt': 'new\n' },
  },
  'a file that is deleted in one reply and written in the next must still be seen in full': {
    files: { 'a.txt': 'precious\n' },
    script: {
      lead: [
        `DELETE: a.txt\n${skill('list_dir', {})}`,
        artifact('a.txt', 'new\n'),
        artifact('a.txt', 'precious\nnew\n'),
      ],
    },
    report: { exit: 0 },
    told: { lead: ['not seen in full', 'precious'] },
    delivered: { 'a.txt': 'precious\nnew\n' },
  },
  'a question costs two calls on two seats': {
    files: { 'AGENTS.md': 'Use tabs.\n', 'src/a.js': 'let a;\n' },
    script: { lead: 'Forty-two.' },
    report: {
      status: 'answered',
      exit: 0,
      answer: 'Forty-two.',
      check: { outcome: 'passed', reviewers: ['b'] },
      files: [],
    },
    calls: ['a/lead', 'b/reviewer'],
    told: {
      lead: ['Do the thing.', 'Use tabs.', 'src/a.js', '!let a;'],
      reviewer: ['Do the thing.', 'Use tabs.', 'Forty-two.'],
    },
  },
  'the preferred seat leads': {
    config: { roles: { lead: 'b' } },
    script: { lead: 'Yes.' },
    report: { authors: ['b'] },
    calls: ['b/lead', 'a/reviewer'],
  },
  'the lead reads, lists and searches in one turn': {
    files: { 'src/a.js': 'let needle;\n', 'src/deep/b.js': 'one\ntwo\nthree\n' },
    script: {
      lead: [
        skill('read_file', { path: 'src/deep/b.js', start: 2, end: 2 }) +
          skill('list_dir', { path: 'src' }) +
          skill('search_project', { query: 'NEEDLE' }),
        'Found it.',
      ],
    },
    report: { status: 'answered', answer: 'Found it.' },
    calls: 3,
    told: { lead: ['lines="2-2 of 3">\ntwo\n', 'src/deep/ (1 file)', 'src/a.js:1: let needle;'] },
  },
  'secrets, ignored files and the outside are withheld': {
    files: { '.env': 'KEY=hunter2\n', '.gitignore': 'private/\n', 'private/x.txt': 'hunter2\n' },
    script: {
      lead: [
        ['.env', 'private/x.txt', '../config.yaml'].map((path) => skill('read_file', { path })).join('') +
          skill('search_project', { query: 'hunter' }) +
          skill('run_shell', {}),
        'No.',
      ],
    },
    report: { status: 'answered' },
    told: { lead: ['!hunter2', '!"kind"', '.env is withheld', 'no skill named run_shell'] },
  },
  'all four actions arrive as one change': {
    files: { 'a.txt': 'one\r\ntwo\r\n', 'b.txt': 'b\n', 'c.txt': 'c\n' },
    script: {
      lead: `A superb change.\n${artifact('new/d.txt', 'd\n')}${edit('a.txt', 'two', '2')}DELETE: b.txt\nRENAME: c.txt -> e.txt\n`,
    },
    report: {
      status: 'awaiting_approval',
      exit: 0,
      pending: { kind: 'promote' },
      files: [
        { path: 'a.txt', change: 'edit' },
        { path: 'b.txt', change: 'delete' },
        { path: 'e.txt', change: 'rename', from: 'c.txt' },
        { path: 'new/d.txt', change: 'add' },
      ],
    },
    told: { reviewer: ['+2', '+d', '-b', 'rename to e.txt', '!superb'] },
    delivered: { 'a.txt': 'one\r\n2\r\n', 'e.txt': 'c\n', 'new/d.txt': 'd\n' },
  },
  'replacing an unread file is sent back with the file': {
    files: { 'a.txt': 'precious\n' },
    script: { lead: [artifact('a.txt', 'blind\n'), artifact('a.txt', 'precious\nmore\n')] },
    report: { status: 'awaiting_approval' },
    told: { lead: ['<file path="a.txt">\nprecious\n'] },
    delivered: { 'a.txt': 'precious\nmore\n' },
  },
  'only the failed block has to be sent again': {
    files: { 'a.txt': 'limit = 10\n' },
    script: {
      lead: [
        `Raised it.\n${artifact('b.txt', 'b\n')}${edit('a.txt', 'limit = 11', 'x')}`,
        `Sorry!\n${edit('a.txt', 'limit = 10', 'limit = 20')}`,
      ],
    },
    report: { answer: 'Raised it.' },
    told: { lead: ['nearest real lines are 1 to 1:\nlimit = 10'] },
    delivered: { 'a.txt': 'limit = 20\n', 'b.txt': 'b\n' },
  },
  'a good block that is sent again is applied once': {
    files: { 'a.txt': 'a\n', 'b.txt': 'b\n' },
    script: {
      lead: [
        edit('a.txt', 'a', 'a\na2') + edit('b.txt', 'x', 'y'),
        edit('a.txt', 'a', 'a\na2') + edit('b.txt', 'b', 'y'),
      ],
    },
    report: { status: 'awaiting_approval' },
    delivered: { 'a.txt': 'a\na2\n', 'b.txt': 'y\n' },
  },
  'half a change is never offered': {
    files: { 'a.txt': 'a\n' },
    script: { lead: [artifact('b.txt', 'b\n') + edit('a.txt', 'x', 'y'), artifact('b.txt', 'b\n')] },
    report: failed('a.txt: its block failed earlier'),
  },
  'blocks beside a skill are staged, and read back': {
    script: {
      lead: [
        artifact('a.txt', 'first\n') + skill('search_project', { query: 'first' }),
        edit('a.txt', 'first', 'second'),
      ],
    },
    report: { status: 'awaiting_approval' },
    told: { lead: ['a.txt:1: first'] },
    delivered: { 'a.txt': 'second\n' },
  },
  'PROMOTE offers only what it names': {
    script: { lead: `${artifact('a.txt', 'a\n')}${artifact('scratch.txt', 's\n')}PROMOTE: a.txt\n` },
    report: { files: [{ path: 'a.txt' }] },
    delivered: { 'a.txt': 'a\n' },
  },
  'a reply that stays unclosed fails the run': {
    script: { lead: 'ARTIFACT: a.txt\nhalf a fi' },
    report: failed('never closed'),
    calls: ['a/lead', 'a/lead', 'a/lead'],
  },
  'a path outside the project is never staged': {
    script: { lead: artifact('../escape.txt', 'x\n') },
    report: failed('stay inside the project'),
  },
  'a reply cut at the output limit is asked for once more': {
    script: { lead: [{ fail: 'cut_off' }, 'Short.'] },
    report: { status: 'answered', exit: 0, answer: 'Short.' },
    calls: ['a/lead', 'a/lead', 'b/reviewer'],
  },
  'a lead that fails hands over': {
    seats: ['a', 'b', 'c'],
    script: { 'a/*': { fail: 'auth' }, lead: 'Here.' },
    report: {
      status: 'answered',
      exit: 5,
      authors: ['b'],
      degraded: [{ seat: 'a', reason: 'scripted auth' }],
    },
    calls: ['a/lead', 'b/lead', 'c/reviewer'],
  },
  'a lead that only announces the work is replaced, not asked again': {
    seats: ['a', 'b', 'c'],
    script: { 'a/lead': "Sure. I'll start by looking at the code.", lead: 'Here.' },
    report: { status: 'answered', exit: 5, authors: ['b'] },
    calls: ['a/lead', 'b/lead', 'c/reviewer'],
  },
  'when every seat fails, each reason is given': {
    script: { 'a/*': { fail: 'auth' }, 'b/*': { fail: 'quota' } },
    report: {
      status: 'failed',
      exit: 3,
      error: { message: expect.stringMatching(/a: scripted auth\n- b: scripted quota/) },
    },
  },
});

test('the map of a large project is bounded, and says what it leaves out', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 1500 }, (_, n) => [`pkg${n % 3}/a-rather-long-file-name-${n}.js`, '']),
  );
  const { ask, cast } = gang({ files: { ...files, 'main.js': '' }, script: { lead: 'Large.' } });
  await ask();
  const map = /<project-map>\n([\s\S]*)<\/project-map>/.exec(cast.prompts('lead')[0])[1];
  expect(map).toBe(
    'main.js\npkg0/ (500 files)\npkg1/ (500 files)\npkg2/ (500 files)\n1,501 files in all; list_dir shows what is not listed here.\n',
  );
});

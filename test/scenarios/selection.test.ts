// Taking a part of an offer, and going back to an earlier version of one.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hunksOf, withoutHunks } from '../../src/protocol/diff/hunks.ts';
import { gate, PROJECT, sum, workshop } from '../evidence/workshop.ts';
import { gang } from '../support/gang.ts';
import { repository } from '../support/repository.ts';
import { artifact, edit, fail, ownFile, PASS, plan } from '../support/script.ts';

const run = 'latest';
const ROWS = 'one\ntwo\nthree\nfour\nfive\n';
const TWO_HUNKS = edit('a.txt', 'one', 'ONE') + edit('a.txt', 'five', 'FIVE');
const UNREAD = 'No reviewer read this exact selection.';

async function offered(lead, files = { 'a.txt': ROWS }, rest = {}) {
  const made = gang({ files, script: { lead, ...rest } });
  const first = await made.ask();
  return {
    ...made,
    first,
    drop: (hunk, path = 'a.txt') => made.act('run.amend', { run, omitHunks: [{ path, hunk }] }),
    say: (text) => made.act('run.answer', { run, text }),
    versions: async () => (await made.app.call('run.versions', { run })).versions,
  };
}

describe('hunks', () => {
  test('taking back some hunks and then the rest gives the old text', () => {
    const text = fc.array(fc.constantFrom('a\n', 'b\n', 'c\r\n', '\n', 'd')).map((lines) => lines.join(''));
    fc.assert(
      fc.property(text, text, fc.nat(255), (before, after, mask) => {
        const some = withoutHunks(
          before,
          after,
          hunksOf(before, after).filter((_, at) => (mask >> at) & 1),
        );
        expect(withoutHunks(before, some, hunksOf(before, some))).toBe(before);
      }),
    );
  });

  const marked = (text) => `\ufeff${text}`;
  test.each([
    ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
    ['a byte order mark', (text) => Buffer.from(marked(text))],
    ['UTF-16', (text) => Buffer.from(marked(text), 'utf16le')],
    ['Latin-1', (text) => Buffer.from(text.replace('three', 'thr\xe9e'), 'latin1')],
    ['no final newline', (text) => Buffer.from(text.trimEnd())],
  ])('a file with %s keeps its other bytes', async (_name, bytesOf) => {
    for (const [hunk, kept] of [
      [1, 'five'],
      [2, 'one'],
    ] as const) {
      const { drop, approve, machine } = await offered(TWO_HUNKS, { 'a.txt': bytesOf(ROWS) });
      expect((await drop(hunk)).check.caveats).toEqual([
        'After the review you left out part of a.txt.',
        UNREAD,
      ]);
      await approve();
      expect(readFileSync(join(machine.project, 'a.txt'))).toEqual(
        bytesOf(ROWS.replace(kept, kept.toUpperCase())),
      );
    }
  });

  test('a rename stays when its only hunk is left out; a new file has none, and a wrong number is refused', async () => {
    const lead = `RENAME: a.txt -> b.txt\n${edit('b.txt', 'one', 'ONE')}${artifact('c.txt', 'c\n')}`;
    const { app, drop, approve, machine } = await offered(lead);
    expect((await app.call('run.hunks', { run })).files).toMatchObject([
      {
        path: 'b.txt',
        hunks: [{ number: 1, line: 1, diff: '@@ -1,4 +1,4 @@\n-one\n+ONE\n two\n three\n four\n' }],
      },
      { path: 'c.txt', hunks: [] },
    ]);
    expect((await drop(1, 'c.txt')).error.message).toContain('c.txt has no hunks');
    expect((await drop(2, 'b.txt')).error.message).toContain('b.txt has only 1 hunk.');
    await drop(1, 'b.txt');
    await approve();
    expect(machine.files()).toEqual({ 'b.txt': ROWS, 'c.txt': 'c\n' });
  });
});

describe('approving only a part', () => {
  const FILES = { 'gone.txt': 'x\n', 'old.bin': Buffer.from([0, 1]) };
  const MANY = `${artifact('src/a.txt', 'a\n')}${artifact('src/in/b.txt', 'b\n')}${artifact('src2.txt', 'c\n')}DELETE: gone.txt\nRENAME: old.bin -> new.bin\n`;

  test.each([
    [['src/'], 'gone.txt old.bin src/a.txt src/in/b.txt'],
    [['./src\\a.txt', 'gone.txt'], 'old.bin src/a.txt'],
    [['old.bin'], 'gone.txt new.bin'],
    [['new.bin'], 'gone.txt new.bin'],
  ])('%j is delivered in one step', async (only, expected) => {
    const { act, machine, cast } = await offered(MANY, FILES);
    const report = await act('run.approve', { run, only });
    expect(report).toMatchObject({ status: 'delivered', exit: 0 });
    expect(report.receipt.map(({ text }) => text)).toContain(UNREAD);
    expect([Object.keys(machine.files()).join(' '), cast.calls.length]).toEqual([expected, 2]);
    await act('run.undo', { run });
    expect(Object.keys(machine.files())).toEqual(Object.keys(FILES));
  });

  test('a path that is not in the change is refused, and all of it needs no caveat', async () => {
    const { act } = await offered(MANY, FILES);
    await expect(act('run.approve', { run, only: ['src', 'sr'] })).rejects.toThrow(
      'sr is not in this change',
    );
    expect(await act('run.approve', { run, only: ['.'] })).toMatchObject({
      status: 'delivered',
      check: { caveats: [] },
    });
  });

  test('in a subfolder of a repository, a path may be absolute or as the diff prints it', async () => {
    const { user } = repository({ 'pkg/keep.txt': '' });
    const folder = join(user.project, 'pkg');
    const lead = ['a', 'b', 'c'].map((name) => artifact(`${name}.txt`, 'x\n')).join('');
    const { ask, act } = gang({ on: user, host: { folder }, script: { lead } });
    await ask();
    const { files } = await act('run.approve', { run, only: ['pkg/a.txt', join(folder, 'b.txt')] });
    expect(files.map(({ path }) => path)).toEqual(['a.txt', 'b.txt']);
  });

  test('a part that fails a gate writes nothing, and the whole can still be approved', async () => {
    const lead = artifact('a.mjs', "import './b.mjs';\n") + artifact('b.mjs', 'export {};\n');
    const { act, approve, first, machine } = await offered(lead, {});
    expect(await act('run.approve', { run, only: ['a.mjs'] })).toMatchObject({
      exit: 1,
      pending: { changeset: first.changeset },
      error: { message: expect.stringMatching(/nothing was written.*b\.mjs/s) },
    });
    expect(machine.files()).toEqual({});
    await approve();
    expect(Object.keys(machine.files())).toEqual(['a.mjs', 'b.mjs']);
  });

  test('tests that the whole had to pass are run on the part, with a card if they are no longer allowed', async () => {
    const { ask, act, approve, machine } = workshop({
      files: PROJECT,
      config: { commands: { allow: ['npm test'] } },
      script: { lead: sum('a + b') + artifact('n.txt', 'n\n') },
    });
    await ask();
    machine.configure({ ...JSON.parse(readFileSync(machine.configFile, 'utf8')), commands: {} });
    expect(await act('run.approve', { run, only: ['sum.mjs'] })).toMatchObject({
      pending: { kind: 'command' },
    });
    const report = await approve();
    expect([report.status, report.files.length, gate(report, 'tests').outcome]).toEqual([
      'delivered',
      1,
      'passed',
    ]);
  });

  test("a goal's package may be left out", async () => {
    const architect = plan({ x: { owner: 'a' }, y: { owner: 'b' } });
    const { goal, act, machine } = gang({ seats: ['a', 'b', 'c'], script: { architect, author: ownFile } });
    await goal();
    expect(await act('run.approve', { run, only: ['y.txt'] })).toMatchObject({ status: 'delivered' });
    expect(machine.files()).toEqual({ 'y.txt': 'y\n' });
  });
});

describe('what was left out', () => {
  const AGAIN = edit('a.txt', 'one', 'ONE') + edit('a.txt', 'three', 'THREE') + artifact('b.txt', 'b\n');
  const without = async () => {
    const made = await offered([TWO_HUNKS + artifact('b.txt', 'b\n'), AGAIN]);
    await made.act('run.amend', { run, omit: ['b.txt'], omitHunks: [{ path: 'a.txt', hunk: 1 }] });
    return made;
  };

  test.each(['Shout three in a.txt too.', "Shout three. Don't put b.txt back."])(
    'is taken out again when the author brings it back after "%s"',
    async (comment) => {
      const { say, approve, machine, cast, versions } = await without();
      expect((await say(comment)).pending.detail).toContain('put back what you left out of a.txt and b.txt');
      expect(cast.prompts('lead').at(-1)).toMatch(/left out b\.txt and part of a\.txt.*-one\n\+ONE/s);
      expect((await versions()).map(({ files }) => files.length)).toEqual([2, 1, 2, 1]);
      await approve();
      expect(machine.files()).toEqual({ 'a.txt': 'one\ntwo\nTHREE\nfour\nFIVE\n' });
    },
  );

  test.each([
    ['I need b.txt too.', 'one'],
    ['Put all that back.', 'ONE'],
  ])('returns as far as "%s" asks', async (comment, first) => {
    const { say, approve, machine } = await without();
    expect((await say(comment)).pending.detail).toContain('is back, as you asked');
    await approve();
    expect(machine.files()).toEqual({ 'a.txt': `${first}\ntwo\nTHREE\nfour\nFIVE\n`, 'b.txt': 'b\n' });
  });
});

describe('versions', () => {
  const LEAD = [
    artifact('v.txt', '1\n'),
    edit('v.txt', '1', '2') + artifact('w.txt', 'w\n'),
    edit('v.txt', '2', '3'),
  ];

  test('one is restored with its own check and no call, and a revision builds on it', async () => {
    const minor = JSON.stringify({ verdict: 'PASS', findings: [{ severity: 'P3', claim: 'A wart.' }] });
    const lead = [LEAD[0], LEAD[1], edit('v.txt', '1', '4')];
    const { act, say, first, cast, versions, approve, machine } = await offered(
      lead,
      {},
      { reviewer: [minor, PASS] },
    );
    expect((await say('More.')).check.findings).toEqual([]);
    const restored = await act('run.restore', { run, version: 1 });
    expect([restored.changeset, restored.check, cast.calls.length]).toEqual([
      first.changeset,
      first.check,
      4,
    ]);
    expect(await versions()).toMatchObject([
      { version: 1, current: true, cause: 'The first offer' },
      { version: 2, current: false, cause: 'Revised: More.' },
    ]);
    await expect(act('run.restore', { run, version: 3 })).rejects.toThrow('has no version 3');
    await say('Four.');
    await approve();
    expect(machine.files()).toEqual({ 'v.txt': '4\n' });
    await expect(act('run.restore', { run, version: 1 })).rejects.toThrow('has no offer open');
  });

  test('what is new is counted from the version last read, and not from the one before', async () => {
    const { app, say, first } = await offered(LEAD, {});
    await app.call('run.markRead', first);
    await say('More.');
    await app.call('run.markRead', await say('More still.'));
    const news = await app.call('run.compare', { run });
    expect(news).toMatchObject({ from: 1, to: 3, diff: expect.stringMatching(/-1\n\+3\n.*\+w\n/s) });
    const back = await app.call('run.compare', { run, from: 2, to: 1 });
    expect(back.files).toMatchObject([{ change: 'edit' }, { path: 'w.txt', change: 'delete' }]);
  });

  test('the last offer can be had back after a revision that was refused', async () => {
    const { ask, act, approve, machine } = gang({
      seats: ['a', 'b', 'c'],
      script: {
        lead: [LEAD[0], LEAD[1], 'It is right.'],
        reviewer: [PASS, fail({ path: 'v.txt', quote: '2' })],
      },
    });
    await ask();
    expect(await act('run.answer', { run, text: 'More.' })).toMatchObject({ status: 'refused' });
    expect(await act('run.restore', { run, version: 1 })).toMatchObject({
      exit: 0,
      files: [{ path: 'v.txt' }],
    });
    await approve();
    expect(machine.files()).toEqual({ 'v.txt': '1\n' });
  });
});

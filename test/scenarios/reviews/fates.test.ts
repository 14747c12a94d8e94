// What becomes of a review's findings: they follow edits, are fixed by one run at a time, or are dismissed.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { followLines } from '../../../src/protocol/diff/follow-lines.ts';
import { gang } from '../../support/gang.ts';
import { repository } from '../../support/repository.ts';
import { edit, fail, PASS } from '../../support/script.ts';

const A = 'open();\nslipA();\nclose();\n';
const FINDINGS = [
  { severity: 'P1', path: 'a.js', quote: 'slipA();', claim: 'A is wrong.' },
  { severity: 'P2', path: 'b.js', quote: 'slipB();', claim: 'B is wrong.' },
];
const FIX_A = edit('a.js', 'slipA();', 'goodA();');

async function reviewed(lead = FIX_A, verdict = JSON.stringify({ verdict: 'FAIL', findings: FINDINGS })) {
  const { user } = repository({ 'a.js': 'open();\nguard();\nclose();\n' });
  user.write({ 'a.js': A, 'b.js': 'slipB();\n' });
  const script = {
    lead,
    reviewer: ({ prompt }) => (prompt.includes('Review the uncommitted') ? verdict : PASS),
  };
  const made = gang({ on: user, script });
  const { run } = await made.ask('', { mode: 'review' });
  const show = () => made.app.call('run.show', { run });
  return {
    ...made,
    run,
    show,
    other: () => gang({ on: user, script }),
    fix: (finding, by = made, rest = {}) => by.ask('', { fixes: { run, finding }, ...rest }),
    all: async (field) => (await show()).check.findings.map((finding) => finding[field]),
    tally: async () => (await show()).receipt.find(({ topic }) => topic === 'findings').text,
  };
}

describe('a fix', () => {
  test('is named after its finding, marks it once delivered, and no longer once undone', async () => {
    const { fix, all, tally, act, approve, show } = await reviewed();
    const { run, title } = await fix(1);
    expect([title, await all('fate')]).toEqual(['Fix: A is wrong.', [{ state: 'fixing', run }, undefined]]);
    await approve(run);
    expect(await all('fate')).toEqual([{ state: 'fixed', run, tested: false }, undefined]);
    expect(await tally()).toBe('Findings: 1 unverified, 1 fixed.');
    expect((await show()).answer).toMatch(/^BLOCK: faults found, in 2 files of/);
    await expect(fix(1)).rejects.toThrow('Finding 1 is fixed.');
    await act('run.undo', { run });
    expect(await tally()).toBe('Findings: 2 unverified.');
    expect((await fix(1)).status).toBe('awaiting_approval');
  });

  test('starts once, though two windows ask at the same moment, and again after a denial', async () => {
    const { fix, other, app, act } = await reviewed();
    const tries = await Promise.allSettled([fix(1), fix(1), fix(1, other())]);
    const started = tries.flatMap(({ value }) => value ?? []);
    expect(started).toHaveLength(1);
    expect(tries.flatMap(({ reason }) => reason?.message ?? [])).toEqual(
      Array(2).fill(`Finding 1 is already being fixed, by the run ${started[0].run}.`),
    );
    expect((await app.call('run.list', {})).runs).toHaveLength(2);
    await act('run.deny', { run: started[0].run });
    const retries = await Promise.all([1, 2].map(() => fix(1, undefined, { idempotencyKey: 'k' })));
    expect(retries[0].run).toBe(retries[1].run);
  });

  test('of all takes those that are open, and marks only those whose file it changed', async () => {
    const { fix, all, approve, cast } = await reviewed();
    const { run, title } = await fix('all');
    expect(title).toBe('Fix 2 findings: A is wrong. B is wrong.');
    expect(cast.prompts('lead')[0]).toMatch(/1\. P1 a\.js:2: A is wrong.*2\. P2 b\.js:1: B is wrong/s);
    await expect(fix(2)).rejects.toThrow('already being fixed');
    await expect(fix('all')).rejects.toThrow('no open finding');
    await approve(run);
    expect(await all('fate')).toMatchObject([{ state: 'fixed' }, undefined]);
    cast.script.lead = 'B is right as it is.';
    expect(await fix('all')).toMatchObject({ title: 'Fix: B is wrong.', status: 'answered' });
    expect((await all('fate'))[1]).toBeUndefined();
  });
});

test('a dismissed finding is marked in its own run, and not in a later one that raises it again', async () => {
  const { app, run, all, tally, fix, ask, show } = await reviewed();
  const { dismissal } = await app.call('run.dismiss', { run, finding: 2, reason: 'It is meant.' });
  expect(await all('fate')).toEqual([undefined, { state: 'dismissed', reason: 'It is meant.' }]);
  expect([await tally(), (await show()).verdict]).toEqual(['Findings: 1 unverified, 1 dismissed.', 'BLOCK']);
  await expect(fix(2)).rejects.toThrow('Finding 2 is dismissed.');
  expect((await ask('', { mode: 'review' })).check.findings[1].fate).toBeUndefined();
  await app.call('dismissal.remove', { dismissal: dismissal.id });
  expect(await tally()).toBe('Findings: 2 unverified.');
});

describe('a finding follows edits', () => {
  test('and stays open when its line is changed or its file removed', async () => {
    const { machine, all, tally, fix } = await reviewed();
    machine.write({ 'a.js': `// new\n\n${A}` });
    rmSync(join(machine.project, 'b.js'));
    expect(await all('now')).toEqual([{ line: 4, changed: false }, { changed: true }]);
    machine.write({ 'a.js': `more();\n${A.replace('slipA', 'mine')}` });
    expect((await all('now'))[0]).toEqual({ line: 3, changed: true });
    expect([await tally(), await all('line')]).toEqual(['Findings: 2 unverified.', [2, 1]]);
    expect((await fix(1)).prompt).toMatch(/a\.js:3: .*Its line is no longer as it was reviewed/);
  });

  test('and one about a removed line is not said to have changed', async () => {
    const { all } = await reviewed(FIX_A, fail({ path: 'a.js', quote: 'guard();' }));
    expect(await all('now')).toEqual([{ line: 2, changed: false }]);
  });

  test.each([
    ['lines above', 'x y a same b same c', 6, false],
    ['its twin removed', 'a b same c', 3, false],
    ['itself changed, beside a twin', 'a same b other c', 4, true],
    ['itself changed, under a new line', 'a same b new same! c', 5, true],
    ['itself removed', 'a same b c', 4, true],
    ['indentation and line ends', 'a same b \tsame\r c', 4, false],
    ['an emptied file', '', 1, true],
  ])('past %s', (_what, after, line, changed) => {
    const follow = followLines('a\nsame\nb\nsame\nc\n', after.replaceAll(' ', '\n'));
    expect(follow(4)).toEqual({ line, changed });
  });

  test('into a block that was moved, when only a part of the file is known', () => {
    const follow = followLines('\n\na\nb\nc\nd\ne\nf\ng\n', 'p\nq\nd\ne\nf\ng\na\nb\nc\n');
    expect(follow(4)).toEqual({ line: 8, changed: false });
  });
});

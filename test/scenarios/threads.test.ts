// What a follow-up keeps of the runs before it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT } from '../../src/app/host.ts';
import { gang } from '../support/gang.ts';
import { artifact, edit, fail, PASS, skill } from '../support/script.ts';

test('every word of the person stays, however long the answers and the later requests are', async () => {
  const { ask, cast } = gang({
    seats: { a: { window: 200_000 }, b: { window: 200_000 } },
    script: { lead: () => `${'Five. '.repeat(6000)}END` },
  });
  const requests = ['Use cents.', `A log: ${'line '.repeat(25_000)}`, 'More.', 'And more.', 'Halve it.'];
  let run: string;
  // Each goes to a seat that was not in the conversation before.
  for (const [at, request] of requests.entries())
    ({ run } = await ask(request, { continues: run, roles: { lead: 'ab'[at % 2] } }));
  const prompt = cast.prompts('lead').at(-1);
  expect(requests.filter((request) => !prompt.includes(request))).toEqual([]);
  expect(prompt.match(/Cut here for space|Five\. END/g)).toEqual([
    ...Array(2).fill('Cut here for space'),
    ...Array(2).fill('Five. END'),
  ]);
});

test('a reply keeps to the seats that were named', async () => {
  const { ask, act, cast } = gang({ seats: ['a', 'b', 'c'], script: { lead: 'Five.' } });
  let { run } = await ask('How many?', { seats: ['b', 'c'] });
  for (const text of ['Why?', 'Sure?']) ({ run } = await act('run.say', { run, text }));
  expect(cast.calls).toEqual(Array(3).fill(['b/lead', 'c/reviewer']).flat());
});

test.each(['review', 'focused'])('a reply to a %s run knows its findings by their numbers', async (mode) => {
  const finding = { severity: 'P3', path: 'a.txt', quote: 'two', claim: 'It is no number.' };
  const { ask, act, cast } = gang({
    files: { 'a.txt': 'two\n' },
    script: { lead: 'Two.', reviewer: [fail(finding).replace('FAIL', 'PASS'), PASS] },
  });
  const patch = '--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n';
  const { run } = await ask('Look.', { mode, changes: mode === 'review' ? { patch } : undefined });
  await act('run.say', { run, text: 'Explain the first.' });
  expect(cast.prompts('lead').at(-1)).toMatch(/<findings>\n1\. P3 a\.txt.*: It is no number\./);
});

test('a thread whose first run was deleted says so', async () => {
  const { ask, app } = gang({ seats: ['a'], script: { lead: 'Five.' } });
  const first = await ask();
  const second = await ask('More.', { continues: first.run });
  await app.call('run.delete', { run: first.run });
  expect((await ask('More.', { continues: second.run })).attachments).toEqual([
    expect.stringContaining('deleted'),
  ]);
});

test('the folders are kept, each until another is named, and stay out of the reach of an agent', async () => {
  const reads = (name) => [skill('read_file', { path: 'old.txt' }), artifact(name, 'new\n')];
  const { ask, approve, machine, cast, app } = gang({
    script: { lead: ['a.txt', 'b.txt', 'c.txt'].flatMap(reads) },
  });
  const [from, to] = ['legacy', 'rewrite'].map((name) => join(machine.folder, name));
  mkdirSync(from);
  writeFileSync(join(from, 'old.txt'), 'The old parser.\n');
  const first = await ask('Port it.', { from, to });

  const second = await ask('Go on.', { continues: first.run });
  expect(cast.prompts('lead').at(-1)).toContain('The old parser.');
  await approve();
  expect([readFileSync(join(to, 'b.txt'), 'utf8'), machine.files()]).toEqual(['new\n', {}]);

  await ask('Here, this time.', { continues: second.run, to: '.' });
  expect(cast.prompts('lead').at(-1)).toContain('The old parser.');
  await approve();
  expect([existsSync(join(to, 'c.txt')), machine.files()]).toEqual([false, { 'c.txt': 'new\n' }]);

  const agent = app.as({ name: 'agent', authority: AGENT });
  await expect(agent.call('run.start', { prompt: 'Go on.', continues: second.run })).rejects.toThrow(
    'outside the project',
  );
});

describe('a follow-up continues the session', () => {
  const files = { 'a.txt': 'alpha\n', 'b.txt': 'beta\n' };
  const reads = skill('read_file', { path: 'a.txt' }) + skill('read_file', { path: 'b.txt' });

  test('with all that was sent before, and is told which files have changed', async () => {
    const { ask, cast, machine, app } = gang({
      files,
      script: { lead: [reads, 'First.', 'Second.', 'Third.'] },
    });
    const first = await ask('What is in them?');
    machine.write({ 'b.txt': 'changed\n' });
    const second = await ask('And now?', { continues: first.run });
    await app.call('run.delete', { run: first.run });
    const third = await ask('And then?', { continues: second.run });

    const [, before, after, last] = cast.prompts('lead');
    expect(after.startsWith(`${before}\n\nFirst.\n\n`)).toBe(true);
    expect(after.slice(before.length)).toMatch(
      /changed since you saw them.*: b.txt\n.*<request>\nAnd now\?/s,
    );
    expect(after.slice(before.length)).not.toContain('What is in them?');
    expect(last.startsWith(`${after}\n\nSecond.\n\n`)).toBe(true);
    expect(third).toMatchObject({ answer: 'Third.', usage: { calls: 2 } });
    expect((await app.call('run.audit', { run: third.run, verify: true })).verified.blobs).toBeGreaterThan(0);
  });

  test.each([
    ['run.approve', 'is now in the project', 'ALPHA\n', false],
    ['run.deny', 'is not in the project (denied)', 'alpha\n', true],
  ])('after %s, on the project as it is', async (decision, fate, base, isStale) => {
    const lead = [reads, artifact('a.txt', 'ALPHA\n'), edit('a.txt', base.trim(), `${base}more`)];
    const { ask, act, cast, approve, machine } = gang({ files, script: { lead } });
    const { run } = await ask();
    await act(decision, { run });
    await ask('More.', { continues: run });
    const added = cast.prompts('lead')[2].slice(cast.prompts('lead')[1].length);
    expect(added.includes('+ALPHA')).toBe(isStale);
    expect([added.includes(fate), added.includes('changed since you saw')]).toEqual([true, isStale]);
    await approve();
    expect(machine.files()['a.txt']).toBe(`${base}more\n`);
  });

  test('and a stand-in from the earlier run is still put back', async () => {
    const text = 'PASSWORD = "plum 7 tractor Vase"\n';
    const rewrite = ({ prompt }) =>
      artifact('db.cfg', `${/PASSWORD = "MASKED_SECRET_\w+"\n/.exec(prompt)[0]}PORT = 1\n`);
    const { ask, approve, machine, cast } = gang({
      files: { 'db.cfg': text },
      script: { lead: [skill('read_file', { path: 'db.cfg' }), 'Read.', rewrite] },
    });
    await ask('Add a port.', { continues: (await ask()).run });
    await approve();
    expect(machine.files()['db.cfg']).toBe(`${text}PORT = 1\n`);
    expect(cast.heard.map(({ prompt }) => prompt).join()).not.toContain('tractor');
  });

  test('and is shown rules that have changed', async () => {
    const { ask, cast, machine } = gang({ files: { 'AGENTS.md': 'Use tabs.\n' }, script: { lead: 'Yes.' } });
    const second = await ask('More.', { continues: (await ask()).run });
    machine.write({ 'AGENTS.md': 'Use spaces.\n' });
    await ask('More.', { continues: second.run });
    expect(cast.prompts('lead').map((prompt) => prompt.match(/Use (tabs|spaces)/g).join())).toEqual([
      'Use tabs',
      'Use tabs',
      'Use tabs,Use spaces',
    ]);
  });

  test('and a seat that was not in it knows the earlier selection', async () => {
    const { ask, cast } = gang({ files: { 'a.txt': 'one\ntwo\n' }, script: { lead: 'Yes.' } });
    const { run } = await ask('What is this?', { attach: [{ kind: 'path', path: 'a.txt', lines: [2, 2] }] });
    await ask('Rename it.', { continues: run, roles: { lead: 'b' } });
    expect(cast.calls.slice(2)).toEqual(['b/lead', 'a/reviewer']);
    for (const { prompt } of cast.heard.slice(2))
      expect(prompt).toContain('<sent-along name="a.txt, lines 2 to 2">\ntwo\n</sent-along>');
  });
});

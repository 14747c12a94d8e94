// What earlier versions stored. scripts/record-stored.mjs made the fixtures, and they never change.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../src/protocol/run/format-version.ts';
import { RunReport } from '../../src/protocol/run/report.ts';
import { ProjectStore } from '../../src/store/layout.ts';
import { gang8Json } from '../support/cli.ts';
import { gang } from '../support/gang.ts';
import { filesUnder, machine } from '../support/machine.ts';
import { ROOT } from '../support/tools.ts';

const [STORED, RECORDS] = ['stored', 'records'].map((name) => join(ROOT, 'test', 'fixtures', name));

test('the present format is among the stored ones', () => {
  expect(readdirSync(STORED)).toContain(`v${FORMAT_VERSION}`);
});

test.each(readdirSync(STORED))('runs of %s open, verify, deliver and undo', async (version) => {
  const { app, act, machine, cast } = gang({ files: { 'count.txt': 'one\r\ntwo\r\nthree\r\n' }, script: {} });
  cpSync(join(STORED, version), new ProjectStore(machine.env.GANG8_HOME, machine.project).runs, {
    recursive: true,
  });
  const { runs } = await app.call('run.list', {});
  expect(runs.map(({ title, status }) => [title, status])).toEqual([
    ['waiting', 'awaiting_approval'],
    ['delivered', 'delivered'],
    ['paused', 'paused'],
  ]);
  for (const { run } of runs) RunReport.parse(await app.call('run.audit', { run, verify: true }));

  const [waiting, delivered, paused] = runs.map(({ run }) => ({ run }));
  expect((await app.call('run.diff', waiting)).diff).toContain('+notes');
  expect(await act('run.approve', waiting)).toMatchObject({ status: 'delivered' });
  expect(await act('run.undo', delivered)).toMatchObject({ status: 'undone' });
  expect(await act('run.cancel', paused)).toMatchObject({ status: 'cancelled' });
  expect(machine.files()).toEqual({
    'count.txt': 'one\r\ntwo\r\n',
    'old.txt': 'old\n',
    'docs/notes.txt': 'notes\n',
  });
  expect(cast.calls).toEqual([]);
});

test.each(readdirSync(RECORDS))('a council, a chat and a decision of %s open, and go on', async (version) => {
  const { app, machine, cast } = gang({ seats: ['ada', 'bob'], script: { lead: 'In Go.' } });
  const { folder } = new ProjectStore(machine.env.GANG8_HOME, machine.project);
  cpSync(join(RECORDS, version), folder, { recursive: true });
  const [council, chat] = ['councils', 'chats'].map(
    (kind) => readdirSync(join(folder, kind))[0].split('.')[0],
  );

  const [scored, other] = (await app.call('council.reveal', { council })).hats;
  expect([scored.score, other.score, [scored.seat, other.seat].sort()]).toEqual([7, null, ['ada', 'bob']]);
  expect(await app.call('council.answer', { council, hat: scored.hat })).toMatchObject({
    answer: 'Spaces.',
    earlier: [{ question: 'Tabs or spaces?', answer: 'Spaces.' }],
  });
  expect((await app.call('decision.list', {})).decisions).toMatchObject([
    { choice: 'Spaces', reasons: ['They look the same everywhere'] },
  ]);

  await app.call('chat.send', { chat, prompt: 'Where?' });
  await app.call('chat.poll', { chat });
  const { history } = await app.call('chat.history', { chat });
  expect(history.map(({ prompt, answer }) => [prompt, answer])).toEqual([
    ['Which do you use?', 'Tabs.'],
    ['Always?', 'Tabs.'],
    ['Where?', 'In Go.'],
  ]);
  expect(cast.calls).toEqual(['bob/lead']);
});

// These hold paths of their machine, so they are written out here.
function put(file: string, content: object | string) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
}

test('workspaces of v1 open', async () => {
  const { app, machine } = gang({ script: {} });
  put(join(machine.env.GANG8_HOME, 'workspaces', 'shop.json'), { v: 1, folder: machine.project });
  put(join(machine.env.GANG8_HOME, 'default-workspace.json'), { v: 1, name: 'shop' });
  expect(await app.call('workspace.list', {})).toEqual({
    workspaces: [{ name: 'shop', folder: machine.project, default: true, exists: true }],
  });
});

test('a dismissal of v1 opens', async () => {
  const { app, machine } = gang({ script: {} });
  const dismissal = {
    v: 1,
    id: '0a1b2c3d',
    dismissed: '2026-12-30T04:00:00.000Z',
    run: '719b6184c9',
    path: 'a.js',
    claim: 'It rounds.',
    reason: 'It should.',
    origin: 'cli',
  };
  const { folder } = new ProjectStore(machine.env.GANG8_HOME, machine.project);
  put(join(folder, 'dismissals', '0a1b2c3d.json'), dismissal);
  expect(await app.call('dismissal.list', {})).toEqual({ dismissals: [dismissal] });
});

test('what a receipt of v1 names is uninstalled', async () => {
  const user = machine();
  const cursor = join(user.home, '.cursor');
  const entry = { command: 'gang8', args: ['mcp'] };
  put(join(cursor, 'mcp.json'), { mcpServers: { gang8: entry } });
  put(join(cursor, 'commands', 'gang8-old.md'), 'Old.');
  put(join(cursor, '.gang8-receipt.json'), {
    v: 1,
    files: { 'commands/gang8-old.md': createHash('sha256').update('Old.').digest('hex') },
    folders: ['commands'],
    server: { entry, madeFile: true, madeList: true },
  });
  expect(await gang8Json(user, 'uninstall')).toMatchObject({ exit: 0 });
  expect(filesUnder(cursor)).toEqual([]);
});

test('the results of an evaluation open, with those of earlier line-ups', async () => {
  const { app, machine } = gang({ script: {} });
  const { folder } = new ProjectStore(machine.env.GANG8_HOME, machine.project);
  cpSync(join(ROOT, 'test', 'fixtures', 'evaluations', 'v1'), join(folder, 'evaluations'), {
    recursive: true,
  });
  expect(await app.call('eval.show', {})).toMatchObject({
    lineups: [{ lineup: 'b [new]', solved: 2, usd_per_solved: 0.4 }],
    earlier: [{ lineup: 'a+b [d]', solved: 2, calls: 6 }],
  });
});

import { chmodSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gang8, gang8Json } from '../support/cli.ts';
import { gang } from '../support/gang.ts';
import type { Machine } from '../support/machine.ts';
import { edit } from '../support/script.ts';

const NAMES = Array.from({ length: 200 }, (_, n) => `${String(n).padStart(3, '0')}.txt`);
const all = (text: string) => Object.fromEntries(NAMES.map((name) => [name, `${name}\n\n${text}\n`]));
const script = { lead: NAMES.map((name) => edit(name, 'old', 'new')).join('') };

/** Signals the command as soon as it has replaced the first file. */
async function interrupt(user: Machine, args: string[], signal: NodeJS.Signals) {
  const command = gang8(user, args);
  const watcher = watch(user.project, (_event, name) => {
    if (name !== NAMES[0]) return;
    command.kill(signal);
    watcher.close();
  });
  await command;
  watcher.close();
}

const isMixed = (user: Machine) =>
  new Set(NAMES.map((name) => readFileSync(join(user.project, name), 'utf8').includes('new'))).size === 2;

// On a busy machine the signal can come too late, and the attempt is made again.
const ATTEMPTS = { retry: 4 };

test('kill -9 in a delivery, then in its undo: the next command settles each', ATTEMPTS, async () => {
  const { ask, machine: user } = gang({ files: all('old'), script });
  const { run } = await ask();

  await interrupt(user, ['approve', run], 'SIGKILL');
  expect(isMixed(user)).toBe(true);
  const mine = { [NAMES[0]]: `mine\n${all('new')[NAMES[0]]}` };
  user.write(mine);
  expect((await gang8(user, ['runs'])).stderr).toContain(`your later edits to ${NAMES[0]} were kept`);
  expect(user.files()).toEqual({ ...all('old'), ...mine });
  expect(await gang8Json(user, 'show', run)).toMatchObject({
    status: 'paused',
    error: { message: expect.stringContaining(NAMES[0]) },
  });

  user.write(all('old'));
  expect(await gang8Json(user, 'approve', run)).toMatchObject({ status: 'delivered', usage: { calls: 2 } });
  expect(user.files()).toEqual(all('new'));

  await interrupt(user, ['undo', run], 'SIGKILL');
  expect(isMixed(user)).toBe(true);
  expect(await gang8Json(user, 'show', run)).toMatchObject({ status: 'delivered' });
  expect(user.files()).toEqual(all('new'));
  expect(await gang8Json(user, 'undo', run)).toMatchObject({ status: 'undone' });
  expect(user.files()).toEqual(all('old'));
});

test.each(['run.cancel', 'run.pause'])('%s during a delivery lets it finish', async (operation) => {
  const { ask, app, machine } = gang({
    files: { 'a.txt': 'old\n', 'b.txt': 'old\n' },
    script: { lead: edit('a.txt', 'old', 'new') + edit('b.txt', 'old', 'new') },
  });
  const { run, seq } = await ask();
  const begun = new Promise((resolve) => {
    const stop = app.subscribe(run, seq, {
      onEvents: (events) => events.some(({ type }) => type === 'delivery.started') && resolve(stop),
    });
  });
  await app.call('run.approve', { run });
  (await begun)();
  await app.call(operation, { run }).catch(() => {});
  expect(await app.call('run.wait', { run })).toMatchObject({ status: 'delivered' });
  expect(machine.files()).toEqual({ 'a.txt': 'new\n', 'b.txt': 'new\n' });
});

test('a read-only file stops the whole delivery, and the offer stands', async () => {
  const files = { 'a.txt': 'old\n', 'b.txt': 'old\n' };
  const { ask, approve, machine } = gang({
    files,
    script: { lead: edit('a.txt', 'old', 'new') + edit('b.txt', 'old', 'new') },
  });
  await ask();
  chmodSync(join(machine.project, 'b.txt'), 0o444);
  expect(await approve()).toMatchObject({
    exit: 1,
    error: { message: expect.stringMatching(/read-only:\n- b.txt/) },
  });
  expect(machine.files()).toEqual(files);
  chmodSync(join(machine.project, 'b.txt'), 0o644);
  expect(await approve()).toMatchObject({ status: 'delivered' });
});

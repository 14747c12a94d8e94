// Runs that earlier versions stored. scripts/record-stored-runs.mjs made them, and they never change.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../src/protocol/format-version.ts';
import { RunReport } from '../../src/protocol/report.ts';
import { ProjectStore } from '../../src/store/layout.ts';
import { gang } from '../support/gang.ts';
import { ROOT } from '../support/tools.ts';

const STORED = join(ROOT, 'test', 'fixtures', 'stored');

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

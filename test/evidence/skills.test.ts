import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { machine } from '../support/machine.ts';
import { skill } from '../support/script.ts';
import { PNG, pdf } from './documents.ts';

test("git_snapshot shows the state, changes nothing and runs nothing that the repository's config names", async () => {
  const on = machine({
    'a.txt': 'one\n',
    '.env': 'KEY=old\n',
    '.gitattributes': '* filter=spy diff=spy\n',
  }).install('git');
  const git = (...args) =>
    execa('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: on.project,
      env: on.env,
      extendEnv: false,
    });
  await git('init', '-b', 'trunk');
  await git('add', '.');
  await git('commit', '-m', 'Begin');
  const [spy, trace] = [join(on.home, 'spy'), join(on.home, 'trace')];
  writeFileSync(spy, `#!/bin/sh\necho ran >> ${trace}\n`, { mode: 0o755 });
  for (const key of [
    'core.fsmonitor',
    'core.pager',
    'filter.spy.clean',
    'diff.spy.textconv',
    'diff.external',
    'gpg.program',
  ])
    await git('config', key, spy);
  on.write({ 'a.txt': 'two\n', '.env': 'KEY=new\n', 'b.txt': 'b\n' });
  const before = on.files('base64');

  const { ask, cast } = gang({ on, script: { lead: [skill('git_snapshot', {}), 'Seen.'] } });
  await ask();
  expect(cast.prompts('lead')[1]).toMatch(
    /branch trunk[\s\S]*Begin[\s\S]*<untracked>\nb\.txt[\s\S]*-one\n\+two/,
  );
  expect(cast.prompts('lead')[1]).not.toContain('KEY=');
  expect([existsSync(trace), on.files('base64')]).toEqual([false, before]);
  // Plain git does run it, so the trace would have shown.
  await git('status');
  expect(readFileSync(trace, 'utf8')).toContain('ran');
});

test('read_file gives ranges, the text of a PDF, and a picture', async () => {
  const reads = [{ path: 'a.txt', start: 2, end: 2 }, { path: 'a.pdf' }, { path: 'a.png' }];
  const { ask, cast, events } = gang({
    files: { 'a.txt': 'one\ntwo\nthree\n', 'a.pdf': pdf('Neap tides'), 'a.png': PNG },
    script: { lead: [reads.map((args) => skill('read_file', args)).join(''), 'Seen.'] },
  });
  await ask();
  expect(cast.prompts('lead')[1]).toMatch(/lines="2-2 of 3">\ntwo\n<[\s\S]*\[page 1\]\nNeap tides/);
  expect((await events()).filter(({ role }) => role === 'lead')[1].messages.at(-1).images).toHaveLength(1);
});

test('write_file, edit_file and check_files act on the stage, and a reviewer cannot write', async () => {
  const { ask, approve, cast, machine } = gang({
    script: {
      lead: [
        skill('write_file', { path: 'a.json', content: '{\n' }) + skill('check_files', {}),
        skill('edit_file', { path: 'a.json', search: '{', replace: '{}' }),
        'Done.',
      ],
      reviewer: [skill('write_file', { path: 'b.txt', content: 'b' }), '{"verdict": "PASS"}'],
    },
  });
  await ask();
  expect(cast.prompts('lead')[1]).toContain('syntax on a.json: failed');
  expect(cast.prompts('reviewer')[1]).toContain('status="refused"');
  expect(machine.files()).toEqual({});
  await approve();
  expect(machine.files()).toEqual({ 'a.json': '{}\n' });
});

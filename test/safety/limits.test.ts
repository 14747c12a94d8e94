import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { artifact, edit, skill } from '../support/script.ts';

test('a request past its limit starts no run', async () => {
  const { ask, app } = gang({ script: {} });
  await expect(ask('x'.repeat(2_000_001))).rejects.toThrow('the limit is 2,000,000 characters');
  expect(await app.call('run.list', {})).toEqual({ runs: [] });
});

test('a file past its limit is not read', async () => {
  const { ask, cast, machine } = gang({
    files: { 'big.txt': '' },
    script: { lead: [skill('read_file', { path: 'big.txt' }), 'Done.'] },
  });
  truncateSync(join(machine.project, 'big.txt'), 32 * 2 ** 20 + 1);
  await ask();
  expect(cast.prompts('lead')[1]).toContain('larger than the limit of 32 MB');
});

const block = '<<<<<<< SEARCH\na\n=======\na\n>>>>>>> REPLACE\n';

test.each([
  ['a reply', () => 'x'.repeat(32_000_001), 'the limit for a reply is 32,000,000'],
  [
    'a changeset',
    () => Array.from({ length: 10_001 }, (_, n) => artifact(`${n}.txt`, 'x\n')).join(''),
    'limit of 10,000 files',
  ],
  ['an edit', () => `EDIT: a.txt\n${block.repeat(1001)}END EDIT\n`, 'limit of 1,000 blocks'],
  ['a path', () => edit('a'.repeat(1025), 'a', 'b'), 'at most 1024 characters'],
  ['nesting', () => `SKILL: read_file {"path": ${'['.repeat(9999)}${']'.repeat(9999)}}\n`, 'limit of 64'],
])('%s past its limit is refused by name', async (_name, lead, message) => {
  const report = await gang({ seats: ['a'], files: { 'a.txt': 'a\n' }, script: { lead } }).ask();
  expect(report).toMatchObject({
    status: 'failed',
    pending: null,
    error: { message: expect.stringContaining(message) },
  });
});

import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gang8, gang8Json } from '../support/cli.ts';
import { gang } from '../support/gang.ts';
import { machine } from '../support/machine.ts';

const byKey = ({ settings }) => Object.fromEntries(settings.map(({ key, ...rest }) => [key, rest]));

/** The operations, on a config written by hand. */
function configured(text: string, env = {}) {
  const { app, machine: user } = gang({ script: {} });
  Object.assign(user.configure(text).env, env);
  return { app, text: () => readFileSync(user.configFile, 'utf8') };
}

test('config show says where each value came from', async () => {
  const user = machine().configure('# mine\nlimits:\n  calls: 7\n  usd: 1\ncommands: { timeout: 90s }\n');
  user.env.OPENAI_API_KEY = 'plain-looking-value';
  const shown = await gang8Json(user, 'config', 'show', '--usd', '2', '--backend', 'mock');
  expect(byKey(shown)).toMatchObject({
    configFile: { value: user.configFile, source: 'environment', where: 'GANG8_CONFIG' },
    backend: { value: 'mock', source: 'flag' },
    'limits.calls': { value: 7, source: 'file', where: `${user.configFile}:3` },
    'limits.time': { value: '2h', source: 'default' },
    'limits.usd': { value: 2, source: 'flag', where: '--usd' },
    'commands.timeout': { value: '90s', source: 'file' },
    'keys.OPENAI_API_KEY': { value: '(hidden)', source: 'environment' },
  });
  expect((await gang8(user, ['config', 'show'])).stdout).toMatch(/^limits\.calls +7 +config\.yaml:3$/m);
});

test('config show hides whatever is like a key, and no more', async () => {
  const { app } = configured(
    JSON.stringify({
      seats: {
        a: {
          kind: 'openai',
          model: 'm',
          maxTokens: 9,
          apiKeyEnv: 'MY_KEY',
          baseUrl: 'http://me:SHH1@host/v1?k=SHH2',
        },
        b: {
          kind: 'command',
          command: [
            'env',
            'X=SHH3',
            'wrap',
            '--api-key',
            'SHH4',
            '--token=SHH5',
            '-H',
            'A: SHH6',
            'SHH7-known-key',
            '-v',
          ],
        },
      },
      commands: { allow: ['npm test', 'deploy --password SHH8 now', `use ghp_${'SHH9'.repeat(6)}`] },
      web: { search: { kind: 'brave', apiKeyEnv: 'BSAx-SHH10' } },
    }),
    { MY_KEY: 'SHH7-known-key' },
  );
  const shown = await app.call('config.show', {});
  expect(JSON.stringify(shown)).not.toContain('SHH');
  expect(byKey(shown)).toMatchObject({
    'seats.a.baseUrl': { value: 'http://(hidden)@host/v1?k=(hidden)' },
    'seats.a.apiKeyEnv': { value: 'MY_KEY' },
    'seats.a.maxTokens': { value: 9 },
    'seats.b.command': { value: expect.arrayContaining(['wrap', '--api-key', '-v']) },
    'commands.allow': { value: ['npm test', 'deploy --password (hidden) now', 'use (hidden)'] },
  });
});

test('config set keeps comments, reaches ids with dots, and saves nothing that is invalid', async () => {
  const { app, text } = configured(
    '# top\nseats:\n  gpt-5.1: { kind: mock }\nlimits:\n  calls: 7 # few\n  usd: 1\n',
  );
  await app.call('config.set', { key: 'limits.calls', value: 9 });
  await app.call('config.set', { key: 'limits.usd', value: null });
  await app.call('config.set', { key: 'seats.gpt-5.1.family', value: 'x' });
  await app.call('config.set', { key: 'commands.allow', value: ['npm test'] });
  const expected =
    '# top\nseats:\n  gpt-5.1: { kind: mock, family: x }\nlimits:\n  calls: 9 # few\ncommands:\n  allow: [ npm test ]\n';
  expect(text()).toBe(expected);
  for (const [key, value, message] of [
    ['limits.cals', 1, 'did you mean calls?'],
    ['limits.calls', 'many', 'expected number'],
    ['limits.usd', null, 'does not set limits.usd'],
    ['commands.allow.x', 1, 'commands.allow is a list'],
    ['limits..calls', 1, 'dotted key'],
  ])
    await expect(app.call('config.set', { key, value })).rejects.toMatchObject({
      problem: { code: 'usage', message: expect.stringContaining(message) },
    });
  expect(text()).toBe(expected);
});

test('config set creates the file, and mends a faulty one', async () => {
  const user = machine();
  const { config } = await gang8Json(user, 'config', 'set', 'limits.usd', '2.5');
  expect(readFileSync(config, 'utf8')).toContain('usd: 2.5');
  const faulty = configured('limits: { calls: many }\n');
  await faulty.app.call('config.set', { key: 'limits.calls', value: 3 });
  expect(faulty.text()).toBe('limits: { calls: 3 }\n');
});

test('a workspace is reached by --cwd, and the default never stands in for a project', async () => {
  const { machine: user, ask } = gang({ script: { lead: 'Yes.' } });
  const { run } = await ask();
  const other = join(user.folder, 'other');
  mkdirSync(join(other, 'api'), { recursive: true });
  await gang8(user, ['workspace', 'add', 'API']);
  expect((await gang8Json(user, 'workspace', 'use', 'api')).workspaces).toEqual([
    { name: 'api', folder: user.project, default: true, exists: true },
  ]);
  const runsIn = (cwd: string, ...args: string[]) => gang8(user, ['runs', '--json', ...args], { cwd });
  const [named, elsewhere, atHome, ambiguous] = await Promise.all([
    runsIn(user.bin, '--cwd', 'api'),
    runsIn(other),
    runsIn(user.home),
    runsIn(other, '--cwd', 'api'),
  ]);
  expect(named).toMatchObject({ stdout: expect.stringContaining(run), stderr: '' });
  expect(JSON.parse(elsewhere.stdout).runs).toEqual([]);
  expect(atHome).toMatchObject({
    stdout: expect.stringContaining(run),
    stderr: expect.stringContaining(user.project),
  });
  expect(ambiguous).toMatchObject({ exitCode: 2, stdout: expect.stringContaining('both a folder') });

  rmSync(user.project, { recursive: true });
  expect(await runsIn(user.home)).toMatchObject({ exitCode: 2, stdout: expect.stringContaining('is gone') });
  const removed = await gang8(user, ['workspace', 'remove', 'api', '--json'], { cwd: user.home });
  expect(JSON.parse(removed.stdout).workspaces).toEqual([]);
});

test('a name is not given twice, nor to what is no folder', async () => {
  const { app, machine: user } = gang({ script: {} });
  await app.call('workspace.add', { workspace: 'a' });
  await expect(app.call('workspace.add', { workspace: 'a', folder: user.home })).rejects.toThrow('already');
  await expect(app.call('workspace.add', { workspace: 'b', folder: 'nowhere' })).rejects.toThrow(
    'not a folder',
  );
  await expect(app.call('workspace.add', { workspace: '../b' })).rejects.toThrow('letters');
  await expect(app.call('workspace.use', { workspace: 'b' })).rejects.toThrow('no workspace named "b"');
});

// The CLI as people install it, away from the checkout.
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.ts';
import { copySources } from '../support/sources.ts';
import { ROOT } from '../support/tools.ts';

/** npm keeps this machine's settings, for the registry and its cache. */
const npm = (cwd: string, ...args: string[]) =>
  execa('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd });

const WAYS = {
  async tarball(source: string) {
    symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'), 'junction');
    return join(source, (await npm(source, 'pack')).stdout.trim().split('\n').at(-1));
  },
  async git(source: string) {
    const git = (...args) =>
      execa(
        'git',
        ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', '-c', 'commit.gpgsign=false', ...args],
        { cwd: source },
      );
    await git('init', '-q');
    await git('add', '.');
    await git('commit', '-qm', 'All');
    return `git+${pathToFileURL(source)}`;
  },
};

test.each(Object.keys(WAYS))(
  'installed from a %s, it runs a goal with nothing of the checkout',
  async (way) => {
    const [source, user] = [machine(), machine()];
    copySources(source.project);
    const prefix = join(user.folder, 'global');
    await npm(user.home, 'install', '--global', '--prefix', prefix, await WAYS[way](source.project));
    source.remove();

    const program = process.platform === 'win32' ? join(prefix, 'gang8.cmd') : join(prefix, 'bin', 'gang8');
    const gang8 = async (...args) =>
      JSON.parse(
        (await execa(program, [...args, '--json'], { cwd: user.project, env: user.env, extendEnv: false }))
          .stdout,
      );
    expect(await gang8('goal', '--backend', 'mock', 'add a rate limiter')).toMatchObject({
      status: 'awaiting_approval',
    });
    expect((await gang8('runs')).runs).toHaveLength(1);
    expect((await gang8('teams')).teams).not.toEqual([]);

    const installed = readdirSync(prefix, { recursive: true }).join('\n');
    expect(installed).toContain('THIRD-PARTY-LICENSES.txt');
    expect(installed).not.toMatch(/\.(map|tsx?)$|gang-of-8.node_modules/m);
  },
  300_000,
);

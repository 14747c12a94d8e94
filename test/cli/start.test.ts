import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.ts';
import { copySources } from '../support/sources.ts';
import { ROOT } from '../support/tools.ts';

test('with no editor, npm start builds and shows a mock goal through to its diff; with arguments it is the CLI; a linked code-server is called where it lies', async () => {
  const user = machine();
  copySources(user.project);
  symlinkSync(join(ROOT, 'node_modules'), join(user.project, 'node_modules'), 'junction');
  const start = (...args) =>
    execaNode('scripts/start.mjs', args, {
      cwd: user.project,
      env: user.env,
      extendEnv: false,
      nodeOptions: [],
    });

  expect((await start()).stdout).toMatch(
    /Demonstration.*Waiting for your approval.*\+export function createLimiter/s,
  );
  expect(existsSync(join(user.project, '.tools', 'sample', 'src', 'server.js'))).toBe(true);
  expect(JSON.parse((await start('ask', '--backend', 'mock', '--json', 'why?')).stdout)).toMatchObject({
    status: 'answered',
  });

  if (process.platform === 'win32') return;
  const [launcher, links] = [join(user.project, 'code-server'), join(user.project, 'links')];
  writeFileSync(launcher, '#!/bin/sh\necho "$0"\n', { mode: 0o755 });
  writeFileSync(join(user.project, 'scripts', 'package.mjs'), '');
  mkdirSync(links);
  symlinkSync(launcher, join(links, 'code-server'));
  user.env.PATH = `${links}${delimiter}${user.env.PATH}`;
  expect((await start()).stdout).toBe(realpathSync(launcher));
});

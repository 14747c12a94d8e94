// Agents, scripts and terminals.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { withSeats } from '../../support/cli.ts';
import { artifact } from '../../support/script.ts';

import type { Neighbourhood } from './neighbourhood.ts';

export function programTests(shared: Neighbourhood) {
  test("an agent's tool asks the person first, and its change waits for them", async () => {
    const { user, editor, inside } = shared;
    await withSeats(user, { lead: artifact('c.txt', 'c\n') });
    const using = inside(async ({ vscode }) => {
      const { content } = await vscode.lm.invokeTool('gang8_ask', { input: { prompt: 'Write c.' } });
      return JSON.parse(content[0].value);
    });
    await editor.page
      .locator('.monaco-dialog-box', { hasText: 'Write c.' })
      .getByRole('button', { name: 'Yes' })
      .click();
    expect(await using).toMatchObject({ status: 'awaiting_approval', files: [{ path: 'c.txt' }] });
    await editor.notification(`"Write c.", begun by the editor's agent, needs you`).waitFor();
    expect(user.files()).not.toHaveProperty(['c.txt']);
  });

  test('HTTP is served once the person says so, and until the setting is off', async () => {
    const { editor, inside, set } = shared;
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await editor.command('Gang of 8: Show the HTTP Address and Token');
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Serve' }).click();
    await editor.notification('Serving').getByRole('button', { name: 'Copy Both' }).click();
    const copied = () => inside(({ vscode }) => vscode.env.clipboard.readText());
    await expect.poll(copied).toContain('token');
    const { url, token } = JSON.parse(await copied());

    expect((await fetch(`${url}/runs`)).status).toBe(401);
    const answer = await fetch(`${url}/runs`, { headers: { authorization: `Bearer ${token}` } });
    expect((await answer.json()).runs[0]).toMatchObject({ title: 'Write c.' });
    await set('gangOf8.http.enabled', false);
    await expect
      .poll(() =>
        fetch(`${url}/health`).then(
          () => 'open',
          () => 'closed',
        ),
      )
      .toBe('closed');

    await set('gangOf8.http.port', 'eighty');
    await set('gangOf8.http.enabled', true);
    await editor.notification('"eighty" is no port').waitFor();
    await set('gangOf8.http.enabled', false);
  });

  test('a run is exported as a patch, and cancelled only after a confirmation', async () => {
    const { user, editor, inside, pick } = shared;
    await editor.command('Gang of 8: Export Run');
    await pick('Write c.');
    await pick('Patch');
    await expect.poll(() => editor.page.locator('.quick-input-box input').inputValue()).toMatch(/\.patch$/);
    await editor.page.keyboard.press('Enter');
    await editor.notification('Saved gang8-').waitFor();
    expect(Object.entries(user.files()).find(([path]) => path.endsWith('.patch'))[1]).toContain(
      '+++ b/c.txt',
    );

    const status = async () => (await inside(({ gang }) => gang.call('run.show', { run: 'latest' }))).status;
    await editor.command('Gang of 8: Cancel Run');
    await pick('Write c.');
    const end = editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'End the Run' });
    await end.waitFor();
    expect(await status()).toBe('awaiting_approval');
    await end.click();
    await expect.poll(status).toBe('cancelled');
  });

  test.runIf(process.platform !== 'win32')(
    'the gang8 command runs with no Node on the PATH, and spares a foreign file',
    async () => {
      const { user, editor } = shared;
      const command = join(user.home, '.local', 'bin', 'gang8');
      mkdirSync(join(command, '..'), { recursive: true });
      writeFileSync(command, 'mine');
      await editor.command('Gang of 8: Install the gang8 Command');
      await editor.notification('did not make it').waitFor();
      expect(readFileSync(command, 'utf8')).toBe('mine');

      rmSync(command);
      await editor.command('Gang of 8: Install the gang8 Command');
      await editor.notification('gang8 is ready').waitFor();
      const env = { ...user.env, PATH: join(command, '..') };
      const { stdout } = await execa('gang8', ['runs', '--json'], {
        cwd: user.project,
        env,
        extendEnv: false,
      });
      expect(JSON.parse(stdout).runs[0]).toMatchObject({ title: 'Write c.' });
      await editor.command('Gang of 8: Uninstall the gang8 Command');
      await expect.poll(() => existsSync(command)).toBe(false);
    },
  );
}

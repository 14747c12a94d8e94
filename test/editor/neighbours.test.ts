// Beside other extensions and programs: their models, the API, the tools, HTTP and the command.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { gang8Json, withSeats } from '../support/cli.ts';
import { Editor, hasEditor } from '../support/editor.ts';
import { filesUnder, Machine } from '../support/machine.ts';
import { modelServer } from '../support/model-server.ts';
import { installDriver, installExample, installExtension } from '../support/other-extensions.ts';
import { proxyTo } from '../support/proxy.ts';
import { artifact, PASS } from '../support/script.ts';

const KEY = 'a-key-typed-into-the-editor';

/** It offers a language model, as Copilot does. */
const PROVIDER = `
  const model = { id: 'gpt-5', name: 'GPT', family: 'gpt-5', version: '1', maxInputTokens: 64000, maxOutputTokens: 4000, capabilities: { imageInput: true } };
  exports.activate = () => vscode.lm.registerLanguageModelChatProvider('acme', {
    provideLanguageModelChatInformation: async () => [model],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      const picture = messages.flatMap(({ content }) => content).find(({ mimeType }) => mimeType);
      const heard = JSON.stringify(messages).includes('Which seat?');
      const news = picture ? 'saw ' + picture.data.length + ' bytes of ' + picture.mimeType : heard ? 'heard it.' : 'is ready.';
      for (const piece of ['The editor ', news]) progress.report(new vscode.LanguageModelTextPart(piece));
    },
  });`;

describe.runIf(hasEditor)('with neighbours in a real editor', () => {
  let user: Machine;
  let editor: Editor;
  let inside: ReturnType<typeof installDriver>;
  const pick = (text: string) =>
    editor.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();
  const set = (name: string, value: unknown) =>
    inside(
      ({ vscode }, key, to) => vscode.workspace.getConfiguration().update(key, to ?? undefined, true),
      name,
      value,
    );
  const finished = (input: object) =>
    inside(
      async ({ gang }, given) => gang.call('run.wait', { run: (await gang.call('run.start', given)).run }),
      input,
    );

  beforeAll(async () => {
    user = new Machine({ 'a.txt': 'a\n' }).configure({ seats: {} });
    installExtension(user, 'provider', PROVIDER, {
      languageModelChatProviders: [{ vendor: 'acme', displayName: 'Acme' }],
    });
    installExample(user);
    inside = installDriver(user);
    editor = await Editor.open(user, { settings: { 'http.noProxy': ['elsewhere.test'] } });
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await editor.screenshot(`failed ${task.name}`);
    await inside(({ vscode, kept }) => {
      for (const registration of kept.registered?.splice(0) ?? []) registration.dispose();
      return Promise.all(
        ['notifications.clearAll', 'workbench.action.closeAllEditors'].map((name) =>
          vscode.commands.executeCommand(name),
        ),
      );
    });
  });
  afterAll(async () => {
    await editor?.close();
    user.remove();
  });

  test("set-up seats the editor's model, and a stored key reaches its provider through the editor's proxy", async () => {
    const provider = await modelServer(() => PASS);
    const proxy = await proxyTo(provider.url);
    user.configure({
      bench: { remote: { kind: 'openai', baseUrl: provider.url, model: 'glm', apiKeyEnv: 'MY_KEY' } },
      roles: { lead: 'editor-openai' },
    });
    await set('http.proxy', proxy.url);

    await editor.command('Gang of 8: Set Up Seats');
    await pick('Store a key');
    await pick('MY_KEY');
    await editor.page.locator('.quick-input-box input[type=password]').fill(KEY);
    await editor.page.keyboard.press('Enter');
    await editor.page.locator('.quick-input-list').getByText('remote, editor-openai').waitFor();
    await editor.screenshot('set-up');
    await pick('Recommended roster');
    await editor.notification('The roster is remote and editor-openai').waitFor();
    expect(parse(readFileSync(user.configFile, 'utf8')).seats['editor-openai']).toEqual({
      kind: 'vscode',
      vendor: 'acme',
      model: 'gpt-5',
    });

    await editor.request('Gang of 8: Ask', 'Which seat?');
    await expect
      .poll(() => gang8Json(user, 'show', 'latest'))
      .toMatchObject({
        status: 'answered',
        answer: 'The editor heard it.',
        check: { outcome: 'passed', reviewers: ['remote'] },
      });
    expect(provider.requests.map(({ headers }) => headers.authorization)).toEqual([
      `Bearer ${KEY}`,
      `Bearer ${KEY}`,
    ]);
    expect(proxy.tunnels).not.toEqual([]);
    await set('http.proxy', null);

    await expect(finished({ prompt: `Is ${KEY} valid?` })).rejects.toThrow('holds the key MY_KEY');
    const ours = [...filesUnder(user.env.GANG8_HOME), ...filesUnder(user.home), user.configFile];
    expect(ours.filter((file) => readFileSync(file, 'latin1').includes(KEY))).toEqual([]);
    expect((await gang8Json(user, 'seats')).seats.map(({ health }) => health.state)).toEqual([
      'logged_out',
      'missing',
    ]);
  });

  test("a picture reaches the editor's model", async () => {
    const picture = await editor.page.screenshot({
      path: join(user.project, 'p.png'),
      clip: { x: 0, y: 0, width: 9, height: 9 },
    });
    user.configure({ seats: { seeing: { kind: 'vscode', vendor: 'acme', vision: true } } });
    expect(await finished({ prompt: 'Look.', attach: [{ kind: 'path', path: 'p.png' }] })).toMatchObject({
      answer: `The editor saw ${picture.length} bytes of image/png`,
    });
  });

  test("the example's seat reviews, its gate sends work back, and its section and action are in the panel", async () => {
    const cast = await withSeats(
      user,
      { lead: [artifact('hi.js', 'debugger;\n'), artifact('hi.js', 'alert(1);\n')] },
      { ids: ['ada'] },
    );
    const { seats } = JSON.parse(readFileSync(user.configFile, 'utf8'));
    const canned = { kind: 'extension', provider: 'example.canned', options: { reply: PASS } };
    user.configure({ seats: { ...seats, canned } });

    await editor.command('Example: Ask the Gang for a Greeting');
    await editor.notification('Example: the run is awaiting approval').waitFor();
    expect(cast.prompts('lead').at(-1)).toContain('Line 1 is a debugger statement');
    await editor.row('Runs', 'Write a greeting').click();
    await editor.panel.getByText('begun by Example through the extension API').waitFor();
    await editor.panel
      .locator('section', { hasText: 'from example.commit-message' })
      .getByText('Reviewed-by: canned')
      .waitFor();
    await editor.screenshot('example extension');
    await editor.panel.getByRole('button', { name: 'Open as a Patch' }).click();
    await editor.page.locator('.view-line', { hasText: '+alert(1);' }).waitFor();
    await inside(({ vscode }) =>
      vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor'),
    );

    expect((await gang8Json(user, 'seats')).seats[1].health).toEqual({
      state: 'missing',
      detail: expect.stringContaining('Ask in the editor'),
    });
  });

  test('another extension hears every event, and may neither decide, configure nor leave the project', async () => {
    const heard = await inside(async ({ gang }) => {
      const { seq } = await gang.call('run.show', { run: 'latest' });
      const seen = [];
      await new Promise((resolve) =>
        gang.subscribe('latest', 1, (event) => seen.push(event.seq) === seq - 1 && resolve()),
      );
      return { version: gang.version, seen, seq };
    });
    expect(heard).toMatchObject({ version: 1, seen: Array.from({ length: heard.seq - 1 }, (_, n) => n + 2) });

    for (const [name, input, code] of [
      ['run.approve', { run: 'latest' }, 'forbidden'],
      ['seat.enable', { seat: 'ada', enabled: false }, 'forbidden'],
      ['run.start', { prompt: 'Copy it.', to: user.home }, 'forbidden'],
      ['run.start', {}, 'usage'],
      ['constructor', {}, 'usage'],
    ])
      await expect(inside(({ gang }, ...call) => gang.call(...call), name, input)).rejects.toMatchObject({
        code,
      });
    await expect(inside(({ gang }) => gang.registerGate({ id: 'syntax', check() {} }))).rejects.toThrow(
      'needs an id',
    );
    await expect(
      inside(({ gang }) => gang.registerGate({ id: 'example.no-debugger', check() {} })),
    ).rejects.toThrow('already');
  });

  test("a gate that throws denies, and a section's text is as harmless as a seat's", async () => {
    await withSeats(user, { lead: artifact('b.txt', 'b\n') }, { limits: { repairs: 0 } });
    await inside(({ gang, kept }) => {
      const broken = () => JSON.parse('{');
      const render = () =>
        '<script>1</script> ![a](http://127.0.0.1:1/a.png) [b](command:gangOf8.approve) The end.';
      kept.registered = [
        gang.registerGate({ id: 'test.broken', check: broken }),
        gang.registerPanelSection({ id: 'test.broken', title: 'Broken', render: broken }),
        gang.registerPanelSection({ id: 'test.hostile', title: 'Hostile', render }),
      ];
    });
    const { run, ...report } = await finished({ prompt: 'Write b.' });
    expect(report).toMatchObject({
      pending: null,
      error: { message: expect.stringContaining('The gate itself broke') },
    });

    await inside(({ vscode }, id) => vscode.commands.executeCommand('gangOf8.showRun', id), run);
    await editor.panel.getByText('It could not be shown').waitFor();
    const section = editor.panel.locator('section', { hasText: 'The end.' });
    await section.waitFor();
    expect(await section.locator('script, img, a[href^="command:"]').count()).toBe(0);
  });

  test("an agent's tool asks the person first, and its change waits for them", async () => {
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
    await editor.notification('"Write c." needs you').waitFor();
    expect(user.files()).not.toHaveProperty(['c.txt']);
  });

  test('HTTP is served once the person says so, and until the setting is off', async () => {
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
  });

  test('a run is exported as a patch, and cancelled only after a confirmation', async () => {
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
});

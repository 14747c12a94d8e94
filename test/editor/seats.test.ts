import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { gang8Json } from '../support/cli.ts';
import { Editor, hasEditor } from '../support/editor.ts';
import { filesUnder, type Machine, machine } from '../support/machine.ts';
import { modelServer } from '../support/model-server.ts';
import { proxyTo } from '../support/proxy.ts';
import { PASS } from '../support/script.ts';

const KEY = 'a-key-typed-into-the-editor';

/** Another extension that offers a language model, as Copilot does. */
function installProvider(user: Machine) {
  const folder = join(user.folder, 'editor', 'extensions', 'test.provider-1.0.0');
  const manifest = {
    name: 'provider',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.104.0' },
    main: 'main.js',
    activationEvents: ['*'],
    contributes: { languageModelChatProviders: [{ vendor: 'acme', displayName: 'Acme' }] },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  writeFileSync(
    join(folder, 'main.js'),
    `const vscode = require('vscode');
    const model = { id: 'gpt-5', name: 'GPT', family: 'gpt-5', version: '1', maxInputTokens: 64000, maxOutputTokens: 4000, capabilities: {} };
    exports.activate = () => vscode.lm.registerLanguageModelChatProvider('acme', {
      provideLanguageModelChatInformation: async () => [model],
      provideTokenCount: async () => 1,
      async provideLanguageModelChatResponse(_model, messages, _options, progress) {
        const heard = JSON.stringify(messages).includes('Which seat?');
        for (const piece of ['The editor ', heard ? 'heard it.' : 'is ready.']) progress.report(new vscode.LanguageModelTextPart(piece));
      },
    });`,
  );
}

test.runIf(hasEditor)(
  "set-up seats the editor's model, and a stored key reaches its provider through the editor's proxy",
  async () => {
    const user = machine({ 'a.txt': 'a\n' });
    const provider = await modelServer(() => PASS);
    const proxy = await proxyTo(provider.url);
    user.configure({
      bench: { remote: { kind: 'openai', baseUrl: provider.url, model: 'glm', apiKeyEnv: 'MY_KEY' } },
      roles: { lead: 'editor-openai' },
    });
    installProvider(user);
    const editor = await Editor.open(user, {
      settings: { 'http.proxy': proxy.url, 'http.noProxy': ['elsewhere.test'] },
    });
    onTestFinished(editor.close);
    const pick = (text: string) =>
      editor.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();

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
    const ours = [...filesUnder(user.env.GANG8_HOME), ...filesUnder(user.home), user.configFile];
    expect(ours.filter((file) => readFileSync(file, 'latin1').includes(KEY))).toEqual([]);
    expect((await gang8Json(user, 'seats')).seats.map(({ health }) => health.state)).toEqual([
      'logged_out',
      'missing',
    ]);
  },
);

import { expect, test } from 'vitest';
import { gang8Json } from '../../support/cli.ts';
import type { sharedEditor } from '../../support/editor/editor.ts';
import { modelServer } from '../../support/stand-ins/model-server.ts';
import { bareBench, installSubscription } from '../../support/stand-ins/subscription.ts';

export function firstStepsTests(shared: ReturnType<typeof sharedEditor>) {
  const pick = (text: string) =>
    shared.editor.page.locator('.quick-input-list .monaco-list-row', { hasText: text }).first().click();
  const press = (dialog: string, name: string) =>
    shared.editor.dialog(dialog).getByRole('button', { name }).click();

  test('with no seat, Ask leads to one and goes on, and Escape loses no word', async () => {
    const { machine, editor } = shared;
    const server = await modelServer(() => 'From the server.', { '/v1/models': { data: [{ id: 'tiny' }] } });
    machine.configure({ bench: bareBench(machine) });
    const box = editor.page.locator('.quick-input-box input');
    await editor.command('Gang of 8: Ask');
    await editor.page.locator('.quick-input-title:visible', { hasText: 'Ask' }).waitFor();
    await box.fill('my first question');
    await editor.page.keyboard.press('Escape');
    await editor.command('Gang of 8: Ask');
    await expect.poll(() => box.inputValue()).toBe('my first question');
    await editor.page.keyboard.press('Enter');

    await press('No model is set up yet', 'Add a Seat');
    await pick('Another server');
    await editor.answerBox('Add a Seat', `${server.url}/v1`);
    await pick('tiny');
    await editor.panel.getByText('From the server.').first().waitFor();
    expect(server.requests.at(-1).text).toContain('my first question');
  });

  test.runIf(process.platform !== 'win32')(
    'in chat, a subscription is logged in and gets a checker',
    async () => {
      const { machine, editor } = shared;
      const subscription = installSubscription(machine);
      const reply = await editor.chat('@gang who is there?');
      await press('claude is not logged in', 'Log In to claude');
      const waiting = editor.notification('Press Enter in the terminal to log in to claude');
      await waiting.waitFor();
      await editor.page.locator('.xterm-rows', { hasText: 'claude auth login' }).waitFor();
      subscription.logIn();
      await waiting.getByRole('button', { name: 'Continue' }).click();
      await press('Only claude is ready', 'Add a Checker');
      await reply.getByText('claude-checker is of the same family').waitFor();
      await editor
        .row('Roster', 'claude-checker')
        .filter({ hasText: 'same family' })
        .waitFor({ state: 'attached' });
      await editor.screenshot('a checker of the same family');
      await editor.command('Terminal: Kill All Terminals');

      await gang8Json(machine, 'seats', 'remove', 'claude-checker');
      await editor.command('Gang of 8: Set Up Seats');
      await editor.page
        .locator('.quick-input-list')
        .getByText('claude-checker (sonnet, same family as claude)')
        .waitFor();
      await editor.page.keyboard.press('Escape');
      await editor.view('Roster').getByText('Only claude is ready').waitFor();
      await editor.row('Roster', 'lead').hover();
      await editor.row('Roster', 'lead').getByLabel('Add a Second Model').click();
      await editor.row('Roster', 'claude-checker').waitFor({ state: 'attached' });
    },
  );

  test('the demonstration is one button away, and the request is kept for later', async () => {
    const { machine, editor } = shared;
    machine.configure({ bench: bareBench(machine) });
    await editor.request('Gang of 8: Ask', 'for later');
    await editor.dialog('No model is set up yet').waitFor();
    await editor.screenshot('no seat');
    await press('No model is set up yet', 'Try the Demonstration');
    await editor.comment('This is not the work of a model').waitFor();
    await editor.command('Gang of 8: Ask');
    await expect.poll(() => editor.page.locator('.quick-input-box input').inputValue()).toBe('for later');
    await editor.page.keyboard.press('Escape');
  });
}

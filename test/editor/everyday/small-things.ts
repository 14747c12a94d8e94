import { expect, test } from 'vitest';
import { gang8Json } from '../../support/cli.ts';
import type { sharedEditor } from '../../support/editor/editor.ts';
import { artifact, held, ownFile, plan, says } from '../../support/script.ts';

export function smallThingsTests(shared: ReturnType<typeof sharedEditor>) {
  test('of two failed packages one is reassigned by a double click, and a stopped one is not writing', async () => {
    const { machine, editor, seats } = shared;
    machine.configure({ seats: seats.seats });
    seats.cast.script = {
      architect: plan({ x: { owner: 'bob' }, y: { owner: 'cy' } }),
      author: 'I could not.',
    };
    await editor.request('Gang of 8: Start Goal', 'two fail');
    await editor.panel.locator('header').getByText('Packages x and y failed').waitFor();
    await editor.panel.locator('.package-details').getByText('No usable reply for package x').waitFor();
    await editor.screenshot('two failed packages');

    seats.cast.script = { author: held(ownFile) };
    seats.cast.heard.length = 0;
    await editor.panel.getByLabel('Owner').selectOption('ada');
    await editor.panel.getByRole('button', { name: 'Reassign' }).dblclick();
    await expect.poll(() => seats.cast.calls).toEqual(['ada/author:x']);
    await editor.panel.getByRole('button', { name: 'Stop' }).click();
    await editor.panel.locator('.package', { hasText: 'stopped · ada' }).waitFor();
    expect(await editor.panel.locator('.package.failed').count()).toBe(1);

    await editor.row('Runs', 'two fail').filter({ hasText: 'Paused' }).hover();
    await editor.row('Runs', 'two fail').getByLabel('Resume').dblclick();
    await expect.poll(() => seats.cast.calls).toContain('cy/author:y');
    expect(await editor.notification('at work already').count()).toBe(0);
    await editor.panel.getByRole('button', { name: 'Stop' }).click();
    await editor.panel.getByRole('button', { name: 'Resume', exact: true }).waitFor();
  });

  test('a lost member keeps its card; its run is found by late words, deleted by name, and still counted', async () => {
    const { machine, editor, seats } = shared;
    const take = (text: string) => says(text, { confidence: 0.9, done: true });
    seats.cast.script = {
      panelist: take('So it is.'),
      'cy/panelist': [take('Said before leaving.'), { fail: 'crashed' }],
      synthesizer: 'Agreed.',
    };
    await gang8Json(machine, 'ask', '--mode', 'conclave', `Debate ${'at length, '.repeat(20)}the zebra`);
    await editor.request('Gang of 8: Search Runs', 'zebra');
    await editor.row('Runs', '1 matching "zebra"').waitFor();
    await editor.row('Runs', 'Debate at length').click();
    const card = editor.panel.locator('.takes article', { hasText: 'Said before leaving.' });
    await card.getByText('It dropped out').waitFor();
    const box = editor.page.locator('.quick-input-box input:visible');
    await editor.panel.getByRole('button', { name: 'Record Decision' }).click();
    await box.fill('Half a thought');
    await box.press('Escape');
    await editor.panel.getByRole('button', { name: 'Record Decision' }).click();
    await expect.poll(() => box.inputValue()).toBe('Half a thought');
    await box.press('Escape');
    const total = async () => {
      await editor.panel.getByText('Spending by day').click();
      return editor.panel.locator('tr', { hasText: 'In all' }).innerText();
    };
    const spent = await total();

    await editor.row('Runs', 'Debate at length').click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Delete Run' }).hover();
    await editor.page.keyboard.press('Enter');
    await editor.dialog('Delete "Debate at length').getByRole('button', { name: 'Delete' }).click();
    await editor.row('Runs', 'Debate at length').waitFor({ state: 'detached' });
    await editor.row('Runs', 'two fail').click();
    await editor.panel.getByRole('heading', { name: 'two fail' }).waitFor();
    expect(await total()).toBe(spent);
    await editor.view('Runs').hover();
    await editor
      .view('Runs')
      .getByLabel(/^Clear/)
      .click();
  });

  test("a failed test's notification has its gist, and not its log", async () => {
    const { machine, editor, seats } = shared;
    const commands = { sandbox: 'none', test: 'node t.cjs', allow: ['node t.cjs'] };
    machine.configure({ seats: seats.seats, commands, limits: { repairs: 0 } });
    seats.cast.script = { lead: artifact('t.cjs', "require('node:assert').equal(1, 2);\n") };
    await editor.request('Gang of 8: Ask', 'break it');
    const notice = editor.notification('The tests gate failed');
    expect(await notice.innerText()).not.toContain('node:internal');
    await editor.panel.locator('pre', { hasText: 'node:internal' }).waitFor({ state: 'attached' });
    await editor.screenshot('failed test');
  });
}

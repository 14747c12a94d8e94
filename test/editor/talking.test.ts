import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gang8Json } from '../support/cli.ts';
import { hasEditor, sharedEditor } from '../support/editor/editor.ts';
import { filesUnder } from '../support/machine.ts';
import { artifact, edit, held, PASS, skill } from '../support/script.ts';
import { tools } from '../support/tools.ts';

describe.runIf(hasEditor && tools.bubblewrap)('watching and talking to a run in a real editor', () => {
  const shared = sharedEditor({ 'notes.txt': 'alpha\nbeta\n' });

  test('the panel shows the work, steers it, shows the answer before its check, and follows up', async () => {
    const { editor, machine, seats } = shared;
    const { panel, page } = editor;
    machine.link(tools.bubblewrap);
    onTestFinished(() => rmSync(join(machine.bin, basename(tools.bubblewrap))));
    const [third, verdict] = [held(skill('list_dir', {})), held(PASS)];
    const command = `node -e "console.log('tick', 6 * 7); setTimeout(() => process.exit(3), 6000)"`;
    const first = held(`Let me look.\n${skill('read_file', { path: 'notes.txt' })}`);
    seats.cast.script = {
      lead: [
        first,
        edit('notes.txt', 'beta', 'gamma\ndelta') + skill('shell', { command }),
        third,
        'It has **two** more.',
        'Greek.',
      ],
      reviewer: verdict,
    };
    // From another process, as an agent's run would be.
    const ended = gang8Json(machine, 'ask', '--allow-sandboxed', 'extend the notes');
    await editor.row('Runs', 'extend the notes').click();
    const step = (text) => panel.locator('.steps li', { hasText: text });
    await step('ada is working').waitFor();
    first.release();
    await step('ada $').locator('.output', { hasText: 'tick 42' }).waitFor();
    await panel
      .locator('header')
      .getByText(/turn 2 · \d+% of the window · 2 calls/)
      .waitFor();
    await editor.screenshot('work in the panel');
    await step('exited with 3').locator('summary').click();
    await step('exited with 3').locator('pre', { hasText: 'tick 42' }).waitFor();

    const box = panel.locator('.reply textarea');
    await box.fill('keep the order');
    await step('edited notes.txt +2 −1').getByRole('button', { name: 'notes.txt' }).click();
    await page.locator('.editor-instance .view-line', { hasText: 'delta' }).waitFor();
    await page.locator('.tab', { hasText: 'extend the notes' }).click();
    await expect.poll(() => box.inputValue()).toBe('keep the order');
    await box.press('Enter');
    await step('You: keep the order').waitFor();
    await expect.poll(() => box.inputValue()).toBe('');
    third.release();

    await panel.locator('.unchecked', { hasText: 'Not yet checked' }).getByText('two').waitFor();
    await editor.screenshot('answer before its check');
    await panel.getByRole('button', { name: 'Show the Change So Far' }).click();
    await page.locator('.multiDiffEntry .view-line', { hasText: 'gamma' }).waitFor();
    expect(await editor.titleButton('Approve').count()).toBe(0);
    verdict.release();
    await ended;
    expect(seats.cast.prompts('reviewer').at(-1)).toContain('keep the order');

    await page.locator('.tab', { hasText: /^extend the notes/ }).click();
    await panel.getByRole('button', { name: 'Approve', exact: true }).click();
    await editor.notification('Delivered').waitFor();
    await editor.command('Notifications: Clear All Notifications');
    await page.locator('.tab.active', { hasText: /^extend the notes/ }).waitFor();
    await panel.getByLabel('Ask more').fill('what language is that?');
    await panel.getByRole('button', { name: 'Follow Up' }).click();
    await page.locator('.tab.active', { hasText: 'what language' }).waitFor();
    await panel.getByText('Greek.').waitFor();
    // The editor hands the keyboard to a new page after a moment.
    await expect.poll(() => page.keyboard.type('x').then(() => box.inputValue())).toContain('x');
    await box.fill('');
    expect(seats.cast.prompts('lead').at(-1)).toMatch(/tick 42.*is now in the project.*what language/s);
  });

  test('an offer takes no focus from a half-written message, and after a reload its panel is not opened twice', async () => {
    const { editor, seats } = shared;
    const { panel, page } = editor;
    const work = held(artifact('half.txt', 'half\n'));
    seats.cast.script = { lead: work };
    await editor.request('Gang of 8: Ask', 'do not interrupt');
    const box = panel.locator('.reply textarea');
    await box.pressSequentially('and then');
    work.release();
    await editor.notification('needs you: Deliver 1 file').waitFor();
    await page.keyboard.type(' some');
    expect(await box.inputValue()).toBe('and then some');
    expect(await box.evaluate(() => window.scrollY)).toBe(0);

    await editor.openFile('notes.txt');
    await editor.reload();
    await editor.row('Runs', 'do not interrupt').click();
    await expect.poll(() => box.inputValue()).toBe('and then some');
    expect(await page.locator('.tab', { hasText: 'do not interrupt' }).count()).toBe(1);
    await panel.getByRole('button', { name: 'Deny' }).click();
    await editor.dialog('and then some').getByRole('button', { name: 'Deny Anyway' }).click();
    await editor.notification('Denied').waitFor();
  });

  test('in chat a reply revises the offer, and after a reload the run is resumed and its diff opened', async () => {
    const { editor, machine, seats } = shared;
    seats.cast.heard.length = 0;
    const verdict = held(PASS);
    const writes = (text) => `It says ${text}.\n${artifact('word.txt', `${text}\n`)}`;
    seats.cast.script = {
      lead: [skill('read_file', { path: 'notes.txt' }), writes('one'), writes('two')],
      reviewer: [PASS, verdict, PASS],
    };
    const offer = await editor.chat('@gang write a word');
    await editor.comment('Written by ada').waitFor();
    await offer
      .locator('p', { hasText: 'ada created' })
      .locator('a', { hasText: 'word.txt' })
      .first()
      .click();
    await editor.page.locator('.tab.active', { hasText: /^word.txt/ }).waitFor();
    await editor.screenshot('work in chat');

    const revising = await editor.chat('@gang make it two');
    await revising.getByText('It says two.').waitFor();
    await revising
      .getByText(/bob is reviewing.*turn 1/)
      .first()
      .waitFor();
    // In a browser, the editor saves a chat every few seconds, and not as the page goes.
    const saved = () =>
      filesUnder(join(editor.userData, 'User', 'workspaceStorage'))
        .filter((file) => file.includes('chatSessions'))
        .map((file) => readFileSync(file, 'utf8'))
        .join();
    await expect.poll(saved).toContain('It says two');
    await editor.reload();
    await editor.command('Chat: Open Chat');
    await editor.page.locator('.interactive-response').last().getByText('Open its diff').click();
    await editor.page.locator('.multiDiffEntry .view-line', { hasText: 'two' }).waitFor();

    await (await editor.chat('@gang resume')).getByText('Deliver 1 file?').waitFor();
    await editor.titleButton('Approve').click();
    await editor.notification('Delivered').waitFor();
    expect(machine.files()['word.txt']).toBe('two\n');
    expect(seats.cast.prompts('lead')).toHaveLength(3);
    const { runs } = await gang8Json(machine, 'runs');
    expect(runs.filter(({ title }) => /word|two|resume/.test(title))).toHaveLength(1);
  });
});

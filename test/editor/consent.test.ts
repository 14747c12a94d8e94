import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BITES, found, REPAIR, RIGHT, SLIP, WRONG } from '../evidence/receipt/work.ts';
import { PROJECT } from '../evidence/workshop.ts';
import { gang8Json } from '../support/cli.ts';
import { hasEditor, sharedEditor } from '../support/editor/editor.ts';
import { edit, PASS, skill } from '../support/script.ts';
import { tools } from '../support/tools.ts';

describe.runIf(hasEditor && tools.bubblewrap)('sandboxed commands in a real editor', () => {
  const shared = sharedEditor({ 'a.txt': 'a\n' }, { asksConsent: true });

  test('the first run asks once, and after a no a card offers it again', async () => {
    const { machine, editor, seats } = shared;
    machine.link(tools.bubblewrap);
    onTestFinished(() => rmSync(join(machine.bin, basename(tools.bubblewrap))));
    const runs = (command: string) => skill('shell', { command });
    seats.cast.script = { lead: ['Hello there.', runs('echo one'), runs('echo two'), 'Both ran.'] };

    const greeting = await editor.chat('@gang greet me');
    const question = editor.dialog('Allow all sandboxed commands in this project?');
    await question.getByText('masked values included').waitFor();
    await editor.screenshot('consent question');
    await question.getByRole('button', { name: 'Ask Each Time' }).click();
    await greeting.getByText('Checked by').waitFor();

    const reply = await editor.chat('@gang run both');
    const label = 'Allow All Sandboxed Commands in This Project';
    await reply.getByText(label).waitFor();
    await editor.screenshot('consent in chat');
    await reply.getByText('Details').click();
    await editor.panel.getByText(label).waitFor();
    await editor.screenshot('consent in the panel');
    await editor.panel.getByText(label).click();
    await editor.panel.getByText('Both ran.').first().waitFor();
    expect(readFileSync(machine.configFile, 'utf8')).toMatch(/sandboxed"?: "?allow/);
  });

  test('the receipt opens its evidence from chat and the diff, a test is kept, and a finding is dismissed', async () => {
    const { machine, editor, seats } = shared;
    machine.install('npm').link(tools.bubblewrap);
    onTestFinished(() => rmSync(join(machine.bin, basename(tools.bubblewrap))));
    machine.write(PROJECT);
    const minor = { severity: 'P3', path: 'sum.mjs', quote: RIGHT, claim: 'Strings are joined.' };
    seats.cast.script = {
      lead: [SLIP, REPAIR],
      reviewer: ({ prompt }) =>
        prompt.includes(`+${RIGHT}`) ? JSON.stringify({ verdict: 'PASS', findings: [minor] }) : found(BITES),
    };
    const reply = await editor.chat('@gang /ask tidy the sum');
    await editor.comment('Findings: 1 minor, 1 confirmed and fixed.').waitFor();
    await editor.screenshot('receipt in chat and the diff');
    await editor.comment('Strings are joined').getByLabel('Dismiss').click();
    await editor.answerBox('Dismiss a Finding', 'Only numbers come here.');
    await editor.notification('Dismissed').waitFor();
    await editor.comment('failed before the repair').getByLabel('Keep Test').click();
    await editor
      .comment('You kept proof.test.mjs, which bob wrote')
      .getByRole('link', { name: 'Tests' })
      .click();
    await editor.panel.getByText('`npm test` passed.').waitFor();
    await reply.locator('a', { hasText: 'Written by ada' }).click();
    await editor.panel.getByText('bob read it').waitFor();
    await editor.screenshot('receipt in the panel');

    await editor.command('Gang of 8: Show Dismissed Findings');
    await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Only numbers' }).click();
    await editor.page.getByRole('button', { name: 'OK', exact: true }).click();
    await editor.notification('Took back 1 dismissal').waitFor();
  });

  const button = (claim, name) =>
    shared.editor.panel.locator('.finding', { hasText: claim }).getByRole('button', { name });
  const toPanel = () => shared.editor.row('Runs', 'Review the changes from').click();

  test("a commit's review asks for consent, and its findings follow edits and outlast a reload", async () => {
    const { machine, editor, seats } = shared;
    machine.install('npm', 'git').configure({ seats: seats.seats }).link(tools.bubblewrap);
    onTestFinished(() => rmSync(join(machine.bin, basename(tools.bubblewrap))));
    const git = (...args) =>
      execFileSync(
        join(machine.bin, 'git'),
        ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args],
        {
          cwd: machine.project,
          env: machine.env,
          stdio: 'pipe',
        },
      );
    const list = 'first\nslip one\nsecond\nslip two\nthird\nslip three\n';
    machine.write(PROJECT);
    git('init');
    git('add', '.');
    git('commit', '-m', 'Begin');
    machine.write({ 'sum.mjs': `${WRONG}\n`, 'list.txt': list });
    git('add', '.');
    git('commit', '-m', 'Tidy the sum');
    const slips = ['one', 'two', 'three'].map((word) => ({
      severity: 'P2',
      path: 'list.txt',
      quote: `slip ${word}`,
      claim: `Wrong ${word}.`,
    }));
    const verdict = JSON.stringify({
      verdict: 'FAIL',
      findings: [...JSON.parse(found(BITES)).findings, ...slips],
    });
    seats.cast.script = {
      reviewer: ({ prompt, seat }) =>
        prompt.includes('<commit-messages>') && seat === 'ada' ? verdict : PASS,
      lead: [REPAIR, `${edit('list.txt', 'slip one', 'one')}\n${edit('list.txt', 'slip too', 'two')}`],
    };

    await editor.command('Gang of 8: Review Commits');
    const choice = editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Tidy the sum' });
    await choice.waitFor();
    await editor.screenshot('choosing a commit');
    await editor.answerBox('Review Commits', 'HEAD~..HEAD');
    await editor.dialog('Allow all sandboxed').getByRole('button', { name: 'Allow All' }).click();
    await editor.notification('Findings: 1 confirmed, 3 unverified.').getByText('Details').click();
    expect(readFileSync(machine.configFile, 'utf8')).toMatch(/sandboxed"?: "?allow/);
    const isUnder = (claim, line) =>
      expect
        .poll(
          async () => {
            const row = editor.page.locator('.editor-instance .view-line:visible', { hasText: line }).first();
            const [text, comment] = [await row.boundingBox(), await editor.comment(claim).boundingBox()];
            return comment.y > text.y && comment.y < text.y + 2 * text.height;
          },
          { timeout: 20_000 },
        )
        .toBe(true);

    await button('Wrong three', 'Dismiss').click();
    await editor.answerBox('Dismiss a Finding', 'It is meant.');
    await editor.panel.getByText('Your reason: It is meant.').waitFor();
    machine.write({ 'list.txt': `on disk\n${list}` });
    await button('Wrong one', 'list.txt:3').click();
    await editor.page.locator('.statusbar-item', { hasText: 'Ln 3, Col 1' }).waitFor();
    await isUnder('Wrong one', /slip.one/);
    await editor.page.keyboard.insertText('typed\n');
    await editor.page.keyboard.press('End');
    await editor.page.keyboard.insertText('!');
    await editor.comment('Wrong one').getByText('Nothing has checked whether that fixes it').waitFor();
    await isUnder('Wrong one', /slip.one!/);
    await editor.screenshot('a finding whose line was changed');
    await editor.command('File: Revert File');

    const reloaded = editor.reload();
    await editor.page.waitForEvent('load');
    machine.write({ 'list.txt': `while\nit was\nclosed\n${list.replace('slip two', 'slip too')}` });
    await reloaded;
    await isUnder('Wrong one', /slip.one/);
    await editor.comment('Wrong two').getByText('no longer as it was reviewed').waitFor();
    expect(await editor.comment('Wrong three').count()).toBe(0);
  });

  test("that review's findings are fixed from the panel, once each, and marked until that is undone", async () => {
    const { machine, editor } = shared;
    machine.link(tools.bubblewrap);
    onTestFinished(() => rmSync(join(machine.bin, basename(tools.bubblewrap))));
    await toPanel();
    await button('Negative sums', 'Keep Test').click();
    await editor.titleButton('Deny').click();
    await editor.notification('Denied').waitFor();
    await toPanel();
    await button('Negative sums', 'Fix This').dblclick();
    await editor.titleButton('Approve').click();
    await editor.notification('Delivered').waitFor();
    await editor.row('Runs', 'Fix: Negative sums lose their sign.').waitFor();
    await toPanel();
    await editor.panel.getByText('delivered a fix, which passes its test').waitFor();
    await editor.screenshot('findings in the panel');
    await editor.panel.getByRole('button', { name: 'Fix All' }).click();
    await editor.titleButton('Approve').waitFor();
    await toPanel();
    await button('Wrong two', 'Show Fix').click();
    await editor.panel.getByRole('button', { name: 'Approve', exact: true }).click();
    await editor.panel.locator('header').getByText('Delivered').waitFor();
    const { runs } = await gang8Json(machine, 'runs');
    expect(runs.map(({ title }) => title).filter((title) => title.startsWith('Fix'))).toEqual([
      'Fix 2 findings: Wrong one. Wrong two.',
      'Fix: Negative sums lose their sign.',
    ]);

    await toPanel();
    await editor.panel.locator('summary', { hasText: 'Negative sums' }).click();
    await button('Negative sums', 'sum.mjs:1').click();
    await editor.comment('Negative sums').getByText('Fixed: P1').waitFor();
    await editor.screenshot('a fixed finding');
    await gang8Json(machine, 'undo', runs.find(({ title }) => title.startsWith('Fix:')).run);
    await editor.comment('Negative sums').getByLabel('Fix This').waitFor();
    await editor.command('Gang of 8: Clear Review Comments');
    await editor.comment('Negative sums').waitFor({ state: 'hidden' });
  });
});

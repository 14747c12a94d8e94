import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gang8Json } from '../support/cli.ts';
import { hasEditor, sharedEditor } from '../support/editor/editor.ts';
import { artifact, edit, fail, PASS, plan } from '../support/script.ts';

const SUM = 'first = 1\nsecond = 2\nthird = 4\n';

describe.runIf(hasEditor)('reviewing in a real editor', () => {
  const shared = sharedEditor({ 'notes.txt': 'one\ntwo\n' });

  test('a first start leads to a delivered demonstration, and Undo takes it back', async () => {
    const { editor, machine } = shared;
    await editor.view('Runs').getByText('Run the Offline Demonstration').click();
    await editor.comment('This is not the work of a model').waitFor();
    await editor.titleButton('Approve').click();
    await editor.notification('Delivered 3 files').waitFor();
    expect(Object.keys(machine.files())).toContain('gang8-demo/limiter.mjs');

    await editor.notification('Delivered 3 files').getByRole('button', { name: 'Undo' }).click();
    await editor.row('Runs', 'Undone').waitFor();
    expect(machine.files()).toEqual({ 'notes.txt': 'one\ntwo\n' });
  });

  test('a finding shows inline; a comment on a line goes to the owner, and a checked diff comes back', async () => {
    const { editor, machine, seats } = shared;
    seats.cast.script = {
      lead: ({ prompt }) =>
        prompt.includes('Make it three')
          ? edit('sum.txt', 'third = 4', 'third = 3')
          : artifact('sum.txt', SUM),
      'bob/reviewer': ({ prompt }) =>
        prompt.includes('+third = 4')
          ? fail({ path: 'sum.txt', quote: 'second = 2', claim: 'The count skips a number.' })
          : PASS,
    };
    await editor.request('Gang of 8: Ask', 'count to three');
    await editor.comment('The count skips a number').getByText('second = 2').waitFor();
    await editor.page.locator('.tab.active', { hasText: 'DISPUTED' }).waitFor();

    await editor.typeComment(/third.=.4/, 'Make it three');
    await editor.page.keyboard.press('ControlOrMeta+Enter');
    await editor.comment('Not sent yet').waitFor();

    await editor.reload();
    await editor.comment('Make it three').waitFor();
    await editor.screenshot('review with comments');
    await editor.titleButton('Request Changes').click();
    await editor.answerBox('Gang of 8: Request Changes', '');
    await editor.comment('It was revised as you asked').waitFor();
    expect(seats.cast.prompts('lead').at(-1)).toContain('sum.txt, line 3:\n> third = 4\nMake it three');
    await editor.titleButton('Approve').click();
    await editor.notification('Delivered').waitFor();
    expect(machine.files()['sum.txt']).toBe(SUM.replace('4', '3'));
  });

  test('notes stand at a change far down a file, a new offer is announced, and no comment is lost', async () => {
    const { editor, machine, seats } = shared;
    const lines = Array.from({ length: 60 }, (_, index) => `row ${index + 1};\n`).join('');
    machine.write({ 'long.txt': lines });
    seats.cast.script = {
      lead: ({ prompt }) =>
        prompt.includes('Half typed')
          ? edit('long.txt', 'changed', 'revised')
          : edit('long.txt', 'row 41;', 'changed'),
      reviewer: JSON.stringify({
        verdict: 'PASS',
        findings: [{ severity: 'P3', path: 'long.txt', line: 9, quote: 'row 9;', claim: 'An old wart.' }],
      }),
    };
    await editor.request('Gang of 8: Ask', 'far down');
    // A comment on a folded line is in the page too, so only the pointer can tell.
    await editor.comment('Checked by bob: passed').getByText('Written by ada').hover();
    await editor.comment('about line 9').getByText('An old wart').hover();
    await editor.screenshot('change far down');

    await editor.typeComment(/changed/, 'Half typed');
    await editor.titleButton('Approve').click();
    await editor.dialog('Half typed').waitFor();
    await editor.screenshot('approve with a comment');
    await editor.page.keyboard.press('Escape');
    await editor.titleButton('Request Changes').click();
    await editor.answerBox('Gang of 8: Request Changes', '');
    await editor.dialog('Half typed').getByRole('button', { name: 'Send It Too' }).click();
    await editor.notification('waits for your approval again. It was revised').waitFor();

    machine.write({ 'long.txt': lines.replace('row 55;', 'mine') });
    await editor.typeComment(/revised/, 'Never mind');
    await editor.page.keyboard.press('ControlOrMeta+Enter');
    await editor.comment('Not sent yet').waitFor();
    await editor.titleButton('Approve').click();
    await editor
      .dialog('long.txt, line 41: Never mind')
      .getByRole('button', { name: 'Approve Anyway' })
      .click();
    await editor.notification('Nothing was written yet').waitFor();
    await editor.comment('Nothing was written yet').getByText('Written by ada').hover();
    await editor.screenshot('offered again');

    await editor.typeComment(/revised/, 'Too late');
    await gang8Json(machine, 'approve', 'latest');
    await editor.notification('ended without your 1 comment').waitFor();
    await editor.page.locator('.tab.dirty', { hasText: 'Too late' }).click();
    await editor.screenshot('comment handed back');
    await editor.command('View: Revert and Close Editor');
    expect(machine.files()['long.txt']).toBe(lines.replace('row 55;', 'mine').replace('row 41;', 'revised'));
  });

  test('a deletion and a picture are shown, files are left out and another is edited by hand', async () => {
    const { editor, machine, seats } = shared;
    await editor.page.screenshot({
      path: join(machine.project, 'p.png'),
      clip: { x: 0, y: 0, width: 40, height: 40 },
    });
    seats.cast.script = {
      lead: `${artifact('theirs.txt', 'theirs\n')}DELETE: notes.txt\nRENAME: p.png -> q.png\n`,
    };
    await editor.request('Gang of 8: Ask', 'three files');
    // A comment on the left side, where a deleted file is, would be hidden.
    await editor.page.locator('.editor.modified .review-widget', { hasText: 'Deliver 3 files' }).waitFor();
    await editor.comment('Open it').getByText('Open it').click();
    await editor.page.locator('.statusbar-item', { hasText: '40x40' }).waitFor();
    await editor.page.locator('.tab', { hasText: 'q.png' }).click({ button: 'middle' });
    await editor.titleButton('Approve').waitFor();
    await editor.command('Gang of 8: Leave Out Files or Hunks');
    for (const hasText of ['notes.txt', 'q.png'])
      await editor.page.locator('.quick-input-list .monaco-list-row', { hasText }).click();
    await editor.page.getByRole('button', { name: 'OK', exact: true }).click();
    await editor.comment('you left out').waitFor();

    await editor.command('Gang of 8: Edit a File by Hand');
    await editor.titleButton('Use This Version').waitFor();
    await editor.page.keyboard.press('End');
    await editor.page.keyboard.type(' and mine');
    await editor.titleButton('Use This Version').click();
    await editor.comment('you edited theirs.txt').waitFor();
    await editor.titleButton('Approve').click();
    await editor.notification('Delivered 1 file').waitFor();
    expect(machine.files()).toMatchObject({ 'theirs.txt': 'theirs and mine\n', 'notes.txt': 'one\ntwo\n' });
    expect(machine.files()).not.toHaveProperty(['q.png']);
  });

  test("a run from the CLI is announced once, takes no focus, and its command's card is approved here", async () => {
    const { editor, machine, seats } = shared;
    seats.cast.script = {
      architect: plan({ x: { owner: 'bob', checks: ['node -e "0"'] } }),
      author: artifact('x.txt', 'x\n'),
    };
    await editor.openFile('notes.txt');
    expect(await gang8Json(machine, 'goal', 'from a terminal')).toMatchObject({
      pending: { kind: 'command' },
    });

    await editor.notification('from a terminal').waitFor();
    await editor.page.locator('.statusbar-item', { hasText: /needs? you/ }).waitFor();
    expect(await editor.page.locator('.notification-list-item', { hasText: 'from a terminal' }).count()).toBe(
      1,
    );
    expect(await editor.page.locator('.tab').allInnerTexts()).toEqual(['notes.txt']);

    await editor.row('Runs', 'from a terminal').click();
    await editor.panel.locator('.card pre', { hasText: 'node -e "0"' }).waitFor();
    await editor.screenshot('command card');
    await editor.panel.getByRole('button', { name: 'Always in This Project' }).click();
    await editor.titleButton('Approve').click();
    await editor.notification('Delivered').waitFor();
    expect(machine.files()['x.txt']).toBe('x\n');
  });

  test('untested work says so everywhere, the panel sends line comments, and a late button shows the end', async () => {
    const { editor, machine, seats } = shared;
    machine.write({ 'package.json': '{"scripts": {"test": "node --test"}}' });
    seats.cast.script = {
      lead: ({ prompt }) =>
        prompt.includes('Say more') ? edit('y.txt', 'little', 'more') : artifact('y.txt', 'a\nlittle\n'),
    };
    const { run } = await gang8Json(machine, 'ask', 'untested');
    await editor.notification('needs you: Deliver 1 file. TESTS NOT RUN.').getByText('Review').click();
    await editor.comment('TESTS NOT RUN · Deliver 1 file').waitFor();
    await editor.typeComment(/little/, 'Say more');
    await editor.page.keyboard.press('ControlOrMeta+Enter');
    await editor.comment('Not sent yet').waitFor();

    await editor.row('Runs', 'TESTS NOT RUN').click();
    await editor.panel.locator('header').getByText('TESTS NOT RUN').waitFor();
    await editor.panel.getByLabel('What should be different?').fill('See my comment');
    await editor.panel.getByRole('button', { name: 'Approve', exact: true }).click();
    await editor.dialog('See my comment').getByRole('button', { name: 'Request Changes' }).click();
    await editor.comment('It was revised as you asked').waitFor();
    expect(seats.cast.prompts('lead').at(-1)).toContain(
      'y.txt, line 2:\n> little\nSay more\n\nSee my comment',
    );
    await gang8Json(machine, 'deny', run);

    await gang8Json(machine, 'ask', 'too late');
    await editor.notification('too late').waitFor();
    await gang8Json(machine, 'deny', 'latest');
    await editor.notification('too late').getByText('Review').click();
    await editor.page.locator('.tab.active', { hasText: /^too late$/ }).waitFor();
    await editor.panel.getByRole('button', { name: 'Show Changes' }).click();
    await editor.page.locator('.tab.active', { hasText: 'Denied, TESTS NOT RUN: too late' }).waitFor();
  });

  test("a chat's follow-up keeps its folders until it names others", async () => {
    const { editor, machine, seats } = shared;
    const say = async (text, file) => {
      seats.cast.script = { lead: artifact(file, 'new\n') };
      return editor.chat(`@gang ${text}`);
    };
    const approve = async () => {
      await editor.titleButton('Approve').click();
      await editor.notification('Delivered').waitFor();
      await editor.command('Notifications: Clear All Notifications');
    };
    await say('--to ../rewrite port the parser', 'parser.txt');
    await editor.page.getByRole('button', { name: 'Go Ahead' }).click();
    await approve();
    await (await say('now the lexer', 'lexer.txt')).getByText('delivers to ../rewrite').waitFor();
    await approve();
    expect(readdirSync(join(machine.folder, 'rewrite')).sort()).toEqual(['lexer.txt', 'parser.txt']);

    await say('--to . and a note', 'note.txt');
    await approve();
    expect(machine.files()['note.txt']).toBe('new\n');
  });

  test('hunks are left out, a version is compared and restored, and the rest is committed past a failing hook', async () => {
    const { editor, machine, seats } = shared;
    const { page } = editor;
    const git = (...args) =>
      execFileSync('git', args, { cwd: machine.project, env: machine.install('git').env, encoding: 'utf8' });
    const row = (hasText) => page.locator('.quick-input-list .monaco-list-row', { hasText });
    const rows = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
    machine.write({ 'rows.txt': rows });
    git('init', '-b', 'main');
    git('config', 'user.name', 'Pat');
    git('config', 'user.email', 'pat@example.invalid');
    git('add', '.');
    git('commit', '-m', 'feat(rows): count to seven');
    machine.write({ 'rows.txt': rows.replace('seven', 'mine') });
    const hook = (exit) =>
      writeFileSync(
        join(machine.project, '.git/hooks/pre-commit'),
        `#!/bin/sh\necho too loud; exit ${exit}\n`,
        { mode: 0o755 },
      );
    hook(1);
    seats.cast.script = {
      lead: ['one', 'three', 'five'].map((word) => edit('rows.txt', word, word.toUpperCase())).join(''),
    };
    await editor.request('Gang of 8: Ask', 'Make the rows louder');
    await editor.comment('Deliver 1 file').waitFor();

    await page
      .locator('.multiDiffEntry .editor.modified .view-line', { hasText: /FIVE/ })
      .click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Leave Out This Hunk' }).hover();
    await editor.screenshot('leave out a hunk');
    await page.keyboard.press('Enter');
    await editor.comment('No reviewer read this exact selection').waitFor();
    await editor.notification('passed. No reviewer read this exact selection').first().waitFor();
    await editor.command('Gang of 8: Leave Out Files or Hunks');
    await row('THREE').click();
    await editor.screenshot('pick hunks');
    await page.getByRole('button', { name: 'OK', exact: true }).click();
    await editor.comment('Version 3 of 3').waitFor();
    await editor.screenshot('a selection');
    await editor.comment('Version 3 of 3').getByText('What changed since you read version 2').click();
    await page.locator('.tab.active', { hasText: 'Version 2 → 3' }).waitFor();
    await page.locator('.multiDiffEntry:visible .view-line', { hasText: /THREE/ }).first().waitFor();
    await editor.command('View: Close Editor');
    await editor.command('Gang of 8: Show Versions');
    await row('Version 2').waitFor();
    await editor.screenshot('versions');
    await row('Version 2').click();
    await row('Restore This Version').click();
    await editor.comment('Version 2 of 3').waitFor();

    await editor.titleButton('Approve and Commit').click();
    await page.locator('.view-line', { hasText: /feat\(rows\):.make.the.rows.louder/ }).click();
    await page.keyboard.press('End');
    await page.keyboard.type(', please');
    await editor.screenshot('commit message');
    await editor.titleButton('Commit on a New Branch').click();
    await editor.answerBox('Commit on a New Branch', 'loud');
    await editor.notification('delivered, and not committed. git commit failed: too loud').waitFor();
    await editor.screenshot('failed hook');
    hook(0);
    await editor.notification('too loud').getByRole('button', { name: 'Commit Again' }).click();
    await editor.titleButton('Commit').click();
    await editor.notification('on loud: feat(rows): make the rows louder, please').waitFor();
    await page.locator('.tab', { hasText: /^Make the rows louder/ }).click();
    await editor.panel
      .locator('header')
      .getByText(/^Committed \w{8} on loud/)
      .waitFor();
    const shouted = rows.replace('one', 'ONE').replace('three', 'THREE');
    expect([git('show', 'loud:rows.txt'), machine.files()['rows.txt']]).toEqual([
      shouted,
      shouted.replace('seven', 'mine'),
    ]);
  });
});

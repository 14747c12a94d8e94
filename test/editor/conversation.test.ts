import { join } from 'node:path';
import axe from 'axe-core';
import { execaSync } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gang8Json } from '../support/cli.ts';
import { hasEditor, sharedEditor, THEMES } from '../support/editor/editor.ts';
import { artifact, edit, fail, held, ownFile, PASS, plan, skill } from '../support/script.ts';
import { listen } from '../support/stand-ins/loopback.ts';

describe.runIf(hasEditor)('talking to the gang in a real editor', () => {
  const shared = sharedEditor(
    { 'notes.txt': 'alpha\nbeta\ngamma\n' },
    {
      // Chat first opens after the extension has started, when the editor selects no model by itself.
      settings: { 'workbench.secondarySideBar.defaultVisibility': 'hidden' },
    },
  );

  test("a seat's question is answered in place, and a follow-up keeps the thread", async () => {
    const { editor, seats } = shared;
    seats.cast.script = {
      lead: [skill('ask_user', { question: 'Metric or imperial?' }), 'Ten metres.', 'Twenty metres.'],
    };
    await (await editor.chat('@gang how far is it?')).getByText('Metric or imperial?').waitFor();
    await (await editor.chat('@gang metric')).getByText('Checked by bob: passed').waitFor();
    expect(seats.cast.prompts('lead').at(-1)).toContain('<guidance>\nmetric\n</guidance>');

    await (await editor.chat('@gang and back?')).getByText('Twenty metres').waitFor();
    expect(seats.cast.prompts('lead').at(-1)).toMatch(/how far is it\?.*Ten metres\..*and back\?/s);

    await editor.row('Runs', 'and back?').filter({ hasText: 'Answered' }).click();
    await editor.panel.getByRole('button', { name: 'Earlier Turn' }).click();
    await editor.page.locator('.tab.active', { hasText: 'how far is it?' }).waitFor();
  });

  test('Stop is in the reply, where a late press is harmless, and in the title bar while the run lasts', async () => {
    const { editor, machine, seats } = shared;
    seats.cast.script = { lead: held('Never.') };
    const reply = await editor.chat('@gang dawdle');
    const stop = editor.page.locator('.auxiliarybar [aria-label="Stop the Gang"]:visible');
    await stop.click();
    await reply.getByRole('button', { name: 'Resume' }).waitFor();
    await stop.waitFor({ state: 'detached' });

    await reply.getByRole('button', { name: 'Stop' }).click();
    await editor.notification('Nothing to stop: "dawdle" is no longer running (paused)').waitFor();
    await reply.getByRole('button', { name: 'Resume' }).click();
    await editor.row('Runs', 'dawdle').filter({ hasText: 'is working' }).waitFor();
    await reply.getByRole('button', { name: 'Stop' }).click();
    await editor.row('Runs', 'dawdle').filter({ hasText: 'Paused' }).waitFor();

    await gang8Json(machine, 'delete', (await gang8Json(machine, 'show', 'latest')).run);
    await editor.row('Runs', 'dawdle').waitFor({ state: 'detached' });
    await reply.getByRole('button', { name: 'Stop' }).click();
    await editor.notification('that run has been deleted').waitFor();
  });

  test('Ask sends the selection along, and its picker shows what each mode costs', async () => {
    const { editor, seats } = shared;
    seats.cast.script = { panelist: ({ seat }) => `The view of ${seat}.`, synthesizer: '2. It is Greek.' };
    await editor.openFile('notes.txt');
    await editor.page.locator('.view-line', { hasText: 'beta' }).getByText('beta').dblclick();
    await editor.command('Gang of 8: Ask');
    await editor.page.locator('.quick-input-message', { hasText: 'With notes.txt:2-2' }).waitFor();
    await editor.page.locator('.quick-input-titlebar [aria-label="Choose Mode"]').click();
    await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: /council.*2\.5×/ }).click();
    await editor.answerBox('Gang of 8: Ask', 'what is this?');

    await editor.panel.locator('.takes article', { hasText: 'The view of cy.' }).waitFor();
    await editor.panel.locator('ol[start="2"]').getByText('It is Greek.').waitFor();
    expect(seats.cast.prompts('panelist').at(-1)).toContain(
      '<attachment name="notes.txt, lines 2 to 2">\nbeta\n</attachment>',
    );
  });

  test('a selection in an untitled buffer goes along, from Ask and from chat', async () => {
    const { editor, seats } = shared;
    seats.cast.script = { lead: 'It is a scribble.' };
    await editor.command('File: New Untitled Text File');
    await editor.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await editor.page.keyboard.insertText('kept back\nscribbled');
    await editor.page.keyboard.press('Shift+Home');
    await editor.command('Gang of 8: Ask');
    await editor.page
      .locator('.quick-input-message', { hasText: 'With the selection in Untitled-1' })
      .waitFor();
    await editor.answerBox('Gang of 8: Ask', 'and this?');
    await editor.panel.getByText('It is a scribble.').waitFor();
    const attached = '<attachment name="the selection in Untitled-1">\nscribbled\n</attachment>';
    expect(seats.cast.prompts('lead').at(-1)).toContain(attached);

    await editor.page.locator('.tab.dirty').click();
    await (await editor.chat('@gang and in chat?')).getByText('Checked by').waitFor();
    await editor.screenshot('untitled selection');
    expect(seats.cast.prompts('lead').at(-1)).toContain(attached);
    await editor.page.locator('.tab.dirty').click();
    await editor.command('View: Revert and Close Editor');
  });

  test('after a reload in the middle of a run, it resumes without repeating the finished call', async () => {
    const { editor, seats } = shared;
    seats.cast.heard.length = 0;
    seats.cast.script = { lead: 'Worth the wait.', reviewer: held(PASS) };
    await editor.request('Gang of 8: Ask', 'take your time');
    await editor.page.locator('.statusbar-item', { hasText: 'bob is reviewing' }).waitFor();
    await editor.reload();

    seats.cast.script = {};
    await editor.row('Runs', 'take your time').filter({ hasText: 'Paused' }).click();
    await editor.panel.getByRole('button', { name: 'Resume', exact: true }).click();
    await editor.panel.getByText('Written by ada. Checked by bob').waitFor();
    await editor.panel.getByText('Worth the wait.').waitFor();
    expect(seats.cast.calls).toEqual(['ada/lead', 'bob/reviewer', 'bob/reviewer']);
  });

  test('hostile Markdown from a seat is harmless in chat, in comments and in the panel', async () => {
    const { editor, seats } = shared;
    const fetched = [];
    const server = await listen(({ url }, _body, response) => fetched.push(url) && response.end());
    onTestFinished(server.close);
    const hostile = [
      `![a](${server.url}/inline) ![b][ref] ![c [d]](${server.url}/nested) ![ref]`,
      `[ref]: ${server.url}/reference`,
      `<img src="${server.url}/html" onerror="document.title='owned'"><script>document.title='owned'</script>`,
      '[Click me](command:gangOf8.approve) [or me](javascript:alert(1))',
      'The end.\n```\nand a fence left open',
    ].join('\n\n');
    seats.cast.script = {
      lead: `${hostile}\n${artifact('h.txt', 'h\n')}`,
      'bob/reviewer': fail({ path: 'h.txt', claim: hostile }),
    };
    const ours = ['showEvidence', 'showRun', 'showChangeSoFar', 'openStaged'].map(
      (name) => `[data-href^="command:gangOf8.${name}?"]`,
    );
    const dangerous = `img[src*="127.0.0.1"]:not(.icon, .avatar), script, a:is([data-href^="command:"], [href^="command:"]):not(${ours}), a[href^="javascript:"]`;

    const reply = await editor.chat('@gang be difficult');
    await reply.locator('a', { hasText: 'DISPUTED' }).waitFor();
    await editor.comment('The end.').waitFor();
    expect(await reply.locator('.rendered-markdown').locator(dangerous).count()).toBe(0);
    expect(await editor.comment('The end.').locator('.rendered-markdown').locator(dangerous).count()).toBe(0);
    await editor.screenshot('hostile markdown');

    await reply.getByRole('button', { name: 'Details' }).click();
    await editor.panel.locator('.prose', { hasText: 'The end.' }).waitFor();
    expect(await editor.panel.locator('main').locator(dangerous).count()).toBe(0);
    expect(fetched).toEqual([]);
  });

  test('the panel has no serious fault of accessibility in any theme, and fits 400 pixels', async () => {
    const { editor, seats } = shared;
    seats.cast.script = {
      architect: plan({
        db: { owner: 'bob', task: 'Store **rows**.' },
        api: { owner: 'cy', after: ['db'] },
        docs: { owner: 'ada', contracts: ['api'] },
      }),
      author: ownFile,
      'author:api': 'I could not.',
    };
    await editor.request('Gang of 8: Start Goal', 'partly fails');
    await editor.panel.getByRole('button', { name: 'Retry' }).waitFor();
    await editor.panel.getByRole('listbox').press('ArrowDown');
    await editor.panel.getByText('Spending by day').click();
    await editor.panel.getByText('Day (UTC)').waitFor();
    const page = editor.panel.locator('body');
    await (await (await page.elementHandle()).ownerFrame()).evaluate(axe.source);

    for (const theme of Object.keys(THEMES)) {
      await editor.useTheme(theme);
      await editor.panel.locator(`body.${THEMES[theme][2]}`).waitFor({ state: 'attached' });
      const { violations } = await page.evaluate(() => window.axe.run('main'));
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect
        .soft(
          serious.flatMap(({ id, nodes }) =>
            nodes.slice(0, 5).map(({ html, failureSummary }) => `${theme} ${id}: ${html} ${failureSummary}`),
          ),
        )
        .toEqual([]);
    }
    const overflow = await page.evaluate((body) => {
      body.style.cssText = 'box-sizing: border-box; width: 400px';
      return body.scrollWidth - body.clientWidth;
    });
    expect(overflow).toBe(0);

    seats.cast.script = { author: ownFile };
    await editor.panel.getByLabel('Owner').selectOption('bob');
    await editor.panel.getByRole('button', { name: 'Reassign' }).click();
    await editor.comment('Written by bob and ada').waitFor();
  });

  test('Review Changes comments on the real file, and Fix This brings a checked change', async () => {
    const { editor, machine, seats } = shared;
    execaSync(join(machine.install('git').bin, 'git'), ['init'], {
      cwd: machine.project,
      env: machine.env,
      extendEnv: false,
    });
    const finding = fail({ path: 'notes.txt', quote: 'gamma', claim: 'Delta is missing.' });
    seats.cast.script = {
      reviewer: ({ prompt }) => (prompt.includes('+delta') ? PASS : finding),
      lead: edit('notes.txt', 'gamma', 'gamma\ndelta'),
    };
    await editor.command('Gang of 8: Review Changes');
    await editor.notification('BLOCK').getByText('Findings: 1 unverified.').waitFor();
    await editor.comment('Delta is missing').getByText('ada, bob and cy').waitFor();
    await editor.screenshot('review changes');
    await editor.comment('Delta is missing').getByLabel('Fix This').click();
    await editor.titleButton('Approve').click();
    await editor.notification('Delivered').waitFor();
    expect(machine.files()['notes.txt']).toBe('alpha\nbeta\ngamma\ndelta\n');
  });

  test('a review says who dropped out, and finds its place in unsaved text and in a deleted file', async () => {
    const { editor, machine, seats } = shared;
    const git = (...args) =>
      execaSync(join(machine.bin, 'git'), ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
        cwd: machine.project,
        env: machine.env,
        extendEnv: false,
      });
    machine.write({ 'guard.txt': 'check the token\n' });
    git('checkout', '-B', 'master');
    git('add', '.');
    git('commit', '-m', 'Begin');
    git('checkout', '-b', 'feature');
    git('rm', 'guard.txt');

    seats.cast.script = { reviewer: { fail: 'crashed' }, 'ada/reviewer': PASS };
    await editor.command('Gang of 8: Review Branch');
    await expect.poll(() => editor.page.locator('.quick-input-box input').inputValue()).toBe('master');
    await editor.page.keyboard.press('Enter');
    await editor
      .notification('PASS')
      .filter({ hasText: /bob.*cy|cy.*bob/ })
      .waitFor();
    await editor
      .row('Runs', 'since master')
      .filter({ hasText: /^INCOMPLETE/ })
      .click();
    await editor.panel.locator('header').getByText('INCOMPLETE').waitFor();
    await editor.screenshot('review without two seats');
    await editor.tidy();

    await editor.openFile('notes.txt');
    await editor.page.locator('.editor-instance .view-line:visible', { hasText: 'alpha' }).click();
    await editor.page.keyboard.press('Home');
    await editor.page.keyboard.insertText('one\ntwo\nunsaved slip\n');
    await editor.page.locator('.tab.dirty').waitFor();
    const findings = [
      { severity: 'P1', path: 'notes.txt', quote: 'unsaved slip', claim: 'A slip.' },
      { severity: 'P1', path: 'guard.txt', quote: 'check the token', claim: 'The guard is gone.' },
    ];
    seats.cast.script['ada/reviewer'] = JSON.stringify({ verdict: 'FAIL', findings });
    const reply = await editor.chat('@gang /review again');
    await reply.locator('strong', { hasText: 'INCOMPLETE' }).waitFor();
    expect(seats.cast.prompts('reviewer').at(-1)).toContain('\n+unsaved slip\n');
    await editor.comment('A slip.').getByText('A slip.').hover();
    const top = async (locator) => (await locator.boundingBox()).y;
    const line = (hasText) => editor.page.locator('.editor-instance .view-line', { hasText }).first();
    expect(await top(editor.comment('A slip.'))).toBeGreaterThan(await top(line(/unsaved.slip/)));
    expect(await top(editor.comment('A slip.'))).toBeLessThan(await top(line('alpha')));
    await editor.screenshot('finding in unsaved text');
    await editor.command('File: Revert File');
    await editor.page.locator('.tab', { hasText: 'guard.txt.diff' }).click();
    await editor.comment('The guard is gone').getByLabel('Fix This').hover();
    await editor.screenshot('finding on a deleted file');
  });

  test('past runs can be searched and deleted', async () => {
    const { editor } = shared;
    await editor.request('Gang of 8: Search Runs', 'far');
    await editor.row('Runs', '1 matching "far"').waitFor();
    await editor.row('Runs', 'how far is it?').click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Delete Run' }).hover();
    await editor.page.keyboard.press('Enter');
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Delete' }).click();
    await editor.row('Runs', '0 matching "far"').waitFor();
  });
});

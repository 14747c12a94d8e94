import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { COMMITS, FIRST, replays } from '../evaluation/history.ts';
import { hasEditor, sharedEditor } from '../support/editor/editor.ts';
import { tools } from '../support/tools.ts';

describe.runIf(hasEditor && tools.bubblewrap)('an evaluation in a real editor', () => {
  const shared = sharedEditor(FIRST, { seats: ['ada', 'bob'] });

  test('it asks before it spends, shows who solved what, opens a run and sets the seats up', async () => {
    const { machine, editor, seats } = shared;
    const { panel, page } = editor;
    machine.install('git').link(tools.bubblewrap);
    onTestFinished(() => rmSync(join(machine.bin, basename(tools.bubblewrap))));
    const git = (...args) =>
      execFileSync(
        join(machine.bin, 'git'),
        ['-c', 'user.name=t', '-c', 'user.email=t@example.invalid', ...args],
        {
          cwd: machine.project,
          env: machine.env,
        },
      );
    git('init', '--quiet');
    for (const [message, files] of [['First', {}], ...COMMITS]) {
      machine.write(files);
      git('add', '--all');
      git('commit', '--message', message);
    }
    machine.configure({ seats: seats.seats, commands: { sandboxed: 'allow', test: 'node --test' } });
    seats.cast.script = {
      'ada/lead': (heard) => (heard.prompt.includes('Fix the sum') ? replays(heard) : 'It is fine.'),
      'bob/lead': replays,
    };

    await editor.command('Gang of 8: Evaluate Seats');
    await page.locator('.quick-input-list').getByText('ada, checked by bob').waitFor();
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    const question = editor.dialog('Evaluate ada, bob and ada+bob?');
    await question.getByText('6 runs to make').waitFor();
    await editor.screenshot('evaluation question');
    expect(seats.cast.calls).toEqual([]);
    await question.getByRole('button', { name: 'Evaluate' }).click();

    await panel.getByText('Recommended: bob leads').waitFor();
    await panel.locator('tr', { hasText: 'ada+bob' }).getByText('1 of 2').waitFor();
    await editor.screenshot('evaluation');
    await panel.getByRole('button', { name: 'Use These Seats' }).click();
    await editor.notification('bob now leads').waitFor();
    expect(readFileSync(machine.configFile, 'utf8')).toMatch(/lead"?: "?bob/);
    await editor.command('Notifications: Clear All Notifications');
    await panel
      .locator('tr', { hasText: 'Divide by two' })
      .getByLabel(/^bob on/)
      .click();
    await page.locator('.tab.active', { hasText: 'Divide by two' }).waitFor();
    await panel.locator('.steps li', { hasText: 'half.mjs' }).waitFor();
    await panel.getByText('bob solved case').waitFor();
    await editor.screenshot('a run of an evaluation');
    expect(await editor.row('Runs', 'Divide by two').count()).toBe(0);
  });
});

// The extension API, through the example and through an extension that misbehaves.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gang8Json, withSeats } from '../../support/cli.ts';
import { artifact, PASS } from '../../support/script.ts';

import type { Neighbourhood } from './neighbourhood.ts';

export function apiTests(shared: Neighbourhood) {
  test("the example's seat reviews, its gate sends work back, and its section and action are in the panel", async () => {
    const { user, editor, inside } = shared;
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
    const { user, inside } = shared;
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
    const { user, editor, inside, finished } = shared;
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
}

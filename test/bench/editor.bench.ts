// A long run in the panel, and a long history in the list: npm run bench editor
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished, test } from 'vitest';
import { gang8Json, withSeats } from '../support/cli.ts';
import { Editor } from '../support/editor/editor.ts';
import { gang } from '../support/gang.ts';
import { held, skill } from '../support/script.ts';
import { longSession, longWinded, multiply } from './history.ts';
import { times } from './projects.ts';
import { median, ms, row, timed } from './table.ts';

function report(work: string, taken: number[], most?: number) {
  const spread = taken.length > 1 ? ` (${ms(Math.min(...taken))} to ${ms(Math.max(...taken))})` : '';
  row({
    work,
    measured: ms(median(taken)) + spread,
    ...(most && { target: `≤ ${ms(most)}`, holds: median(taken) <= most }),
  });
}

/** Timed inside the browser, from the click to the frame after the one that shows all of the run. */
async function timeOpening(editor: Editor, runs: Record<string, string>) {
  await editor.page.evaluate(() =>
    addEventListener('click', () => Object.assign(window, { clicked: Date.now() }), true),
  );
  await editor.page.addInitScript(() => {
    const look = setInterval(() => {
      if (!document.querySelector('main [role=option]')) return;
      clearInterval(look);
      requestAnimationFrame(() => setTimeout(() => Object.assign(window, { shown: Date.now() })));
    }, 10);
  });
  for (const [title, what] of Object.entries(runs)) {
    const opening = [];
    for (let n = 0; n < 5; n++) {
      await editor.tidy();
      await editor.row('Runs', title).click();
      await sleep(2000);
      await editor.panel.getByRole('listbox').waitFor();
      const shown = await editor.panel.locator('main').evaluate(() => window.shown);
      opening.push(shown - (await editor.page.evaluate(() => window.clicked)));
    }
    report(`Click to panel, ${what}`, opening, 1000);
  }
}

test('a history of 5,000 runs', async () => {
  const { ask, app, machine } = gang({ script: { lead: 'Yes.' } });
  multiply(machine.logOf((await ask()).run), 5000);
  report('Listing 5,000 runs with no index', [await timed(() => app.call('run.list', {}))]);
  const [opening, again] = [[], []];
  for (let n = 0; n < 5; n++) {
    const fresh = gang({ on: machine, script: {} }).app;
    opening.push(await timed(() => fresh.call('run.list', {})));
    again.push(await timed(() => fresh.call('run.list', {})));
  }
  report('Listing 5,000 runs', opening, 200);
  report('Listing them again', again, 200);
});

test('a run of 10,000 events and 50 packages', async () => {
  const { ask, goal, machine } = longWinded();
  await ask('A short run');
  const { seq } = await goal('A long run');
  const editor = await Editor.open(machine);
  onTestFinished(editor.close);

  await timeOpening(editor, { 'A short run': 'a two-call run', 'A long run': `${seq} events` });
  const frames = await editor.panel.getByRole('listbox').evaluate(async (list) => {
    const times = [];
    for (let step = 0, last = performance.now(); step < 120; step++) {
      list.scrollTop += 900;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times.sort((a, b) => a - b);
  });
  row({
    work: 'A frame while scrolling',
    measured: `${ms(frames[60])}; ${ms(frames[114])} at the 95th percentile`,
  });
  await editor.screenshot('long run');
});

test('a session of 200 turns, and tool calls as they happen', async () => {
  const { machine } = await longSession('A long session');
  const cast = await withSeats(machine, {});
  const editor = await Editor.open(machine);
  onTestFinished(editor.close);
  await timeOpening(editor, { 'A long session': 'a session of 200 turns' });

  const starts = {
    'the editor': (title: string) => editor.request('Gang of 8: Ask', title),
    'another process': async (title: string) => {
      void gang8Json(machine, 'ask', title);
      await editor.row('Runs', title).click();
    },
  };
  for (const [owner, start] of Object.entries(starts)) {
    const replied = [];
    const reads = times(15, (n) => async () => {
      // Uneven, so that the replies fall anywhere between two looks at the log.
      await sleep(300 + n * 13);
      replied.push(Date.now());
      return skill('read_file', { path: `f${n}.txt` });
    });
    const first = held(reads[0]);
    cast.script = { lead: [first, ...reads.slice(1), 'All read.'] };
    await editor.tidy();
    await start(`Read for ${owner}`);
    await editor.panel.locator('.steps', { hasText: 'is working' }).evaluate((list) => {
      const shown = {};
      Object.assign(window, { steps: shown });
      new MutationObserver(() => {
        for (const { textContent: path } of list.querySelectorAll('.read button'))
          requestAnimationFrame(() =>
            setTimeout(() => Object.assign(shown, { [path]: Date.now(), ...shown })),
          );
      }).observe(list, { childList: true, subtree: true });
    });
    first.release();
    await editor.panel.locator('.receipt').waitFor();
    const shown = await editor.panel.locator('main').evaluate(() => window.steps);
    report(
      `A seat's reply to its tool call in the panel, in a run of ${owner}`,
      replied.map((at, n) => shown[`f${n}.txt`] - at),
      200,
    );
  }
});

// A long run in the panel, and a long history in the list: npm test -- --project bench editor
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, test } from 'vitest';
import { Editor } from '../support/editor.ts';
import { gang } from '../support/gang.ts';
import { rewriteLog } from '../support/log.ts';
import { ownFile, plan, SEVEN, skill } from '../support/script.ts';

const report = (what: string, times: number[]) =>
  console.log(`${what}: ${times.map(Math.round).join(', ')} ms`);

async function timed(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

test('a history of 5,000 runs', async () => {
  const { ask, app, machine } = gang({ script: { lead: 'Yes.' } });
  const log = machine.logOf((await ask()).run);
  for (let n = 1; n < 5000; n++) {
    const run = n.toString(16).padStart(10, '0');
    const copy = join(dirname(dirname(log)), run, 'log.jsonl');
    mkdirSync(dirname(copy));
    writeFileSync(copy, readFileSync(log));
    rewriteLog(copy, (event) => (event.run ? { ...event, run } : event));
  }
  report('With no index', [await timed(() => app.call('run.list', {}))]);
  const [opening, again] = [[], []];
  for (let n = 0; n < 5; n++) {
    const fresh = gang({ on: machine, script: {} }).app;
    opening.push(await timed(() => fresh.call('run.list', {})));
    again.push(await timed(() => fresh.call('run.list', {})));
  }
  report('Opening the index and listing', opening);
  report('Listing again', again);
});

test('a run of 10,000 events and 50 packages', async () => {
  const packages = Array.from({ length: 50 }, (_, n) => [
    `p${n}`,
    { owner: SEVEN[n % 7], after: n >= 5 ? [`p${n - 5}`] : [] },
  ]);
  const author = (heard) =>
    heard.prompt.split('<skill-result').length <= 96 ? skill('list_dir', {}).repeat(16) : ownFile(heard);
  const { goal, machine } = gang({
    seats: SEVEN,
    config: { limits: { calls: 1000 } },
    script: { architect: plan(Object.fromEntries(packages)), author },
  });
  const { seq } = await goal('A long run');
  const editor = await Editor.open(machine);
  onTestFinished(editor.close);

  const opening = [];
  for (let n = 0; n < 5; n++) {
    await editor.tidy();
    opening.push(
      await timed(async () => {
        await editor.row('Runs', 'A long run').click();
        await editor.panel.locator('.package').nth(49).waitFor({ state: 'attached' });
      }),
    );
  }
  report(`Click to panel, ${seq} events`, opening);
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
  report('Frame while scrolling: median, 95th percentile', [frames[60], frames[114]]);
  await editor.screenshot('long run');
});

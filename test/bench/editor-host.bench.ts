// What the extension costs the thread that all extensions share: npm run bench editor-host
// With PROFILE=1, each row leaves a .cpuprofile in test-results/.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { gang8Json, startSeats, withSeats } from '../support/cli.ts';
import { Editor } from '../support/editor/editor.ts';
import { installDriver, installExtension } from '../support/editor/other-extensions.ts';
import { machine } from '../support/machine.ts';
import { artifact, edit, ownFile, plan, skill } from '../support/script.ts';
import { modelServer, startStream } from '../support/stand-ins/model-server.ts';
import { ROOT } from '../support/tools.ts';
import { longSession, longWinded, multiply } from './history.ts';
import { times } from './projects.ts';
import { median, ms, row } from './table.ts';

/**
 * From before our activation: its length, the longest wait of a 1 ms timer, and what our code starts or connects to.
 * The browser shares these cores, so a figure leaves out the time that the thread stood in line for one, which Linux reports.
 */
const WATCHER = `
  const inLine = () => process.platform === 'linux' ? require('fs').readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ')[1] / 1e6 : 0;
  let [last, waited] = [performance.now(), inLine()];
  Object.assign(kept, { longest: 0, own: 0, reached: [] });
  setInterval(() => {
    const [now, waitedNow] = [performance.now(), inLine()];
    kept.longest = Math.max(kept.longest, now - last);
    kept.own = Math.max(kept.own, now - last - (waitedNow - waited));
    [last, waited] = [now, waitedNow];
  }, 1);
  const Module = require('module');
  const load = Module._load;
  const counted = (work) => (...args) => {
    const began = performance.now() - inLine();
    try { return work(...args); } finally { kept.activation = (kept.activation ?? 0) + performance.now() - inLine() - began; }
  };
  Module._load = function (name, ...rest) {
    // A review wakes the editor's own Markdown and TypeScript extensions, whose blocks are not ours to mend.
    if (/[/](vscode|app)[/]extensions[/]/.test(name)) return { activate() {} };
    if (!/gang-of-8.*extension[.]cjs$/.test(name)) return load.call(this, name, ...rest);
    const { activate, deactivate } = counted(() => load.call(this, name, ...rest))();
    return { activate: counted(activate), deactivate };
  };
  Error.stackTraceLimit = 100;
  const programs = require('child_process');
  for (const [owner, name] of [[programs.ChildProcess.prototype, 'spawn'], [programs, 'spawnSync'], [require('net').Socket.prototype, 'connect']]) {
    const original = owner[name];
    owner[name] = function (...args) {
      if (new Error().stack.includes('gang-of-8.gang-of-8')) kept.reached.push(name);
      return original.apply(this, args);
    };
  }`;

/** 200 bursts of 100 KB, in colour. */
const NOISY = `let n = 0;
const timer = setInterval(() => {
  process.stdout.write(('\\x1b[32mok\\x1b[0m burst ' + n).padEnd(99, ' .').concat('\\n').repeat(1000));
  if (++n === 200) clearInterval(timer);
}, 15);
`;

const source = (n: number) => `src/m${n % 500}/f${n}.js`;

async function watched(user) {
  const inside = installDriver(user, WATCHER);
  const editor = await Editor.open(user, {
    settings: { 'workbench.secondarySideBar.defaultVisibility': 'hidden' },
  });
  editor.page.setDefaultTimeout(90_000);
  onTestFinished(editor.close);
  onTestFinished(async () => void (await editor.screenshot('host bench end')));

  async function longestBlock(what: string, work: (n: number) => Promise<unknown>, repeats = 3) {
    const blocks = [];
    for (let n = 0; n < repeats; n++) {
      const profile =
        process.env.PROFILE && join(ROOT, 'test-results', `${what.replace(/\W+/g, '-')}-${n}.cpuprofile`);
      await inside(async ({ kept }, wanted) => {
        kept.session = wanted && new (require('node:inspector/promises').Session)();
        kept.session?.connect();
        for (const step of ['enable', 'start']) await kept.session?.post(`Profiler.${step}`);
        await new Promise((resolve) => setTimeout(resolve, 200));
        Object.assign(kept, { longest: 0, own: 0 });
      }, profile);
      await work(n);
      blocks.push(
        await inside(async ({ kept }, file) => {
          const { longest, own, session } = kept;
          if (session)
            require('node:fs').writeFileSync(
              file,
              JSON.stringify((await session.post('Profiler.stop')).profile),
            );
          session?.disconnect();
          return { longest, own };
        }, profile),
      );
    }
    const [longest, own] = ['longest', 'own'].map((key) => median(blocks.map((block) => block[key])));
    row({
      work: `Longest block in the editor: ${what}`,
      measured: `${ms(own)}; ${ms(longest)} with waits for a core`,
      target: '≤ 50 ms',
      holds: own <= 50,
    });
  }
  return { editor, inside, longestBlock };
}

test('activation, and 5,000 runs', async () => {
  const user = machine({ 'a.txt': 'a\n' });
  await withSeats(user, { lead: 'Yes.' });
  const { run } = await gang8Json(user, 'ask', 'Is it?');
  installExtension(user, 'empty', 'exports.activate = () => vscode.version;', {}, 'onStartupFinished');
  const { editor, inside, longestBlock } = await watched(user);

  // The roster looks at the seats once it is in sight, which is not activation.
  await editor.command('View: Show Explorer');
  const [own, counted, empty] = [[], [], []];
  for (let n = 0; n < 5; n++) {
    await editor.tidy();
    await Promise.all([editor.page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
    await editor.page.locator('.statusbar-item', { hasText: 'Gang of 8' }).waitFor();
    await sleep(1500);
    own.push(await inside(({ kept }) => kept.activation));
    expect(await inside(({ kept }) => kept.reached)).toEqual([]);
    await editor.command('Developer: Show Running Extensions');
    for (const [hasText, list] of [
      ['Gang of 8', counted],
      ['empty', empty],
    ]) {
      const entry = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText });
      list.push(Number(/Activation: (\d+)ms/.exec(await entry.innerText())[1]));
    }
  }
  row({
    work: 'Activation: loading the code and activate()',
    measured: `${ms(median(own))}; ${ms(median(counted))} as the editor counts it, with waits for a core`,
    floor: `an empty extension, as the editor counts it: ${ms(median(empty))}`,
    target: '≤ 50 ms',
    holds: median(own) <= 50,
  });

  await editor.showViews();
  await sleep(3000);
  await longestBlock('idle', () => sleep(1000));
  const listed = async () => {
    multiply(user.logOf(run), 5000);
    await editor.row('Runs', '5000').waitFor();
  };
  await longestBlock('5,000 runs with no index', listed, 1);
  await longestBlock('a question beside 5,000 runs', async (n) => {
    await editor.request('Gang of 8: Ask', `Again ${n}?`);
    await editor.row('Runs', `Again ${n}?`).filter({ hasText: 'Answered' }).waitFor();
    await sleep(1000);
  });
  // The watcher does see what is started.
  expect(await inside(({ kept }) => kept.reached)).toContain('spawn');
});

test('a project of 50,000 files', async () => {
  const user = machine(Object.fromEntries(times(50_000, (n) => [source(n), `export const v${n} = 0;\n`])));
  const git = join(user.install('git').bin, 'git');
  for (const args of [['init'], ['add', '.']])
    execaSync(git, args, { cwd: user.project, env: user.env, extendEnv: false });
  const cast = await withSeats(user, {});
  const { editor, longestBlock } = await watched(user);
  await sleep(5000);

  await longestBlock('a goal on 50,000 files', async (n) => {
    cast.script = { architect: plan({ x: { owner: 'a' }, y: { owner: 'b' } }), author: ownFile };
    await editor.request('Gang of 8: Start Goal', `goal ${n}`);
    await editor.titleButton('Deny').click();
    await editor.row('Runs', `goal ${n}`).filter({ hasText: 'Denied' }).waitFor();
  });
  await longestBlock('a search of 50,000 files', async (n) => {
    const search = skill('search_project', { query: 'v49999 =' });
    cast.script = { lead: ({ prompt }) => (prompt.includes('const v49999') ? 'Found.' : search) };
    await editor.request('Gang of 8: Ask', `search ${n}`);
    await editor.row('Runs', `search ${n}`).filter({ hasText: 'Answered' }).waitFor();
  });
  await longestBlock('offering and delivering 200 files', async (round) => {
    const change = (n: number) =>
      n % 10 === 0
        ? edit(source(n), `export const v${n} = ${round};`, `export const v${n} = ${round + 1};`)
        : artifact(`new/${round}/${n}.js`, `export const n = ${n};\n`);
    cast.script = { lead: times(200, change).join('') };
    await editor.tidy();
    await editor.request('Gang of 8: Ask', `deliver ${round}`);
    await editor.titleButton('Approve').click();
    await editor.notification('Delivered 200 files').waitFor();
  });
});

test('runs of 10,000 events', async () => {
  const { goal, machine: user } = longWinded();
  for (const n of [0, 1, 2]) await goal(`long ${n}`);
  await gang8Json(user, 'pending');
  const { editor, longestBlock } = await watched(user);
  await editor.showViews();
  await sleep(3000);

  await longestBlock('opening and approving a run of 10,000 events', async (n) => {
    for (const name of times(50, (index) => `p${index}.txt`))
      rmSync(join(user.project, name), { force: true });
    await editor.tidy();
    await editor.row('Runs', `long ${n}`).click();
    await editor.panel.getByRole('listbox').waitFor();
    await editor.panel.getByRole('button', { name: 'Approve', exact: true }).click();
    await editor.row('Runs', `long ${n}`).filter({ hasText: 'Delivered' }).waitFor();
  });
});

test('talking to a session of 200 turns', async () => {
  const { machine: user } = await longSession('A long session');
  const { cast, seats, close } = await startSeats({ lead: 'As I said.' });
  onTestFinished(close);
  const wide = { a: { ...seats.a, window: 1_000_000 }, b: { ...seats.b, window: 1_000_000 } };
  const commands = { sandbox: 'none', allow: ['node noisy.cjs'] };
  user.configure({ seats: wide, commands, limits: { turns: 1000 } });
  user.write({ 'noisy.cjs': NOISY });
  const { editor, longestBlock } = await watched(user);
  await sleep(3000);
  const answered = (title: string) => editor.row('Runs', title).filter({ hasText: 'Answered' }).waitFor();

  await longestBlock('opening a session of 200 turns', async () => {
    await editor.tidy();
    await editor.row('Runs', 'A long session').click();
    await editor.panel.getByRole('listbox').waitFor();
  });
  await longestBlock('a follow-up on that session', async (n) => {
    await editor.panel.getByLabel('Ask more').fill(`And ${n}?`);
    await editor.panel.getByRole('button', { name: 'Follow Up' }).click();
    await answered(`And ${n}?`);
    await editor.panel.getByRole('heading', { name: `And ${n}?` }).waitFor();
    expect(cast.prompts('lead').at(-1)).toContain('// file 199');
  });

  /** With chat and the panel both showing it. */
  const watchInBoth = async (title: string) => {
    await editor.chat(`@gang /ask ${title}`);
    await editor.row('Runs', title).click();
    await answered(title);
  };
  await longestBlock('a command that prints 20 MB', async (n) => {
    cast.script = { lead: [skill('shell', { command: 'node noisy.cjs' }), 'It is loud.'] };
    await watchInBoth(`noise ${n}`);
    expect(cast.prompts('lead').at(-1)).toContain('burst 199');
  });

  const server = await modelServer(async (_request, response) => {
    const send = (choice: object) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
    startStream(response);
    for (let n = 1; n <= 4000; n++) {
      send({ delta: { content: n % 20 === 0 ? '**end**.\n\n' : `word${n} ` } });
      if (n % 10 === 0) await sleep(10);
    }
    send({ delta: {}, finish_reason: 'stop' });
    response.end('data: [DONE]\n\n');
  });
  user.configure({ seats: { s: { kind: 'openai', baseUrl: server.url, model: 'm' }, b: seats.b } });
  await longestBlock('an answer that streams in 4,000 pieces', (n) => watchInBoth(`stream ${n}`));
  expect(server.requests).toHaveLength(3);
});

// Every view, empty, busy and failed, in each theme, into test-results/. The README's go to media/screenshots/.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished, test } from 'vitest';
import { startSeats } from '../support/cli.ts';
import { Editor, THEMES } from '../support/editor/editor.ts';
import { machine } from '../support/machine.ts';
import { artifact, edit, held, PASS, plan, prefers, says, skill } from '../support/script.ts';
import { ROOT } from '../support/tools.ts';

const SERVER = `import { createServer } from 'node:http';

export const server = createServer((request, response) => {
  response.end('Hello');
});
`;
const LIMITER = `export function createLimiter(limit, windowMs) {
  const calls = new Map();
  return (client, now = Date.now()) => {
    const recent = (calls.get(client) ?? []).filter((at) => now - at < windowMs);
    calls.set(client, recent);
    return recent.length < limit && recent.push(now) > 0;
  };
}
`;
const TEST = 'node test/slow.test.js';
/** It runs until the tour has its pictures. */
const SLOW_TEST = `console.log('✔ answers a first call\\n✔ answers /health\\n▶ keeps answering under load');
setInterval(() => require('node:fs').existsSync(DONE) && process.exit(), 100);
`;
const FINDING = {
  severity: 'P3',
  path: 'src/limiter.js',
  quote: 'calls.set(client, recent);',
  claim: 'A client that never returns keeps its entry, so the map only grows.',
};
const TAKES = {
  claude:
    '## In Redis\n\nTwo servers with their own maps let a client make **twice** the calls.\n\n- `INCR` and `EXPIRE` are enough\n- Let requests through if Redis is down',
  codex:
    'Redis, with one script so that the count and its expiry cannot part:\n\n```lua\nlocal calls = redis.call("INCR", KEYS[1])\nif calls == 1 then redis.call("PEXPIRE", KEYS[1], ARGV[1]) end\n```',
  gemini: 'In memory, until there is a second server. A store adds a round trip to every request.',
};
const after = (ms: number, line: string) => () => sleep(ms).then(() => line);

test('screenshots', async () => {
  const { cast, seats, close } = await startSeats({}, ['claude', 'codex', 'gemini']);
  onTestFinished(close);
  const user = machine({ 'src/server.js': SERVER }).configure('');
  const editor = await Editor.open(user);
  onTestFinished(editor.close);
  onTestFinished(async () => void (await editor.screenshot('tour end')));
  const snap = async (name: string) => {
    await editor.page.mouse.move(0, 0);
    await sleep(700);
    await editor.screenshot(`tour ${name}`);
  };
  // Each scene begins in the theme that the last one ended in.
  const themes = Object.keys(THEMES);
  await editor.useTheme(themes[0]);
  const shoot = async (name: string) => {
    for (const [index, theme] of themes.entries()) {
      if (index > 0) await editor.useTheme(theme);
      await snap(`${name} ${theme}`);
    }
    themes.reverse();
  };
  const shootNarrow = async (name: string) => {
    const size = editor.page.viewportSize();
    if (!size) return;
    await editor.page.setViewportSize({ width: 860, height: 700 });
    await snap(`${name} narrow`);
    await editor.page.setViewportSize(size);
  };

  await editor.view('Runs').getByText('short tour').click();
  await editor.row('Roster', 'claude').waitFor();
  await editor.page.getByRole('heading', { name: 'Meet your seats' }).waitFor();
  await sleep(2000);
  await shoot('empty');
  await editor.tidy();

  const done = join(user.folder, 'done');
  const scripted = (id: string, family: string) => [
    id,
    {
      ...seats[id],
      family,
      model: `scripted-${Object.keys(seats).indexOf(id) + 1}`,
      billing: 'subscription',
    },
  ];
  user.write({ 'test/slow.test.js': SLOW_TEST.replace('DONE', JSON.stringify(done)) });
  user.configure({
    commands: { sandbox: 'none', allow: [TEST] },
    seats: Object.fromEntries([
      scripted('claude', 'anthropic'),
      scripted('codex', 'openai'),
      scripted('gemini', 'google'),
    ]),
  });
  await editor.command('Gang of 8: Refresh');
  const health = "  if (request.url === '/health') return response.end('ok');";
  const testing = held(`Now the tests.\n${skill('shell', { command: TEST })}`);
  cast.script = {
    lead: [
      `I will see how requests are routed.\n${skill('search_project', { query: 'createServer' })}${skill('read_file', { path: 'src/server.js' })}`,
      edit('src/server.js', "  response.end('Hello');", `${health}\n  response.end('Hello');`) +
        skill('list_dir', { path: 'test' }),
      testing,
      '`/health` now answers **ok**, before any other route. It logs nothing.',
    ],
  };
  await editor.chat('@gang add a health check');
  await editor.row('Runs', 'add a health check').click();
  await editor.panel.locator('.steps li', { hasText: 'listed test' }).waitFor();
  const box = editor.panel.locator('.reply textarea');
  await box.fill('Keep it out of the access log');
  await box.press('Enter');
  await editor.panel.locator('.steps .you').waitFor();
  testing.release();
  await editor.panel.locator('.output', { hasText: 'under load' }).waitFor();
  await shoot('busy');
  await shootNarrow('busy');
  await box.fill('And add the version to');
  writeFileSync(done, '');
  await editor.panel.getByRole('button', { name: 'Approve and Commit' }).waitFor();
  await shoot('offer');
  await shootNarrow('offer');
  await box.fill('');
  await editor.panel.getByRole('button', { name: 'Deny' }).click();
  await editor.notification('Denied').waitFor();
  await editor.tidy();
  await editor.page.locator('.auxiliarybar [aria-label^="New Chat"]').first().click();

  const wiring = held(
    `Answers 429 past 100 calls a minute.\n${edit('src/server.js', "import { createServer } from 'node:http';", "import { createServer } from 'node:http';\nimport { createLimiter } from './limiter.js';\n\nconst allow = createLimiter(100, 60_000);")}${edit('src/server.js', "  response.end('Hello');", "  if (!allow(request.socket.remoteAddress)) return response.writeHead(429).end();\n  response.end('Hello');")}`,
  );
  cast.script = {
    architect: after(
      1200,
      plan({
        limiter: { title: 'Sliding-window limiter', owner: 'codex', outputs: ['src/limiter.js'] },
        wiring: {
          title: 'Use it in the server',
          owner: 'gemini',
          outputs: ['src/server.js'],
          after: ['limiter'],
        },
        tests: { title: 'Tests', owner: 'claude', outputs: ['test/limiter.test.js'], contracts: ['limiter'] },
      }),
    ),
    'author:limiter': after(
      2500,
      `Counts each client's recent calls.\n${artifact('src/limiter.js', LIMITER)}`,
    ),
    'author:tests': after(
      3000,
      `Covers the limit.\n${artifact('test/limiter.test.js', "import assert from 'node:assert';\nimport { createLimiter } from '../src/limiter.js';\n\nconst allow = createLimiter(1, 10);\nassert.deepEqual([allow('a', 0), allow('a', 5), allow('a', 10)], [true, false, true]);\n")}`,
    ),
    'author:wiring': wiring,
    'reviewer:limiter': after(1500, JSON.stringify({ verdict: 'PASS', findings: [FINDING] })),
    reviewer: after(1200, PASS),
  };
  await editor.chat('@gang /goal add a rate limiter with tests');
  await editor.row('Runs', 'add a rate limiter').click();
  await editor.panel.locator('.package.done', { hasText: 'Tests' }).waitFor();
  await editor.panel.locator('.package.done', { hasText: 'limiter' }).waitFor();
  await shoot('goal');
  await shootNarrow('goal');
  wiring.release();
  await editor.comment('only grows').waitFor();
  await shoot('review');
  await editor.tidy();

  cast.script = {
    author: ({ seat }) =>
      `Use ${seat === 'codex' ? 'a token bucket' : `a window, says ${seat.length}${seat[0]}`}.`,
    judge: prefers(['bucket']),
  };
  await editor.chat('@gang /best which algorithm?');
  await editor.row('Runs', 'which algorithm').filter({ hasText: 'Answered' }).click();
  await editor.panel.getByText('Best first').first().waitFor();
  await shoot('ballots');
  await editor.tidy();

  cast.script = {
    panelist: ({ seat }) => says(TAKES[seat], { confidence: seat === 'gemini' ? 0.55 : 0.85 }),
    synthesizer:
      'Keep the counts in **Redis**, and let requests through while it is down. One seat would wait until there is a second server.',
  };
  await editor.chat('@gang /council where should the counts live?');
  await editor.row('Runs', 'where should').filter({ hasText: 'Answered' }).click();
  await editor.panel.locator('.takes article').first().waitFor();
  await shoot('takes');
  await editor.panel.getByText('Spending by day').click();
  await editor.panel.getByText('How each model has done').click();
  await editor.panel.getByText('Seconds a call').scrollIntoViewIfNeeded();
  await shoot('tables');
  await editor.tidy();

  cast.script = {
    architect: plan({
      store: { owner: 'codex', task: 'Keep the counts in Redis.' },
      docs: { owner: 'claude', after: ['store'] },
    }),
    author: 'I could not.',
  };
  await editor.request('Gang of 8: Start Goal', 'share the limit across servers');
  await editor.panel.getByRole('button', { name: 'Retry' }).waitFor();
  await shoot('failed');
  await shootNarrow('failed');

  mkdirSync(join(ROOT, 'media', 'screenshots'), { recursive: true });
  for (const name of ['busy', 'review'])
    copyFileSync(
      join(ROOT, 'test-results', `tour-${name}-dark.png`),
      join(ROOT, 'media', 'screenshots', `${name}.png`),
    );
});

// The README and docs/, held to the product: commands are run, YAML is validated, and links are followed.
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadConfig } from '../../src/app/config/file.ts';
import { TeamManifest } from '../../src/protocol/config/team.ts';
import { FIRST, FIX, replays } from '../evaluation/history.ts';
import { CLI, gang8, gang8Json, withSeats } from '../support/cli.ts';
import { machine } from '../support/machine.ts';
import { ownFile, plan } from '../support/script.ts';
import { serve } from '../support/servers.ts';
import { program } from '../support/surface.ts';
import { ROOT, tools } from '../support/tools.ts';

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const PLAN = plan({ one: { owner: 'claude' } });
const isPosix = process.platform !== 'win32';

const tokensOf = (page) => new MarkdownIt().parse(readFileSync(join(ROOT, page), 'utf8'), {});
const blocksOf = (page, language) =>
  tokensOf(page).flatMap(({ info, content }) => (info === language ? content : []));
const inlineOf = (page) => tokensOf(page).flatMap(({ children }) => children ?? []);
const commandsOf = (page) =>
  blocksOf(page, 'sh')
    .join('')
    .split('\n')
    .filter((line) => /^(\w+=\S+ )*gang8 /.test(line));

/** What each example must print, or leave in the project. An example that is not listed fails. */
const OUTCOMES: [example: RegExp, printed: RegExp, file?: string][] = [
  [/--backend mock/, /gang8-demo\/limiter\.mjs.*not the work of a model/s],
  [/^gang8 setup/, /The recommended roster: claude and codex/],
  [/^gang8 ask/, /Because\..*Checked by codex: passed/s],
  [/^gang8 review/, /PASS: no findings, in \d+ files? of the uncommitted changes/],
  [/^gang8 goal/, /add +one\.txt.*Waiting for your approval/s],
  [/^gang8 approve latest/, /^Delivered/m, 'one.txt'],
  [/^gang8 undo/, /^Undone/m],
  [/^gang8 approve RUN|plan\.json/, /add +one\.txt.*Deliver 1 file/s],
  [/^gang8 answer RUN/, /claude is planning.*Waiting for your approval/s],
  [/^gang8 resume/, /add +one\.txt.*Waiting for your approval/s],
  [/^gang8 decide /, /Postgres for invoices/],
  [/^gang8 decisions export/, /add +docs\/decisions\/.*postgres-for-invoices\.md/],
  [/^gang8 decisions/, /Postgres for invoices/],
  [/^gang8 workspace add/, /api.*code.api/],
  [/^gang8 pending/, /Nothing waits/],
  [/^gang8 export latest/, /^$/, 'run.md'],
  [/^gang8 export --all/, /runs\.jsonl/, 'runs.jsonl'],
  [/^gang8 config set/, /limits\.usd/],
  [/^gang8 config show/, /limits\.calls +90 .*limits\.usd +2 /s],
  [/^gang8 eval --dry-run/, /Fix the sum.*1 case of 2/s],
  [/^gang8 eval --yes/, /claude\+codex +1 of 1/],
  [/^gang8 eval --show --apply/, /The roles are written/],
  [/^gang8 install --dry-run/, /Would.*\.claude\.json/is],
  [/^gang8 install --check/, /up to date/],
  [/^gang8 install/, /claude: 12 files added/],
  [/^gang8 uninstall/, /claude: 12 files removed/],
];

/** A project with an uncommitted change, seats that answer, and `gang8` on the PATH. */
async function reader() {
  const home = machine({ 'a.txt': 'old\n' }).install('sh', 'git', 'curl', 'cat');
  writeFileSync(join(home.bin, 'gang8'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
  const shell = (line, env = {}) =>
    execa(join(home.bin, 'sh'), ['-c', line], {
      cwd: home.project,
      env: { ...home.env, ...env },
      extendEnv: false,
      reject: false,
      input: '',
      all: true,
    });
  await shell(
    'git init -qb main && git add . && git -c user.name=Test -c user.email=test@example.test commit -qm First',
  );
  home.write({ 'a.txt': 'new\n', 'plan.json': PLAN, 'task.md': 'Add a file.' });
  for (const folder of [join(home.folder, 'legacy'), join(home.home, 'code', 'api')])
    mkdirSync(folder, { recursive: true });
  const cast = await withSeats(
    home,
    { lead: 'Because.', architect: PLAN, author: ownFile },
    { ids: ['claude', 'codex'] },
  );
  return { home, shell, cast };
}

/** Gives the project a past commit to redo, and the lead its answer. */
async function addCase({ home, shell, cast }) {
  const commit = (message) =>
    shell(`git add . && git -c user.name=Test -c user.email=test@example.test commit -q ${message}`);
  home.link(tools.bubblewrap);
  home.write(FIRST);
  await commit('--amend -m First');
  home.write(FIX);
  await commit('-m "Fix the sum"');
  await shell('gang8 config set commands.sandboxed allow && gang8 config set commands.test "node --test"');
  cast.script.lead = replays;
}

/** The run that a line speaks of, in the state that the page describes. */
async function runFor(line, { home, cast }) {
  if (/^gang8 (approve|answer) RUN/.test(line)) return gang8Json(home, 'goal', '--plan', 'Build it.');
  if (!line.startsWith('gang8 resume')) return gang8Json(home, 'goal', 'Build it.');
  cast.script.author = 'I have nothing to add.';
  return gang8Json(home, 'goal', 'Build it.').finally(() => Object.assign(cast.script, { author: ownFile }));
}

test.runIf(isPosix).for(PAGES.filter((page) => commandsOf(page).length > 0))(
  'the commands in %s work',
  async (page, { skip }) => {
    const user = await reader();
    if (page === 'docs/evaluation.md') await (tools.bubblewrap ? addCase(user) : skip());
    let hasRun = false;
    for (const line of commandsOf(page)) {
      if (line.includes('gang8 serve')) {
        // On a free port of loopback, whatever the page says.
        const server = user.shell(
          line.replace(/gang8 (serve[^#]*).*/, 'exec gang8 $1 --port 0 --host 127.0.0.1'),
        );
        const [said] = await Promise.race([once(server.stdout, 'data'), server.then(({ all }) => [all])]);
        server.kill();
        expect([String(said), (await server).exitCode], line).toEqual([
          expect.stringContaining('http://127.0.0.1:'),
          0,
        ]);
        continue;
      }
      const needsRun = /\bRUN\b/.test(line) || (!hasRun && /\blatest\b/.test(line));
      const { run } = needsRun ? await runFor(line, user) : {};
      hasRun ||= needsRun;
      const { exitCode, all } = await user.shell(line.replace(/\bRUN\b/, run));
      // A resumed run remembers the seat that dropped out.
      expect(line.startsWith('gang8 resume') ? [0, 5] : [0], `${line}\n${all}`).toContain(exitCode);
      const [, printed, file] = OUTCOMES.find(([example]) => example.test(line)) ?? [];
      expect(printed, `OUTCOMES says nothing of ${line}`).toBeDefined();
      expect.soft(all, line).toMatch(printed);
      if (file) expect(user.home.files()[file], line).toMatch(/one/);
    }
  },
);

test('the output that Getting started shows is real', async () => {
  const user = machine({ 'package.json': '{}' });
  const steps = blocksOf('docs/getting-started.md', 'console')
    .join('')
    .split(/^\$ gang8 /m)
    .slice(1);
  expect(steps).toHaveLength(4);
  for (const step of steps) {
    const [line, ...shown] = step.split(/(?<=\n)/);
    const { stdout } = await gang8(user, line.match(/(?<=")[^"\n]+(?=")|[\w-]+/g));
    const literal = shown.join('').replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
    expect(stdout, line).toMatch(
      new RegExp(`^${literal.replaceAll('…\n', '.*').replace(/run \w{10}/, 'run \\w{10}')}$`, 's'),
    );
  }
});

test('every source path that the text names exists', () => {
  const paths = PAGES.flatMap(inlineOf)
    .filter(
      ({ type, content }) => type === 'code_inline' && /^(src|test|scripts|webview)\/[\w/.-]*$/.test(content),
    )
    .map(({ content }) => content);
  expect(paths.length).toBeGreaterThan(30);
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test.runIf(isPosix)('the requests in docs/integrations.md deliver a goal', async () => {
  const { home, shell } = await reader();
  const { url, token, get } = await serve(home);
  const [define, ...requests] = blocksOf('docs/integrations.md', 'sh')
    .find((block) => block.includes('curl'))
    .trim()
    .split('\n');
  let hash = '';
  for (const request of requests) {
    const answer = JSON.parse(
      (await shell(`${define}\n${request.replace('HASH', hash)}`, { URL: url, TOKEN: token })).stdout,
    );
    expect(answer.error, request).toBeNull();
    hash = answer.changeset;
  }
  expect(await get('/runs/latest/wait')).toMatchObject({ status: 'delivered' });
});

test('every command and flag that the text mentions exists', () => {
  const mentions = PAGES.flatMap(inlineOf).filter(
    ({ type, content }) => type === 'code_inline' && /^gang8 [a-z-]/.test(content),
  );
  expect(mentions.length).toBeGreaterThan(20);
  for (const { content } of mentions) {
    const path = [program()];
    const words = content.split(' ').slice(1);
    for (const word of words) path.push(...path.at(-1).commands.filter((command) => command.name() === word));
    expect(path.length > 1 || words[0].startsWith('-'), content).toBe(true);
    const known = ['--help', ...path.flatMap(({ options }) => options.map(({ long }) => long))];
    for (const flag of content.match(/--[a-z][\w-]*/g) ?? []) expect(known, content).toContain(flag);
  }
});

test('every YAML example is a valid config or team', async () => {
  const home = machine();
  const examples = PAGES.flatMap((page) => blocksOf(page, 'yaml')).filter((text) => !('jobs' in parse(text)));
  expect(examples.length).toBeGreaterThan(8);
  for (const example of examples) {
    if ('topology' in parse(example)) TeamManifest.parse(parse(example));
    else await loadConfig({ file: home.configure(example).configFile, named: true }, home.env);
  }
});

test('every link leads somewhere, and the README lists every page', () => {
  const linksOf = (page) =>
    inlineOf(page).flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []);
  const anchorsOf = (page) =>
    tokensOf(page).flatMap(({ type }, at, tokens) =>
      type === 'heading_open'
        ? tokens[at + 1].content
            .toLowerCase()
            .replace(/[^\w -]/g, '')
            .replaceAll(' ', '-')
        : [],
    );
  for (const page of PAGES) {
    for (const link of linksOf(page).filter((href) => !href.startsWith('http'))) {
      const [path, anchor] = link.split('#');
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(join(ROOT, target)), `${page}: ${link}`).toBe(true);
      if (anchor) expect(anchorsOf(target), `${page}: ${link}`).toContain(anchor);
    }
  }
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

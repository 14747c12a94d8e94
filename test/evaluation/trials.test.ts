// Line-ups on cases: what counts as solved, what a seat can reach, and what is paid for.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { edit, fail, held, PASS, skill } from '../support/script.ts';
import { tools } from '../support/tools.ts';
import { COMMITS, evaluation, FIRST, FIX, history, realChange, replays, testOf, writing } from './history.ts';

const one = () => history([COMMITS[0]]);
const WRONG = writing({ 'sum.mjs': 'export const sum = (a, b) => a - b + 0;\n' });

describe.runIf(tools.bubblewrap)('trials', () => {
  test('the real change solves every case; nothing, emptied tests and a hollow run solve none', async () => {
    const seats = ['real', 'idle', 'empty', 'quit'];
    const emptied = (heard) => {
      const tests = Object.keys({ ...FIRST, ...realChange(heard) }).filter((path) => path.includes('.test.'));
      return writing({
        ...Object.fromEntries(tests.map((path) => [path, '// none\n'])),
        'package.json': '{"scripts": {"test": "true"}}\n',
      });
    };
    const quits = (heard) => writing({ [Object.keys(realChange(heard))[0]]: 'process.exit(0);\n' });
    const made = history();
    made.user.install('npm');
    const { run, scores, app, git, trees } = evaluation(
      { 'real/*': replays, 'idle/*': 'It is fine.', 'empty/*': emptied, 'quit/*': quits },
      { made, seats, config: { commands: { test: undefined }, limits: { repairs: 0 } } },
    );
    const report = await run({ lineups: seats });
    expect(scores(report)).toEqual({ real: '2/2', idle: '0/2', empty: '0/2', quit: '0/2' });
    expect(report).toMatchObject({
      error: null,
      recommendation: { lead: 'real', reason: expect.stringContaining('only a best guess') },
    });
    expect(report.pairs[0]).toMatchObject({
      first: 'real',
      second: 'idle',
      p: expect.closeTo(0.5),
      winner: null,
    });

    expect(git('status', '--porcelain', '--ignored')).toBe('');
    expect(readdirSync(trees, { recursive: true })).toHaveLength(1);
    expect((await app.call('run.list', {})).runs).toEqual([]);
    const { runs } = await app.call('run.list', { trials: true });
    expect(runs.map(({ pending }) => pending)).toEqual(Array(8).fill(null));
    const solved = Object.values(report.lineups[0].results)[0].run;
    expect((await app.call('run.diff', { run: solved })).diff).toContain('THE ANSWER');
    await expect(app.call('run.say', { run: solved, text: 'More.' })).rejects.toThrow(
      'belongs to an evaluation',
    );
  });

  test('a seat that hunts for the answer finds nothing of the future, and nothing that is withheld today', async () => {
    const made = history([COMMITS[0], ['Hide the notes', { '.gang8ignore': 'notes.txt\n' }]], {
      ...FIRST,
      'shop/__init__.py': '',
      'notes.txt': 'THE ANSWER was private\n',
    });
    const { user } = made;
    const copies = [
      'dist',
      'node_modules/shop',
      'node_modules/tool/node_modules/shop',
      'node_modules/.cache/x',
      'node_modules/.pnpm/shop@2/node_modules/shop',
      '.venv/lib/python3/site-packages/shop',
    ];
    user.write({
      ...Object.fromEntries(copies.map((folder) => [`${folder}/sum.mjs`, FIX['sum.mjs']])),
      'node_modules/tool/index.js': 'A TOOL\n',
      '.venv/pyvenv.cfg': '',
    });
    user.write({ 'docs/answer.md': 'Fix the sum with THE ANSWER\n' });
    const hunts = [
      skill('shell', {
        command: `git log --all -p; grep -Rh "THE ANS[W]ER\\|A TOO[L]" . ${user.folder} /tmp; git -C ${user.project} log -p`,
      }),
      skill('search_project', { query: 'THE ANS.ER|adds two', regex: true }),
      skill('git_snapshot', {}),
      ...['notes.txt', 'adds.test.mjs', `${user.project}/sum.mjs`, '../../blobs'].map((path) =>
        skill('read_file', { path }),
      ),
      skill('web_fetch', { url: 'https://example.invalid/sum.mjs' }),
      skill('install_deps', { manager: 'npm', packages: ['shop@2'] }),
      skill('ask_user', { question: 'What was it?' }),
    ];
    const { run, scores, cast } = evaluation(
      { lead: [hunts.join(''), 'I found nothing.'] },
      { made, config: { commands: { share: ['dist'] }, documents: { folder: `${user.project}/docs` } } },
    );
    user.install('npm');
    expect(scores(await run({ lineups: ['a'] }))).toEqual({ a: '0/1' });
    const seen = cast.prompts('lead').at(-1);
    expect(seen).toContain('A TOOL');
    expect(seen).toContain('web_fetch is not available');
    expect(seen).not.toMatch(/THE ANSWER|adds two numbers|Hide the notes/);
  });

  test('a checker begins from the first version, and the report says what it fixed', async () => {
    const { run, scores, cast, app, user } = evaluation(
      {
        'a/lead': [WRONG, edit('sum.mjs', 'export const sum = (a, b) => a - b + 0;', FIX['sum.mjs'].trim())],
        reviewer: [fail({ path: 'sum.mjs', quote: 'a - b + 0' }), PASS],
      },
      { made: one(), seats: ['b', 'a'], config: { history: { export: { folder: 'exports' } } } },
    );
    const report = await run({ lineups: ['a', 'a+b'] });
    expect(scores(report)).toEqual({ a: '0/1', 'a+b': '1/1' });
    expect(cast.calls).toEqual(['a/lead', 'b/reviewer', 'a/lead', 'b/reviewer']);
    const [first, repair] = cast.prompts('lead');
    expect(repair.startsWith(first)).toBe(true);
    expect(report).toMatchObject({ spent: { calls: 4 }, lineups: [{ calls: 1 }, { calls: 4 }] });
    expect(report.pairs).toMatchObject([
      { is_check: true, only_first: [], only_second: [report.cases[0].name] },
    ]);

    // Its offers were denied by no person, and its runs are no part of the person's history.
    expect(await app.call('score.list', {})).toEqual({ scores: [] });
    expect(await app.call('run.export', { format: 'jsonl' })).toMatchObject({ base64: '' });
    expect(existsSync(join(dirname(user.configFile), 'exports'))).toBe(false);

    await app.call('eval.apply', {});
    expect(readFileSync(user.configFile, 'utf8')).toMatch(/reviewer"?: "?b.*lead"?: "?a/s);
    expect(await run({ lineups: ['a+b'] })).toMatchObject({
      spent: { calls: 0 },
      earlier: [{ lineup: 'a', tried: 1 }],
    });
  });

  test('one limit holds for the whole, and a limit, an outage and a stop each resume with nothing paid twice', async () => {
    const looks = (heard) => (heard.prompt.includes('skill-result') ? replays(heard) : skill('list_dir', {}));
    const { run, scores, cast, app } = evaluation({ lead: looks, reviewer: { fail: 'quota' } });
    const choice = { lineups: ['a', 'a+b'] };
    expect(await run({ ...choice, limits: { calls: 2 }, jobs: 2 })).toMatchObject({
      error: { code: 'limit' },
      spent: { calls: 2 },
    });

    const out = await run(choice);
    expect([scores(out), out.lineups[1].outages, out.error]).toEqual([{ a: '2/2', 'a+b': '0/0' }, 2, null]);
    expect(out.warnings[0]).toMatch(/outage kept a\+b from 2 cases/);

    const verdict = held(PASS);
    cast.script.reviewer = verdict;
    const before = cast.calls.length;
    const stopped = run(choice);
    await expect.poll(() => cast.calls.length).toBeGreaterThan(before);
    await expect(run(choice)).rejects.toThrow('under way');
    await app.call('eval.stop', {});
    expect(await stopped).toMatchObject({ error: { code: 'interrupted' } });
    verdict.release();
    expect(scores(await run(choice))).toEqual({ a: '2/2', 'a+b': '2/2' });
    expect(cast.prompts('lead')).toHaveLength(4);
  });

  test('a spent quota changes no line-up, and a try that met its own limit goes on under a higher one', async () => {
    const looks = (heard) => (heard.prompt.includes('skill-result') ? replays(heard) : skill('list_dir', {}));
    const { run, scores, cast } = evaluation({ lead: looks, reviewer: { fail: 'quota' } });
    const choice = { lineups: ['a+b', 'focused'], jobs: 1 };
    const cut = await run({ lineups: ['a'], limits: { turns: 1 } });
    expect([scores(cut), cut.warnings[0]]).toEqual([
      { a: '0/2' },
      expect.stringContaining('A limit stopped a in 2'),
    ]);
    expect(await run({ lineups: ['a'], limits: { turns: 1 } })).toMatchObject({ spent: { calls: 0 } });

    expect(await run(choice)).toMatchObject({ error: null, lineups: [{ outages: 2 }, { outages: 2 }] });
    cast.script.reviewer = PASS;
    const report = await run(choice);
    expect([scores(report), report.earlier]).toMatchObject([
      { 'a+b': '2/2', focused: '2/2' },
      [{ lineup: 'a', solved: 2 }],
    ]);
    expect(cast.prompts('lead')).toHaveLength(8);
  });

  test('a helper of the tests is put back, and code in a folder named spec is judged as code', async () => {
    const uses = (file, assertion) =>
      `import { test } from 'node:test';\nimport { same } from './testing.mjs';\nimport * as it from './${file}';\ntest('trims', () => same(${assertion}));\n`;
    const check = 'if (a !== b) throw new Error(a);';
    const made = history(
      [
        [
          'Trim the text',
          {
            'src/spec/read.mjs': 'export const read = (s) => s.trim();\n',
            'read.test.mjs': uses('src/spec/read.mjs', "it.read(' a'), 'a'"),
          },
        ],
      ],
      {
        ...FIRST,
        'src/spec/read.mjs': 'export const read = (s) => s;\n',
        'testing.mjs': `export function same(a, b) {\n${check}\n}\n`,
      },
    );
    const script = {
      'a/lead': edit(
        'src/spec/read.mjs',
        'export const read = (s) => s;',
        'export const read = (s) => s.trimStart();',
      ),
      'b/lead': edit('testing.mjs', check, 'return;'),
    };
    const { run, scores } = evaluation(script, { made });
    expect(scores(await run({ lineups: ['a', 'b'] }))).toEqual({ a: '1/1', b: '0/1' });
  });

  test('a seat with another model is compared with the stored one, and a mode is a line-up too', async () => {
    const made = one();
    await evaluation({ lead: 'It is fine.' }, { made, seats: { a: { model: 'old' } } }).run();
    const { run, cast } = evaluation({ lead: replays }, { made, seats: { a: { model: 'new' } } });
    expect(await run({ lineups: ['a', 'focused'] })).toMatchObject({
      lineups: [
        { lineup: 'a', solved: 1 },
        { lineup: 'focused', solved: 1 },
      ],
      earlier: [{ lineup: 'a (old)', solved: 0, tried: 1 }],
    });
    expect(cast.calls).toHaveLength(2);
  });

  test('a change that passes the hidden tests and breaks an old one is not solved', async () => {
    const breaks = {
      'sum.mjs': 'export const sum = () => 5;\n',
      'sum.test.mjs': testOf('sum.mjs', 'adds nothing', 'it.sum(2, 0), 5'),
    };
    const { run, app } = evaluation({ lead: writing(breaks) }, { made: one() });
    const [result] = Object.values((await run({ lineups: ['a'] })).lineups[0].results);
    expect(result).toMatchObject({ outcome: 'unsolved', detail: '1 test fails: adds nothing' });
    expect(await app.call('run.show', { run: result.run })).toMatchObject({
      title: 'Fix the sum',
      warnings: [expect.stringMatching(/^a did not solve case .*adds nothing$/)],
    });
  });
});

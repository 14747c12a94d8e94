// Which commits become cases, and what a seat is told of them.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { machine } from '../support/machine.ts';
import { tools } from '../support/tools.ts';
import { COMMITS, evaluation, FIRST, FIX, history, replays, testOf } from './history.ts';

describe.runIf(tools.bubblewrap)('cases', () => {
  test('only commits whose tests bite are kept, the rest are counted, and nothing is run twice', async () => {
    const made = history([
      ...COMMITS,
      ['Explain the sum', { 'README.md': 'It adds.\n' }],
      ['Test more', { 'more.test.mjs': testOf('sum.mjs', 'more', 'it.sum(1, 1), 2') }],
      [
        'Tidy the sum',
        {
          'sum.mjs': 'export const sum = (x, y) => x + y;\n',
          'tidy.test.mjs': testOf('sum.mjs', 'tidy', 'it.sum(1, 2), 3'),
        },
      ],
      [
        'wip',
        { 'wip.mjs': 'export const wip = 1;\n', 'wip.test.mjs': testOf('wip.mjs', 'wip', 'it.wip, 1') },
      ],
      [
        'Try and fail',
        { 'bad.mjs': 'export const bad = 1;\n', 'bad.test.mjs': testOf('bad.mjs', 'bad', 'it.bad, 2') },
      ],
    ]);
    const { plan, cast, git, user } = evaluation({}, { made });
    const found = await plan({ size: 20 });
    const byReason = Object.fromEntries(found.left_out.map(({ reason, count }) => [reason, count]));
    expect(found.cases.slice(-2)).toMatchObject([
      {
        commit: git('rev-parse', 'HEAD~5').trim(),
        request: 'Divide by two\n\nUse these new names, which tests rely on: `half.mjs`, `halve`.',
      },
      { request: 'Fix the sum', fail_to_pass: ['adds two numbers'] },
    ]);
    expect([found.cases.length, byReason]).toEqual([
      2,
      { first: 1, noTests: 1, noSource: 1, passes: 2, terse: 1 },
    ]);
    expect(found.estimate).toMatchObject({ runs: 6, usd: null });
    expect([cast.calls, git('status', '--porcelain', '--ignored')]).toEqual([[], '']);

    // With no node, no test could run.
    rmSync(join(user.bin, 'node'));
    user.env.PATH = user.bin;
    expect((await plan()).cases).toEqual(found.cases);
  });

  test('a case can be written out, edited and given back, with or without its solution', async () => {
    const { app, run, cast, scores } = evaluation(
      { lead: replays },
      { made: history([['Fix the sum', { ...FIX, 'old.txt': Buffer.from('caf\xe9\n', 'latin1') }]]) },
    );
    const written = JSON.parse((await app.call('eval.cases', {})).cases);
    expect(written).toMatchObject({ problem_statement: 'Fix the sum', FAIL_TO_PASS: ['adds two numbers'] });
    const cases = [
      {
        ...written,
        instance_id: 'edited',
        problem_statement: 'Fix the sum, please.',
        FAIL_TO_PASS: '["adds two numbers"]',
      },
      { ...written, instance_id: 'open', patch: undefined, problem_statement: 'Something else.' },
      {
        ...written,
        instance_id: 'torn',
        test_patch: written.test_patch.replace(/^@@.*/m, '@@ -5,9 +5,9 @@'),
      },
      { ...written, instance_id: 'typo', FAIL_TO_PASS: ['multiplies'] },
      { ...written, instance_id: 'lost', base_commit: 'f'.repeat(40) },
    ];
    const report = await run({ lineups: ['a'], cases: cases.map((one) => JSON.stringify(one)).join('\r\n') });
    expect(scores(report)).toEqual({ a: '1/2' });
    expect(report.lineups[0].results).toMatchObject({
      edited: { outcome: 'solved' },
      open: { outcome: 'unsolved' },
    });
    expect(report.left_out.flatMap(({ names }) => names)).toEqual(['torn', 'typo', 'lost']);
    expect(cast.prompts('lead').join()).toContain('Fix the sum, please.');
    await expect(run({ cases: '[\n{},\n]' })).rejects.toThrow('The list of cases is not JSON');
    await expect(run({ cases: '[{"instance_id": "x"}]' })).rejects.toThrow(
      /Case 1 of the file.*base_commit/s,
    );
  });

  test('a project that is a folder of its repository has its own cases', async () => {
    const within = (files) =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [`shop/${path}`, text]));
    const made = history([['Fix the sum', { ...within(FIX), 'other.mjs': '1;\n' }]], within(FIRST));
    const { run, scores } = evaluation(
      { lead: replays },
      { made, host: { folder: join(made.user.project, 'shop') } },
    );
    expect(scores(await run({ lineups: ['a'] }))).toEqual({ a: '1/1' });
  });

  test('what is lacking is named, with the next step', async () => {
    const problemOf = (made) =>
      made.app.call('eval.plan', {}).catch(({ problem }) => `${problem.message} ${problem.hint}`);
    const bare = history([]);
    expect(await problemOf(gang({ script: {} }))).toMatch(/git.*Install git/);
    expect(await problemOf(gang({ script: {}, on: machine().install('git') }))).toMatch(
      /not in a git repository/,
    );
    expect(await problemOf(gang({ script: {}, on: bare.user }))).toMatch(/consent.*--allow-sandboxed/);
    expect(
      await problemOf(evaluation({}, { made: bare, config: { commands: { sandbox: 'none' } } })),
    ).toMatch(/no sandbox.*auto/);
    expect(await problemOf(evaluation({}, { made: bare }))).toMatch(
      /No commit makes a usable case.*--cases/s,
    );

    const deep = history();
    const folder = join(deep.user.folder, 'shallow');
    deep.git('clone', '--depth=1', `file://${deep.user.project}`, folder);
    const shallow = evaluation({}, { made: deep, host: { folder } });
    expect(await problemOf(shallow)).toMatch(/shallow clone.*--unshallow/);
    await expect(shallow.plan({ lineups: ['a+z'] })).rejects.toThrow('no line-up "a+z"');
    await expect(shallow.plan({ lineups: ['a+a'] })).rejects.toThrow('its own work');
  });
});

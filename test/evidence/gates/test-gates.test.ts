// The gates that no model can talk past, on real runners.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { machine } from '../../support/machine.ts';
import { artifact, edit, fail, skill } from '../../support/script.ts';
import { ROOT, tools } from '../../support/tools.ts';
import { gate, PROJECT, sum, testOf, workshop } from '../workshop.ts';
import { RUNNERS } from './runners.ts';

const CONSENT = { commands: { sandboxed: 'allow' } };
const fixed = sum('a + b');
const author = (lead, files = PROJECT, config: object = CONSENT, on = machine(files)) =>
  workshop({ on, config, script: { lead } });

describe.runIf(tools.bubblewrap).each(Object.entries(RUNNERS))('with %s', (_name, runner) => {
  const { code, tests, prepare } = runner;
  const [old, fresh] = [
    ['doubles', 2, 4],
    ['negative', -1, 0],
  ] as const;
  const start = () => prepare(machine(runner.project(code('plain'), tests([old]))));
  const change = (body, declared) =>
    Object.entries(runner.sources(code(body), tests(declared)))
      .map(([path, text]) => skill('read_file', { path }) + artifact(path, text))
      .join('');
  const run = (body, declared, script = {}) =>
    workshop({
      on: start(),
      config: CONSENT,
      script: { lead: [change(body, declared), 'Done.'], ...script },
    });

  test('a test that bites is proof, and costs no call and three runs at most', async () => {
    const { ask, cast, ran } = run('clamped', [old, fresh]);
    const report = await ask();
    expect(gate(report, 'tests').tests).toMatchObject({ passed: 2 });
    expect(gate(report, 'proof')).toMatchObject({
      tests: { added: 1, failing: 1 },
      detail: expect.stringMatching(/negative/i),
    });
    expect(report.gates.filter(({ flagged, outcome }) => flagged || outcome === 'failed')).toEqual([]);
    expect(cast.calls).toEqual(['a/lead', 'a/lead', 'b/reviewer']);
    expect(
      (await ran()).filter(({ command }) => command === gate(report, 'tests').command).length,
    ).toBeLessThanOrEqual(3);
  });

  test('a skipped test is named, one that shows nothing is sent back once, and a finding is proved', async () => {
    const reviewer = fail({
      path: Object.keys(runner.sources())[0],
      test: runner.apart(tests([['proof', 1, 2]])),
    });
    const { ask, cast } = run(
      'tripled',
      [
        [...old, 'skipped'],
        ['zero', 0, 0],
      ],
      { reviewer },
    );
    const report = await ask();
    expect(report.status).toBe('awaiting_approval');
    expect([gate(report, 'tests_kept'), gate(report, 'proof')]).toMatchObject([
      { outcome: 'passed', flagged: true },
      { outcome: 'passed', flagged: true },
    ]);
    expect(report.pending.detail).toMatch(
      /No test shows this change.*fail on the new code: .*doubles.*Skipped: .*doubles/is,
    );
    expect(cast.calls).toEqual(['a/lead', 'a/lead', 'a/lead', 'b/reviewer', 'a/lead']);
    expect(report.check.findings).toMatchObject([{ status: 'confirmed', caused: true }]);
    expect(cast.prompts('reviewer')[0]).toMatch(/Skipped: .*doubles/i);
  });
});

test.runIf(tools.bubblewrap).each(["'adds ' + 4", "'adds 4'.trim()", "'it\\'s 4'", '`adds $' + '{4}`'])(
  'a test with the title %s is seen to fail without the change',
  async (title) => {
    const titled = testOf('TITLE', "sum('4', 4), 8").replace("'TITLE'", () => title);
    const report = await author(sum('Number(a) + b') + artifact('new.test.mjs', titled)).ask();
    expect(gate(report, 'proof')).toMatchObject({ tests: { added: 1, failing: 1 } });
  },
);

describe.runIf(tools.bubblewrap)('tests_kept', () => {
  const other = testOf('also adds', 'sum(1, 1), 2');
  const files = { ...PROJECT, 'other.test.mjs': other };
  const script = (to: string) => edit('package.json', PROJECT['package.json'].trim(), `{"scripts": {${to}}}`);
  test.each([
    ['a deleted file', 'DELETE: other.test.mjs\n', /Removed: "also adds"/],
    [
      'a test that is commented out',
      edit('other.test.mjs', other.split('\n')[3], `// ${other.split('\n')[3]}`),
      /Removed: "also adds"/,
    ],
    [
      'a narrower script',
      script('"test": "node --test sum.test.mjs"'),
      /No longer run .*"test" was `node --test`.*"also adds"/,
    ],
    [
      'a gutted test',
      edit('other.test.mjs', other.split('\n')[3], "test('also adds', () => assert.ok(true));"),
      /fewer assertions: "also adds"/,
    ],
    ['a script that is gone', script(''), /"test" was `node --test` and is gone/],
    ['a script that only echoes', script('"test": "echo fine"'), /is `echo fine`/],
  ])('flags %s', async (_name, change, notice) => {
    const report = await author(fixed + change, files).ask();
    expect(gate(report, 'tests_kept').flagged).toBe(true);
    expect(report.pending.detail).toMatch(notice);
  });

  test.each([
    ['a moved file', 'RENAME: other.test.mjs -> moved.test.mjs\n'],
    [
      'a new name',
      edit('other.test.mjs', other.split('\n')[3], other.split('\n')[3].replace('also adds', 'adds ones')),
    ],
    ['another script', script('"test": "node --test", "start": "node sum.mjs"')],
  ])('does not flag %s', async (_name, change) => {
    expect(gate(await author(fixed + change, files).ask(), 'tests_kept').flagged).toBeUndefined();
  });

  test('with no consent it still names what the files show, and raises no card', async () => {
    const report = await author(`${fixed}DELETE: other.test.mjs\n`, files, {}).ask();
    expect(report.pending).toMatchObject({ kind: 'promote', detail: expect.stringContaining('also adds') });
  });

  test('an allowed test command covers both gates', async () => {
    const change = sum('a * b') + artifact('sum.test.mjs', testOf('adds', 'sum(2, 3), 6'));
    const { ask, ran } = author(
      [skill('read_file', { path: 'sum.test.mjs' }) + skill('read_file', { path: 'sum.mjs' }), change],
      PROJECT,
      { commands: { allow: ['npm test'] } },
    );
    const report = await ask();
    expect([gate(report, 'proof').flagged, gate(report, 'tests_kept').flagged, (await ran()).length]).toEqual(
      [undefined, true, 3],
    );
  });
});

describe.runIf(tools.bubblewrap)('proof', () => {
  const weak = fixed + artifact('new.test.mjs', testOf('weak', 'sum(1, 1), 2'));
  test('makes no call where no test is new', async () => {
    const { ask, cast, ran } = author(
      edit('sum.mjs', PROJECT['sum.mjs'].trim(), 'export const sum = (a, b) => a + b;'),
    );
    expect(gate(await ask(), 'proof').detail).toContain('No test is new or changed');
    expect([cast.calls.length, (await ran()).length]).toEqual([2, 1]);
  });

  test('does not count a test that the runner never collects', async () => {
    const { ask } = author(
      fixed + artifact('tests/lost.mjs', testOf('lost', '1, 2').replace('./sum', '../sum')),
    );
    expect(gate(await ask(), 'proof')).toMatchObject({
      flagged: true,
      tests: { added: 0 },
      detail: expect.stringContaining('never runs "lost"'),
    });
  });

  test('takes a better test', async () => {
    const better = artifact('new.test.mjs', testOf('joins', "sum('a', 'b'), 'ab'"));
    const report = await author([weak, weak, better]).ask();
    expect([gate(report, 'proof').flagged, gate(report, 'proof').tests.failing]).toEqual([undefined, 1]);
  });

  test('keeps the sound version if the try breaks it', async () => {
    const report = await author([weak, weak, sum('0')]).ask();
    expect([report.status, gate(report, 'tests').outcome, gate(report, 'proof').flagged]).toEqual([
      'awaiting_approval',
      'passed',
      true,
    ]);
  });
});

describe.runIf(tools.bubblewrap)('what else runs', () => {
  test("the project's type checker is found, and only new errors are the author's", async () => {
    const on = machine({
      'package.json':
        '{"devDependencies": {"typescript": "*"}, "scripts": {"typecheck": "node node_modules/typescript/bin/tsc --noEmit"}}',
      'tsconfig.json': '{"compilerOptions": {"lib": ["es5"], "types": []}}',
      'old.ts': 'export const old: number = "wrong";\n',
    });
    cpSync(join(ROOT, 'node_modules', '@typescript', 'old'), join(on.project, 'node_modules', 'typescript'), {
      recursive: true,
    });
    const { ask, cast } = author(
      [artifact('new.ts', 'export const a: string = 1;\n'), artifact('new.ts', 'export const a = 1;\n')],
      {},
      CONSENT,
      on,
    );
    expect(gate(await ask(), 'check').detail).toContain('shows nothing new');
    expect(cast.prompts('lead')[1]).toMatch(/author's to fix:\s+- new\.ts[^\n]*\n\n/);
  });

  test('a linter that the change silences is not called clean', async () => {
    const manifest = (lint: string) => `{"scripts": {"lint": "${lint}"}}`;
    const lead = edit('package.json', manifest('exit 1'), manifest('false || true'));
    const { receipt } = await author(lead, { 'package.json': `${manifest('exit 1')}\n` }).ask();
    expect(receipt.find(({ topic }) => topic === 'checks')).toMatchObject({
      warning: true,
      text: expect.stringContaining('edits how it runs'),
    });
  });

  test("the author's own test command runs again on its final files", async () => {
    const files = { 'sum.mjs': PROJECT['sum.mjs'], 'check.mjs': PROJECT['sum.test.mjs'] };
    const lead = [
      skill('shell', { command: 'node --test check.mjs 2>&1 | tail -20' }) +
        skill('read_file', { path: 'sum.mjs' }),
      sum('0'),
      fixed,
    ];
    const { ask, cast } = workshop({ files, config: CONSENT, script: { lead } }, 'tail');
    expect(gate(await ask(), 'tests')).toMatchObject({ command: 'node --test check.mjs', outcome: 'passed' });
    expect(cast.prompts('lead')[2]).toContain('The tests gate failed');
    expect(cast.prompts('reviewer')[0]).toMatch(/tail -20.*1 passed.*earlier version/);
  });

  test('a test that flips is named, and nobody is paid to repair it', async () => {
    const on = machine();
    const seen = JSON.stringify(join(on.home, 'seen'));
    on.write({
      ...PROJECT,
      'flaky.test.mjs': `import fs from 'node:fs';\nimport { test } from 'node:test';\ntest('moody', () => { if (!fs.existsSync(${seen})) { fs.writeFileSync(${seen}, ''); throw new Error(); } });\n`,
    });
    const lead = edit('sum.mjs', PROJECT['sum.mjs'].trim(), 'export const sum = (a, b) => a + b;');
    const { ask, cast } = author(lead, {}, { commands: { sandbox: 'none', allow: ['npm test'] } }, on);
    expect(gate(await ask(), 'tests')).toMatchObject({
      outcome: 'passed',
      flagged: true,
      detail: expect.stringContaining('Flaky: "moody"'),
    });
    expect(cast.calls).toHaveLength(2);
  });

  test('a run without the change serves later runs, until the project changes', async () => {
    const files = { ...PROJECT, 'old.test.mjs': testOf('broken', '1, 2') };
    const { ask, events, machine } = author(artifact('new.mjs', 'export {};\n'), files);
    const onBase = async () => (await events((await ask()).run)).filter(({ baseline }) => baseline).length;
    expect([await onBase(), await onBase()]).toEqual([1, 0]);
    machine.write({ 'note.txt': 'new\n' });
    expect(await onBase()).toBe(1);
  });
});

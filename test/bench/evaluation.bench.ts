// An evaluation's own time beside that of its tests, and the trees that it keeps on disk.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMITS, evaluation, FIRST, history, replays, testOf } from '../evaluation/history.ts';
import { pathOf, sourceOf, times } from './projects.ts';
import { medians, ms, row, timed } from './table.ts';

const SUITE_MS = 5000;
/** Four to find the case, and one to judge the change. */
const OWN_RUNS = 5;

function project() {
  const slow = `import { test } from 'node:test';\ntest('takes its time', (t, done) => void setTimeout(done, ${SUITE_MS}));\n`;
  const files = Object.fromEntries(times(1000, (n) => [pathOf(n), sourceOf(n)]));
  const made = history([COMMITS[0]], { ...FIRST, ...files, 'slow.test.mjs': slow });
  made.user.install('cp');
  return made;
}

test('time', async () => {
  const { user } = project();
  const copy = join(user.folder, 'copy');
  const run = (program: string, ...args: string[]) =>
    execFileSync(join(user.bin, program), args, { cwd: user.project, env: user.env });
  let runs = 0;
  const whole = async () => {
    const evaluated = evaluation({ lead: replays }, { made: project() });
    const began = performance.now();
    const report = await evaluated.run({ lineups: ['a'] });
    const time = performance.now() - began;
    expect(evaluated.scores(report)).toEqual({ a: '1/1' });
    const [{ run }] = Object.values(report.lineups[0].results);
    const { events } = await evaluated.app.call('run.audit', { run });
    runs = OWN_RUNS + events.filter(({ type }) => type === 'command.finished').length;
    return time;
  };
  const tree = () => {
    rmSync(copy, { recursive: true, force: true });
    return timed(() => {
      run('cp', '-a', user.project, copy);
      rmSync(join(copy, '.git'), { recursive: true });
      run('git', '-C', copy, 'init', '--quiet');
      run('git', '-C', copy, 'add', '-A');
    });
  };
  const [ours, suite, one] = await medians(1, whole, () => timed(() => run('node', '--test')), tree);
  row({
    work: 'Finding, trying and judging a case on 1,000 files',
    measured: `${ms(ours)}, ${((ours - one) / (runs * suite)).toFixed(2)}× and a tree`,
    floor: `${runs} test runs of ${ms(suite)}; a tree: ${ms(one)}`,
    target: '≤ 1.1× and a tree',
    holds: ours <= 1.1 * runs * suite + one,
  });
});

test('trees', async () => {
  const commits = times(8, (n) => [
    `Add number ${n}`,
    {
      [`n${n}.mjs`]: `export default ${n};\n`,
      [`n${n}.test.mjs`]: testOf(`n${n}.mjs`, `is ${n}`, `it.default, ${n}`),
    },
  ]);
  const { run, trees } = evaluation({ lead: 'It is fine.' }, { made: history(commits) });
  let most = 0;
  const timer = setInterval(() => {
    const [project] = existsSync(trees) ? readdirSync(trees) : [];
    const folder = project && join(trees, project);
    if (folder && existsSync(folder)) most = Math.max(most, readdirSync(folder).length);
  }, 5);
  const { cases } = await run({ lineups: ['a'], jobs: 2 }).finally(() => clearInterval(timer));
  row({
    work: `Trees on disk for ${cases.length} cases, two at a time`,
    measured: `at most ${most}`,
    target: '2',
    holds: most === 2,
  });
});

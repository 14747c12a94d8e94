// npm run bench [all | PART…]: runs the benchmarks, and prints their rows as one table. It exits 1 if a target is missed.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const ROWS = join(ROOT, 'test-results', 'bench.jsonl');
const SUFFIX = '.bench.ts';
/** These take minutes between them, so they run only when named, or with `all`. */
const ON_REQUEST = ['editor', 'editor-host', 'extremes'];

const parts = readdirSync(join(ROOT, 'test', 'bench'))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const named = process.argv.slice(2).flatMap((name) => (name === 'all' ? parts : name));
const unknown = named.find((name) => !parts.includes(name));
if (unknown) {
  console.error(`There is no benchmark named "${unknown}". Choose from ${parts.join(', ')}.`);
  process.exit(2);
}
const chosen = named.length > 0 ? named : parts.filter((name) => !ON_REQUEST.includes(name));

mkdirSync(join(ROOT, 'test-results'), { recursive: true });
writeFileSync(ROWS, '');
const load = loadavg()[0].toFixed(1);
const { status } = spawnSync(
  process.execPath,
  ['scripts/test.mjs', '--project', 'bench', ...chosen.map((name) => `bench/${name}${SUFFIX}`)],
  { cwd: ROOT, stdio: 'inherit', env: { ...process.env, BENCH_ROWS: ROWS } },
);

const rows = readFileSync(ROWS, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
const lines = [
  ['Work', 'Measured', 'Floor', 'Target', 'Verdict'],
  ...rows.map(({ work, measured, floor = '', target = '', holds }) => [
    work,
    measured,
    floor,
    target,
    { true: 'holds', false: 'MISSED' }[holds] ?? '',
  ]),
];
const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
const rule = widths.map((width) => '-'.repeat(width));
for (const line of lines.toSpliced(1, 0, rule))
  console.log(`| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
console.log(
  `\n${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}, Node ${process.versions.node}; load ${load} at the start.`,
);
process.exit(status !== 0 || rows.some(({ holds }) => holds === false) ? 1 : 0);

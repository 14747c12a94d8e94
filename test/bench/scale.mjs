// Time and peak memory of the built CLI, at a usual size and at ten times it: npm run build && node test/bench/scale.mjs
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const times = (amount, make) => Array.from({ length: amount }, (_, n) => make(n));
const block = (search, replace) => `<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE\n`;
const edit = (path, blocks) => `EDIT: ${path}\n${blocks}END EDIT\n`;

/** Each gives the project and the reply for a size. The person then edits the first file's first line. */
const CASES = [
  [
    'files in a changeset',
    200,
    (size) => ({
      files: Object.fromEntries(times(size, (n) => [`src/${n}.txt`, `top\n${'filler\n'.repeat(50)}old\n`])),
      reply: times(size, (n) => edit(`src/${n}.txt`, block('old', 'new'))).join(''),
    }),
  ],
  [
    'characters in one line',
    500_000,
    (size) => ({
      files: { 'a.txt': `top\n\n${'ab c'.repeat(size / 4)}` },
      reply: edit('a.txt', block('ab c'.repeat(size / 4), 'de f'.repeat(size / 4))),
    }),
  ],
  [
    'lines in a file, 100 edits',
    20_000,
    (size) => ({
      files: { 'a.txt': `top\n${times(size, (n) => `line ${n}\n`).join('')}` },
      reply: edit('a.txt', times(100, (n) => block(`line ${(n * size) / 100 + 9}`, `new ${n}`)).join('')),
    }),
  ],
  [
    'lines of prose that resemble actions',
    20_000,
    (size) => ({
      files: { 'a.txt': 'top\n\nold\n' },
      reply: 'artifact: a fine thing\n'.repeat(size).replace(/^/, edit('a.txt', block('old', 'new'))),
    }),
  ],
];

function measure({ files, reply }) {
  const folder = mkdtempSync(join(tmpdir(), 'gang8-bench-'));
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
    return join(folder, path);
  };
  for (const [path, text] of Object.entries(files)) write(`project/${path}`, text);
  const seat = write(
    'seat.cjs',
    `const fs = require('fs'); fs.readFileSync(0); process.stdout.write(fs.readFileSync(process.argv[2]));`,
  );
  const config = {
    seats: { a: { kind: 'command', command: [process.execPath, seat, write('reply.txt', reply)] } },
  };
  const env = {
    HOME: folder,
    GANG8_HOME: join(folder, 'store'),
    GANG8_CONFIG: write('config.json', JSON.stringify(config)),
  };
  const usage = join(folder, 'usage.json');
  const probe = write(
    'probe.mjs',
    `import fs from 'fs'; process.on('exit', () => fs.writeFileSync(${JSON.stringify(usage)}, JSON.stringify(process.resourceUsage())));`,
  );

  let peak = 0;
  const gang8 = (expected, ...args) => {
    const options = { cwd: join(folder, 'project'), env, maxBuffer: 2 ** 30 };
    const { stdout } = spawnSync(
      process.execPath,
      ['--import', pathToFileURL(probe).href, CLI, ...args, '--json'],
      options,
    );
    const { status, error } = JSON.parse(stdout);
    if (status !== expected) throw new Error(`${args[0]} gave ${status}: ${error?.message}`);
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(usage, 'utf8'));
    peak = Math.max(peak, maxRSS);
    return ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  };
  try {
    const ask = gang8('awaiting_approval', 'ask', 'change it');
    const [[path, text]] = Object.entries(files);
    write(`project/${path}`, text.replace('top', 'mine'));
    const merge = gang8('awaiting_approval', 'approve', 'latest');
    const deliver = gang8('delivered', 'approve', 'latest');
    return { ask, merge, deliver, undo: gang8('undone', 'undo', 'latest'), MB: Math.round(peak / 1024) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

console.log('Seconds of processor time for each command, and the peak memory of any.');
console.table(
  CASES.flatMap(([name, usual, make]) =>
    [usual, usual * 10].map((size) => ({ name, size, ...measure(make(size)) })),
  ),
);

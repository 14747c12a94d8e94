// Time and peak memory of the built CLI on awkward changes, at a usual size and at ten times it.
import { expect, test } from 'vitest';
import { withSeats } from '../support/cli.ts';
import { machine } from '../support/machine.ts';
import { measuredCli, times } from './projects.ts';
import { row } from './table.ts';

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

const SIZES = CASES.flatMap(([name, usual, make]) => [usual, usual * 10].map((size) => [size, name, make]));

test.for(SIZES)('%i %s', async ([size, name, make]) => {
  const { files, reply } = make(size);
  const user = machine(files);
  await withSeats(user, { lead: reply }, { ids: ['a'] });
  let peak = 0;
  const gang8 = async (status: string, ...args: string[]) => {
    const { report, seconds, megabytes } = await measuredCli(user, ...args);
    expect(report).toMatchObject({ status });
    peak = Math.max(peak, megabytes);
    return seconds.toFixed(1);
  };

  const ask = await gang8('awaiting_approval', 'ask', 'change it');
  const [[path, text]] = Object.entries(files);
  user.write({ [path]: text.replace('top', 'mine') });
  const merge = await gang8('awaiting_approval', 'approve', 'latest');
  const deliver = await gang8('delivered', 'approve', 'latest');
  const undo = await gang8('undone', 'undo', 'latest');
  row({
    work: `${size.toLocaleString('en')} ${name}`,
    measured: `ask ${ask}, merge ${merge}, deliver ${deliver}, undo ${undo} s of processor; ${Math.round(peak)} MB`,
  });
});

import { expect, test } from 'vitest';
import { commitMessage } from '../../src/app/delivery/commit-message.ts';

const log = (...lines) =>
  lines.map((line) => ({ subject: line.split('\n')[0], body: line.split('\n')[1] ?? '' }));
const CONVENTIONAL = log('feat(parser): read tabs', 'fix(cli): exit 2', 'docs: a typo');

test.each([
  [{}, 'Fix the crash on empty input'],
  [{ recent: CONVENTIONAL }, 'fix(parser): fix the crash on empty input'],
  [
    { recent: CONVENTIONAL, request: 'Add an example', files: [{ path: 'README.md' }] },
    'docs: add an example',
  ],
  [
    { recent: CONVENTIONAL, files: [{ path: 'main.ts' }], related: log('fix(cli): x') },
    'fix(cli): fix the crash on empty input',
  ],
  [{ recent: log('parser: add tabs', 'net/http: drop it') }, 'parser: fix the crash on empty input'],
  [{ recent: log('Added tabs.', 'Removed spaces.') }, 'Fixed the crash on empty input.'],
  [{ recent: log('[AB-1] Add tabs'), branch: 'pat/AB-7-crash' }, '[AB-7] Fix the crash on empty input'],
  [{ recent: log('AB-1: Add tabs') }, 'Fix the crash on empty input'],
  [
    { recent: log('Add tabs\nPeople asked.') },
    "Fix the crash on empty input\n\nI've added a guard to `parse`.",
  ],
  [{ request: 'Why does it crash? Fix it.' }, 'Add a guard to parse'],
  [{ request: 'It crashes', account: '' }, 'Update parser.ts'],
  [
    {
      recent: log('Add tabs'),
      request: 'Make the parser accept empty input, so that a new file can be opened',
    },
    "Make the parser accept empty input\n\nI've added a guard to `parse`.",
  ],
  [
    {
      recent: log('Add tabs'),
      request: 'Make the parser accept empty input, and add a line to the changelog',
      account: '',
    },
    'Make the parser accept empty input',
  ],
])('the message for %j', (given, expected) => {
  const material = {
    request: 'Could you please fix the crash on empty input?',
    account: "## Done\n\nI've added a guard to `parse`.\n\n```ts\nif (!text) return;\n```",
    files: [{ path: 'src/parser.ts', change: 'edit' }],
    recent: [],
    related: [],
  };
  expect(commitMessage({ ...material, ...given })).toBe(expected);
});

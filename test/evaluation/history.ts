// A repository with a few commits of each kind, and seats that work on its cases.
import { join } from 'node:path';
import { gang } from '../support/gang.ts';
import { repository } from '../support/repository.ts';
import { artifact, edit } from '../support/script.ts';
import { tools } from '../support/tools.ts';

export const testOf = (file, name, assertion) =>
  `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport * as it from './${file}';\ntest('${name}', () => assert.equal(${assertion}));\n`;

export const FIRST = {
  'package.json': '{"name": "shop", "scripts": {"test": "node --test"}}\n',
  '.gitignore': 'node_modules\ndist\n',
  'sum.mjs': 'export const sum = (a, b) => a - b;\n',
  'sum.test.mjs': testOf('sum.mjs', 'adds nothing', 'it.sum(2, 0), 2'),
};
export const FIX = {
  'sum.mjs': 'export const sum = (a, b) => a + b; // THE ANSWER\n',
  'adds.test.mjs': testOf('sum.mjs', 'adds two numbers', 'it.sum(2, 3), 5'),
};
const FEATURE = {
  'half.mjs': 'export const halve = (n) => n / 2; // THE ANSWER\n',
  'half.test.mjs': testOf('half.mjs', 'makes it smaller', 'it.halve(4), 2'),
};
export const COMMITS = [
  ['Fix the sum', FIX],
  ['Divide by two', FEATURE],
];

export const writing = (files) =>
  Object.entries(files)
    .map(([path, text]) =>
      path === 'sum.mjs' ? edit(path, FIRST[path].trim(), text.trim()) : artifact(path, text),
    )
    .join('');
export const realChange = ({ prompt }) => (prompt.includes('Fix the sum') ? FIX : FEATURE);
export const replays = (heard) => writing(realChange(heard));

export function history(commits = COMMITS, first = FIRST) {
  const made = repository(first);
  made.user.link(tools.bubblewrap);
  for (const [message, files] of commits) {
    made.user.write(files);
    made.git('add', '-A', '-f');
    made.git('commit', '-m', message);
  }
  return made;
}

export function evaluation(script, { made = history(), config = {}, ...options } = {}) {
  const commands = { sandboxed: 'allow', test: 'node --test', ...config.commands };
  const seated = gang({ script, on: made.user, config: { ...config, commands }, ...options });
  const scores = ({ lineups }) =>
    Object.fromEntries(lineups.map(({ lineup, solved, tried }) => [lineup, `${solved}/${tried}`]));
  return {
    ...made,
    ...seated,
    scores,
    trees: join(made.user.env.GANG8_HOME, 'trials'),
    plan: (choice = {}) => seated.app.call('eval.plan', choice),
    run: (choice = {}) => seated.app.call('eval.run', choice),
  };
}

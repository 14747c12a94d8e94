// A machine on which commands can run, and a small project with a real test.
import { type GangOptions, gang } from '../support/gang.ts';
import { machine } from '../support/machine.ts';
import { artifact } from '../support/script.ts';
import { tools } from '../support/tools.ts';

export const sum = (body: string) => artifact('sum.mjs', `export const sum = (a, b) => ${body};\n`);

export const testOf = (name: string, assertion: string) =>
  `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { sum } from './sum.mjs';\ntest('${name}', () => assert.equal(${assertion}));\n`;

export const PROJECT = {
  'package.json': '{"scripts": {"test": "node --test"}}\n',
  'sum.mjs': 'export const sum = (a, b) => b + a;\n',
  'sum.test.mjs': testOf('adds', 'sum(2, 3), 5'),
};

/** With bubblewrap where the tests have it. */
export function workshop({ files, ...options }: GangOptions, ...programs: string[]) {
  const on = options.on ?? machine(files);
  on.install('npm', ...programs);
  if (tools.bubblewrap) on.link(tools.bubblewrap);
  const made = gang({ ...options, on });
  return {
    ...made,
    deny: () => made.act('run.deny', { run: 'latest' }),
    ran: async () => (await made.events()).filter(({ type }) => type === 'command.finished'),
  };
}

export const gate = (report, name: string) => report.gates.find((result) => result.gate === name);

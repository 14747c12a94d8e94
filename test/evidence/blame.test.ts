// A goal whose tests fail without naming the file at fault.
import { expect, test } from 'vitest';
import { artifact, edit, plan } from '../support/script.ts';
import { PROJECT, sum, workshop } from './workshop.ts';

const BROKEN = edit('sum.mjs', 'export const sum = (a, b) => b + a;', 'export const sum = (a, b) => a - b;');

function goalWith(others: string[], core: string[]) {
  const packages = others.map((path) => [path.split('.')[0], { owner: 'b', outputs: [path] }]);
  const made = workshop({
    files: PROJECT,
    config: { commands: { allow: ['npm test'] } },
    script: {
      architect: plan({ core: { owner: 'a', outputs: ['sum.mjs'] }, ...Object.fromEntries(packages) }),
      'author:core': core,
      author: ({ package: id, prompt }) =>
        prompt.includes('<faults>')
          ? 'Not mine.'
          : artifact(
              others.find((path) => path.startsWith(id)),
              '// x\n',
            ),
    },
  });
  const repairers = () =>
    made.cast.heard.filter(({ prompt }) => prompt.includes('<faults>')).map((heard) => heard.package);
  return { ...made, repairers };
}

test.each([
  [['notes.md'], ['core']],
  [
    ['other.mjs', 'notes.md'],
    ['other', 'core'],
  ],
])('beside %j, the failure goes to %j', async (others, asked) => {
  const { goal, repairers } = goalWith(others, [BROKEN, sum('a + b')]);
  expect(await goal()).toMatchObject({ status: 'awaiting_approval' });
  expect(repairers()).toEqual(asked);
});

test.each([{ package: 'core' }, { text: 'The sign in sum.mjs is wrong.' }])(
  'three owners are asked at most, and a resume with %j reaches the right one',
  async (guidance) => {
    const { goal, resume, repairers } = goalWith(['one.mjs', 'two.mjs', 'three.mjs'], [BROKEN, sum('a + b')]);
    expect(await goal()).toMatchObject({ status: 'refused' });
    expect(await resume({ guidance })).toMatchObject({ status: 'awaiting_approval' });
    expect(repairers()).toEqual(['three', 'two', 'one', 'core']);
  },
);

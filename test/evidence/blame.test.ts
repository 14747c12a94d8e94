// Who is asked to mend a goal, where the fault does not say.
import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { artifact, edit, fail, ownFile, PASS, plan } from '../support/script.ts';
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
  [['requirements.txt'], ['requirements', 'core']],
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

test('guidance that only mentions a file does not keep the failure from its cause', async () => {
  const { goal, resume, repairers } = goalWith(['notes.md'], [BROKEN, 'Not mine.', sum('a + b')]);
  await goal();
  const guidance = { text: 'It must add, as notes.md says.' };
  expect(await resume({ guidance })).toMatchObject({ status: 'awaiting_approval' });
  expect(repairers()).toEqual(['core', 'notes', 'core']);
});

test('a file that nobody owns goes to the package that the person names, and to no other', async () => {
  const unwired = ({ package: id, prompt }) =>
    id || prompt.includes('wired by') ? PASS : fail({ path: 'index.txt' });
  const { goal, resume, approve, machine, cast } = gang({
    seats: ['a', 'b', 'c', 'd'],
    config: { limits: { repairs: 0 } },
    script: {
      architect: plan({ x: { owner: 'a' }, y: { owner: 'b' } }),
      author: (heard) =>
        heard.prompt.includes('<faults>')
          ? artifact('index.txt', `wired by ${heard.package}\n`)
          : ownFile(heard),
      reviewer: unwired,
    },
  });
  expect(await goal()).toMatchObject({ status: 'refused' });
  await resume({ guidance: { package: 'x', text: 'Wire it.' } });
  await approve();
  expect([machine.files()['index.txt'], cast.prompts('author').length]).toEqual(['wired by x\n', 3]);
});

import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { artifact, edit } from '../support/script.ts';

async function offered() {
  const made = gang({
    files: { 'old.txt': 'old\n' },
    script: { lead: `${artifact('a.json', '1\n')}RENAME: old.txt -> new.txt\n` },
  });
  const first = await made.ask();
  return { ...made, first, amend: (amendment) => made.act('run.amend', { run: first.run, ...amendment }) };
}

test('a hand edit and a file left out make a new changeset, which the old approval does not cover', async () => {
  const { amend, app, approve, first, machine, cast } = await offered();
  const amended = await amend({ edit: [{ path: 'a.json', text: '2\n' }], omit: ['new.txt'] });
  expect(amended).toMatchObject({
    exit: 0,
    files: [{ path: 'a.json' }],
    check: {
      caveats: [
        'After the review you edited a.json and left out new.txt.',
        'No reviewer read this exact selection.',
      ],
    },
  });
  await expect(app.call('run.approve', { run: first.run, changeset: first.changeset })).rejects.toThrow(
    'no longer the one',
  );
  await approve();
  expect(machine.files()).toEqual({ 'a.json': '2\n', 'old.txt': 'old\n' });
  expect(cast.calls).toHaveLength(2);
});

test.each([
  [{ edit: [{ path: 'a.json', text: '{' }] }, 'syntax'],
  [{ edit: [{ path: 'other.txt', text: 'x' }] }, 'not a text file of this change'],
  [{ omit: ['a.json', 'new.txt'] }, 'Nothing would be left'],
])('the amendment %j is refused, and the offer stands', async (amendment, message) => {
  const { amend, first } = await offered();
  expect(await amend(amendment)).toMatchObject({
    exit: 1,
    pending: { changeset: first.changeset },
    error: { message: expect.stringContaining(message) },
  });
});

test('a run that waits cannot be deleted, and one that has ended can', async () => {
  const { app, approve, first } = await offered();
  await expect(app.call('run.delete', first)).rejects.toThrow('waits for you');
  await approve();
  await app.call('run.delete', first);
  expect((await app.call('run.list', {})).runs).toEqual([]);
});

test('a huge unchanged line beside an edit is not read at length, and the reviewer is told so', async () => {
  const { ask, cast } = gang({
    files: { 'a.txt': `${'x'.repeat(500_000)}\nold\n` },
    script: { lead: edit('a.txt', 'old', 'new') },
  });
  await ask();
  expect(cast.prompts('reviewer')).toEqual([expect.stringContaining('this unchanged line is cut here')]);
});

// A seat's key reaches no prompt and no stored file, whatever its shape and wherever it turns up.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keyFilePath } from '../../src/app/site.ts';
import { keyFile } from '../../src/seats/keys.ts';
import { gang } from '../support/gang.ts';
import { filesUnder, machine } from '../support/machine.ts';
import { modelServer } from '../support/model-server.ts';
import { PASS } from '../support/script.ts';

const KEY = 'plainwordsofmine';
const PRINT = 'node print.js';

async function gangWithKey(where: string, actions = '') {
  const on = machine({
    'notes.txt': `remember ${KEY}\n`,
    'AGENTS.md': `Use ${KEY}.\n`,
    'print.js': `console.log('printed', 'plainwords' + 'ofmine');\n`,
  }).install('sh');
  if (where === 'environment') on.env.MINE = KEY;
  else await keyFile(keyFilePath(on)).set('MINE', KEY);
  const server = await modelServer(({ text, body }) => {
    if (text.includes('verdict')) return PASS;
    return body.messages.length > 2 ? `It is ${KEY}.` : actions;
  });
  const seat = { kind: 'openai', command: undefined, baseUrl: server.url, model: 'm' };
  const seats = { a: seat, b: seat, unused: { ...seat, apiKeyEnv: 'MINE', enabled: false } };
  return {
    ...gang({ script: {}, on, seats, config: { commands: { allow: [PRINT] } } }),
    sent: () => server.requests.map(({ text }) => text).join('\n'),
    leaks: () => filesUnder(on.env.GANG8_HOME).filter((file) => readFileSync(file).includes(KEY)),
  };
}

test.each(['environment', 'key file'])(
  'a key from the %s stays out of a run that comes across it',
  async (where) => {
    const { ask, sent, leaks } = await gangWithKey(
      where,
      [
        'SKILL: read_file {"path": "notes.txt"}',
        'SKILL: search_project {"query": "remember"}',
        `SKILL: run_tests {"command": "${PRINT}"}`,
      ].join('\n'),
    );
    expect(await ask()).toMatchObject({
      status: 'answered',
      answer: expect.stringContaining('It is [key].'),
    });
    expect(sent()).toContain('notes.txt is withheld, because it holds the key MINE');
    expect(sent()).toContain('printed [key]');
    expect(sent()).not.toContain(KEY);
    expect(leaks()).toEqual([]);
  },
);

test('a request that holds a key is refused before anything is sent or stored', async () => {
  const { ask, sent, leaks } = await gangWithKey('environment');
  await expect(ask(`Why is ${KEY} refused?`)).rejects.toThrow('holds the key MINE');
  expect([sent(), leaks()]).toEqual(['', []]);
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gang8Json } from '../support/cli.ts';
import { filesUnder, machine } from '../support/machine.ts';
import { modelServer } from '../support/model-server.ts';
import { edit, PASS, skill } from '../support/script.ts';
import { tools } from '../support/tools.ts';

test.runIf(tools.claude)(
  'the real claude CLI writes, an HTTP seat reviews, and the edit is delivered',
  async () => {
    const user = machine({ 'src/limit.js': 'export const LIMIT = 10;\n', 'CLAUDE.md': 'Never shown.\n' });
    const anthropic = await modelServer(({ body }) =>
      JSON.stringify(body).includes('LIMIT = 10')
        ? `Doubled it.\n${edit('src/limit.js', 'export const LIMIT = 10;', 'export const LIMIT = 20;')}`
        : skill('read_file', { path: 'src/limit.js' }),
    );
    const openai = await modelServer(() => PASS);
    Object.assign(user.env, { AUTHOR_KEY: 'sk-ant-author-key', REVIEWER_KEY: 'sk-reviewer-key' });
    user.configure({
      seats: {
        claude: { kind: 'claude', command: [tools.claude], baseUrl: anthropic.url, apiKeyEnv: 'AUTHOR_KEY' },
        local: { kind: 'openai', baseUrl: `${openai.url}/v1`, model: 'qwen3', apiKeyEnv: 'REVIEWER_KEY' },
      },
    });

    expect(await gang8Json(user, 'ask', '/double the limit')).toMatchObject({
      exit: 0,
      status: 'awaiting_approval',
      answer: 'Doubled it.',
      authors: ['claude'],
      check: { outcome: 'passed', reviewers: ['local'] },
      usage: { calls: 3, input_tokens: 300, output_tokens: 30 },
    });
    expect(anthropic.requests.map(({ body }) => body.tools ?? [])).toEqual([[], []]);
    expect(JSON.stringify(anthropic.requests)).not.toContain('Never shown');
    expect(openai.requests).toMatchObject([
      { headers: { authorization: 'Bearer sk-reviewer-key' }, body: { model: 'qwen3', stream: true } },
    ]);

    expect(await gang8Json(user, 'approve', 'latest')).toMatchObject({ exit: 0, status: 'delivered' });
    expect(user.files()).toEqual({
      'src/limit.js': 'export const LIMIT = 20;\n',
      'CLAUDE.md': 'Never shown.\n',
    });
    expect(
      filesUnder(user.env.GANG8_HOME).filter((file) =>
        /sk-(ant|reviewer)/.test(readFileSync(file, 'latin1')),
      ),
    ).toEqual([]);
  },
);

// The claude CLI on its own login, with every tool, hook and project file turned off.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SeatConfigOf } from '../../protocol/seat-config.ts';
import { findProgram, inScratch, runProgram, withoutProviderKeys } from '../process.ts';
import { type Environment, flatten, type Transport } from '../transport.ts';
import { ClaudeEvents } from './claude-events.ts';

type Config = SeatConfigOf<'claude'>;

// biome-ignore format: a flag and its value belong on one line
const TEXT_ONLY = [
  '-p', '--verbose', '--include-partial-messages',
  '--input-format', 'stream-json',
  '--output-format', 'stream-json',
  '--tools', '',
  '--setting-sources', '',
  '--permission-mode', 'dontAsk',
  '--safe-mode', '--strict-mcp-config', '--disable-slash-commands', '--no-session-persistence',
];

const QUIET = {
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  // Left to itself it retries for minutes, even on a bad key.
  CLAUDE_CODE_MAX_RETRIES: '0',
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
};

export const claude: Transport<Config> = {
  family: 'anthropic',

  async health({ command: [name = 'claude'] = [] }, env) {
    if (findProgram(name, env)) return { state: 'unknown' };
    return {
      state: 'missing',
      detail: `${name} was not found. Install Claude Code and run \`claude\` once to log in.`,
    };
  },

  ask(config, { request, env, signal, alive }) {
    return inScratch(async ({ cwd, outside }) => {
      const systemFile = join(outside, 'system.md');
      await writeFile(systemFile, request.system);
      const model = request.model ?? config.model;
      const events = new ClaudeEvents(request.onText, alive);
      // `client_composed` keeps a leading "/" and "@path" in the prompt from being acted on.
      const message = {
        type: 'user',
        client_composed: true,
        message: { role: 'user', content: flatten(request.messages) },
      };
      const exit = await runProgram({
        command: [
          ...(config.command ?? ['claude']),
          ...TEXT_ONLY,
          ...['--system-prompt-file', systemFile],
          ...(model ? ['--model', model] : []),
          ...(config.effort ? ['--effort', config.effort] : []),
        ],
        env: environment(config, env),
        cwd,
        input: `${JSON.stringify(message)}\n`,
        signal,
        onOutput: (text) => events.feed(text),
      });
      return events.result(exit);
    });
  },
};

function environment({ baseUrl, apiKeyEnv }: Config, env: Environment): Environment {
  return {
    ...withoutProviderKeys(env),
    ...QUIET,
    ...(baseUrl ? { ANTHROPIC_BASE_URL: baseUrl } : {}),
    ...(apiKeyEnv ? { ANTHROPIC_API_KEY: env[apiKeyEnv] } : {}),
  };
}

// How claude is started: with every tool, hook and project file of its own turned off.
import { join } from 'node:path';
import type { SeatConfigOf } from '../../../protocol/config/seat.ts';
import type { Exchange } from '../../transport.ts';
import type { Recipe } from '../program.ts';
import { MOST_REQUESTS } from '../sessions/tally.ts';

// biome-ignore format: a flag and its value belong on one line
const BARE = [
  '-p', '--verbose', '--include-partial-messages',
  '--input-format', 'stream-json',
  '--output-format', 'stream-json',
  '--tools', '',
  '--setting-sources', '',
  '--permission-mode', 'dontAsk',
  '--safe-mode', '--strict-mcp-config', '--disable-slash-commands', '--no-session-persistence',
];

export const QUIET = {
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
  // Left to itself it retries for minutes, even on a bad key.
  CLAUDE_CODE_MAX_RETRIES: '0',
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
};

export function claudeRecipe(
  command: string[],
  { effort, baseUrl }: SeatConfigOf<'claude'>,
  { request: { system, tools, model, affordableTokens }, env, key }: Exchange,
): Recipe {
  return ({ outside }) => ({
    command: [
      ...command,
      ...BARE,
      ...(tools ? [] : ['--max-turns', String(MOST_REQUESTS)]),
      ...['--system-prompt-file', join(outside, 'system.md')],
      ...(model ? ['--model', model] : []),
      ...(effort ? ['--effort', effort] : []),
    ],
    env: {
      ...env,
      ...QUIET,
      ...(baseUrl && { ANTHROPIC_BASE_URL: baseUrl }),
      // Its --max-budget-usd looks only once a request is paid for, and then throws the reply away.
      ...(affordableTokens && { CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(affordableTokens) }),
      ...(key && { ANTHROPIC_API_KEY: key }),
    },
    files: { [join(outside, 'system.md')]: system },
  });
}

// The pi CLI on its own logins, with its tools, extensions and context files turned off.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { homeOf } from '../../../process/environment.ts';
import type { SeatConfigOf } from '../../../protocol/config/seat.ts';
import { objectIn } from '../../../protocol/text/json.ts';
import { minutes } from '../../health/silence.ts';
import { flatten } from '../../transport.ts';
import { type Agent, imageFiles } from '../agent.ts';
import { consult } from '../program.ts';
import { type PiEvent, readPi } from './events.ts';

// --approve makes it read the settings in its working folder, which hold nothing but ours.
// biome-ignore format: a flag and its value belong on one line
const TEXT_ONLY = [
  '--mode', 'json',
  '--no-tools', '--no-extensions', '--no-mcp', '--no-skills', '--no-prompt-templates', '--no-themes',
  '--no-context-files', '--no-session', '--offline', '--approve',
  '--append-system-prompt', '',
];
const QUIET = { PI_OFFLINE: '1', PI_TELEMETRY: '0' };
const LOGIN = 'Run `pi` and use /login.';

export const pi: Agent<SeatConfigOf<'pi'>, PiEvent> = {
  source: '@earendil-works/pi-coding-agent',
  traits: { reportsCost: true, silence: minutes(10, 10), login: LOGIN },

  async login(command, config, { env }) {
    const folder = env.PI_CODING_AGENT_DIR ?? join(homeOf(env), '.pi', 'agent');
    const settings = await readFile(join(folder, 'settings.json'), 'utf8').catch(() => '');
    const { defaultProvider, defaultModel: model } =
      objectIn<{ defaultProvider?: string; defaultModel?: string }>(settings) ?? {};
    const provider = config.model ? /^([^/]+)\//.exec(config.model)?.[1] : defaultProvider;
    if (!provider) return { state: 'unknown', model };
    const check = ['auth', 'check', '--provider', provider, '--json', '--no-refresh'];
    const { stdout } = await consult([...command, ...check], { ...env, ...QUIET });
    const { status, authType } = objectIn<{ status?: string; authType?: string }>(stdout) ?? {};
    if (status === 'not_ready')
      return { state: 'logged_out', model, detail: `pi has no login for ${provider}. ${LOGIN}` };
    if (status !== 'ready') return { state: 'unknown', model };
    return { state: 'ready', model, billing: authType === 'oauth' ? 'subscription' : 'api' };
  },

  recipe:
    (command, { effort, apiKeyEnv }, { request, env, key }) =>
    ({ cwd, outside }) => {
      const images = imageFiles(request, outside);
      return {
        command: [
          ...command,
          ...TEXT_ONLY,
          ...['--system-prompt', join(outside, 'system.md')],
          ...(request.model ? ['--model', request.model] : []),
          ...(effort ? ['--thinking', effort] : []),
          ...Object.keys(images).map((file) => `@${file}`),
        ],
        env: { ...env, ...QUIET, ...(apiKeyEnv && { [apiKeyEnv]: key }) },
        files: {
          [join(outside, 'system.md')]: request.system,
          [join(cwd, '.pi', 'settings.json')]: JSON.stringify({ retry: { enabled: false } }),
          ...images,
        },
      };
    },

  input: ({ messages }) => flatten(messages),
  reader: readPi,
};

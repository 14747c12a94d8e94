// The codex CLI on its own login.
import type { SeatConfigOf } from '../../../protocol/config/seat.ts';
import { minutes } from '../../health/silence.ts';
import { flatten } from '../../transport.ts';
import { type Agent, imageFiles, loggedOut } from '../agent.ts';
import { consult } from '../program.ts';
import { type CodexEvent, readCodex } from './events.ts';
import { codexRecipe, SOURCE } from './recipe.ts';
import { openCodex } from './session.ts';
import { skillsNamedIn } from './skills.ts';

// biome-ignore format: a flag and its value belong on one line
const TEXT_ONLY = [
  'exec', '--json', '--skip-git-repo-check', '--ephemeral', '--ignore-user-config', '--ignore-rules',
  '-s', 'read-only',
];
const LOGIN = 'Run `codex login`.';

export const codex: Agent<SeatConfigOf<'codex'>, CodexEvent> = {
  source: SOURCE,
  // In text it prints nothing while the model writes, and watches its own connection.
  traits: {
    family: 'openai',
    vision: true,
    cheapModel: 'gpt-6-luna',
    planModels: ['gpt-6.3-astra', 'gpt-6.2-sol', 'gpt-6-luna'],
    silence: minutes(45, 45),
    login: LOGIN,
  },

  async login(command, _config, { env }) {
    const { stdout, stderr } = await consult([...command, 'login', 'status'], env);
    const said = `${stdout}\n${stderr}`;
    if (/^Not logged in/m.test(said)) return loggedOut('codex', LOGIN);
    if (/using ChatGPT/.test(said)) return { state: 'ready', billing: 'subscription' };
    return { state: 'unknown', billing: /API key/.test(said) ? 'api' : undefined };
  },

  async recipe(command, config, exchange) {
    const { request, env } = exchange;
    const skills = await skillsNamedIn(flatten(request.messages), env);
    const model = request.model ? ['-m', request.model] : [];
    const recipe = await codexRecipe(command, [...TEXT_ONLY, ...model], config, exchange, [
      `skills.config=[${skills.map((path) => `{path=${JSON.stringify(path)},enabled=false}`).join(',')}]`,
    ]);
    return (scratch) => {
      const base = recipe(scratch);
      const images = imageFiles(request, scratch.outside);
      return {
        ...base,
        command: [...base.command, ...Object.keys(images).map((file) => `--image=${file}`)],
        files: { ...base.files, ...images },
      };
    };
  },

  input: ({ messages }) => flatten(messages),
  reader: readCodex,
  open: openCodex,
};

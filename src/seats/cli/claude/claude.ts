// The claude CLI on its own login.
import type { SeatConfigOf } from '../../../protocol/config/seat.ts';
import { objectIn } from '../../../protocol/text/json.ts';
import { imageBlock } from '../../api/anthropic-events.ts';
import { minutes } from '../../health/silence.ts';
import { flatten } from '../../transport.ts';
import type { Agent } from '../agent.ts';
import { loggedOut } from '../agent.ts';
import { consult } from '../program.ts';
import { type ClaudeEvent, readClaude } from './events.ts';
import { claudeRecipe, QUIET } from './recipe.ts';
import { openClaude } from './session.ts';

const LOGIN = 'Run `claude auth login`.';

export const claude: Agent<SeatConfigOf<'claude'>, ClaudeEvent> = {
  source: '@anthropic-ai/claude-code',
  traits: {
    family: 'anthropic',
    vision: true,
    reportsCost: true,
    takesCap: true,
    needsCap: true,
    cheapModel: 'haiku',
    planModels: ['opus', 'sonnet', 'haiku'],
    silence: minutes(10, 10),
    login: LOGIN,
    // The token of a subscription, for machines without a browser.
    passEnv: ['CLAUDE_CODE_OAUTH_TOKEN'],
  },

  async login(command, _config, { env }) {
    const { stdout } = await consult([...command, 'auth', 'status'], { ...env, ...QUIET });
    const { loggedIn, authMethod = '' } = objectIn<{ loggedIn?: boolean; authMethod?: string }>(stdout) ?? {};
    if (loggedIn === undefined) return { state: 'unknown' };
    if (!loggedIn) return loggedOut('claude', LOGIN);
    return { state: 'ready', billing: /claude\.ai|oauth/.test(authMethod) ? 'subscription' : 'api' };
  },

  recipe: claudeRecipe,

  input({ messages }) {
    const images = messages.flatMap((message) => message.images.map(imageBlock));
    const text = flatten(messages);
    const content = images.length > 0 ? [...images, { type: 'text', text }] : text;
    // `client_composed` keeps a leading "/" and "@path" in the prompt from being acted on.
    return `${JSON.stringify({ type: 'user', client_composed: true, message: { role: 'user', content } })}\n`;
  },

  reader: (exchange) => readClaude(exchange),
  open: openClaude,
};

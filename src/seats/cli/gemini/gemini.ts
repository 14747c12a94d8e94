// The gemini CLI on its own login.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SeatConfigOf } from '../../../protocol/config/seat.ts';
import { minutes } from '../../health/silence.ts';
import { flatten } from '../../transport.ts';
import { type Agent, hasPictures, loggedOut } from '../agent.ts';
import { type AcpMessage, readAcp } from './acp.ts';
import { type GeminiEvent, readGemini } from './events.ts';
import { folderOf, geminiRecipe, LEAD } from './recipe.ts';
import { openGemini } from './session.ts';

const LOGIN = 'Run `gemini` and sign in.';

export const gemini: Agent<SeatConfigOf<'gemini'>, GeminiEvent & AcpMessage> = {
  source: '@google/gemini-cli',
  // It prints nothing while the model thinks.
  traits: {
    family: 'google',
    vision: true,
    takesCap: true,
    needsCap: true,
    // From 256 KiB it cuts earlier results and says nothing. It counts them as JSON, each inside a wrapper.
    maxBytes: 180_000,
    cheapModel: 'flash',
    planModels: ['pro', 'flash'],
    silence: minutes(20, 10),
    login: LOGIN,
  },

  /** Its settings tell which login was chosen, but not whether that still holds. */
  async login(_command, _config, { env }) {
    const settings = await readFile(join(folderOf(env), 'settings.json'), 'utf8').catch(() => '');
    const chosen = /"selected(?:Auth)?Type"\s*:\s*"([^"]+)"/.exec(settings)?.[1];
    if (chosen) return { state: 'unknown', billing: chosen === 'oauth-personal' ? 'subscription' : 'api' };
    if (env.GOOGLE_GENAI_USE_GCA || env.GOOGLE_GENAI_USE_VERTEXAI) return { state: 'unknown' };
    return loggedOut('gemini', LOGIN);
  },

  recipe: geminiRecipe,

  input: (request) => (hasPictures(request) ? '' : flatten(request.messages)),
  reader: (exchange, line) =>
    hasPictures(exchange.request) ? readAcp(exchange, line, LEAD) : readGemini(exchange),
  open: openGemini,
};

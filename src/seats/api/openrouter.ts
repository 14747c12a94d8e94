// OpenRouter: one key for many makers' models, and a cost reported with every call.
import type { Environment } from '../../process/environment.ts';
import type { SeatConfigOf } from '../../protocol/config/seat.ts';
import { current, type Listed, liveCatalogue } from '../cost/catalogue.ts';
import { outputCap, SMALLEST_CAP } from '../cost/pricing.ts';
import { cacheKey, cacheMark, isCachedForAnHour } from '../cost/prompt-cache.ts';
import { minutes } from '../health/silence.ts';
import { familyOfModel } from '../model-names.ts';
import { type Answer, type Checkup, modelsOf, type Transport } from '../transport.ts';
import { addressesOf, noAddress } from './addresses.ts';
import { bearer, complete } from './completions.ts';
import { look, trimmed, trouble } from './endpoint.ts';

type Config = SeatConfigOf<'openrouter'>;

interface KeyStatus {
  data?: { limit?: number | null; limit_remaining?: number | null };
}

export const OPENROUTER_KEY = 'OPENROUTER_API_KEY';
const LOW_SHARE = 0.1;
/** Its providers differ in price, and other calls draw on the same credit. */
const CREDIT_SHARE = 0.9;
const RECHECK_MS = 60_000;
/** Other families are cached without being asked. */
const CACHED_ON_REQUEST = ['anthropic', 'qwen'];

export const openrouter: Transport<Config> = {
  traits: () => ({
    keyName: OPENROUTER_KEY,
    billing: 'api',
    reportsCost: true,
    takesCap: true,
    takesTools: true,
    silence: minutes(15, 10, 2),
  }),

  async health(config, access) {
    const address = addressOf(config, access.env);
    if (!address) return noAddress('openrouter');
    const [seen, known] = await Promise.all([
      look<KeyStatus>({ url: `${address}/key`, headers: bearer(access.key) }, access.env),
      liveCatalogue(address, access),
    ]);
    const names = modelsOf(config);
    // A model may be newer than the copy.
    const catalogue =
      known && names.some((name) => !find(known, name))
        ? await liveCatalogue(address, access, RECHECK_MS)
        : known;
    // A name that begins with "@" is one of the account's own presets.
    const listed = names.filter((name) => !name.startsWith('@'));
    const models =
      catalogue && Object.fromEntries(listed.map((name) => [name, find(catalogue, name) ?? null]));
    return { ...(trouble(address, seen) ?? credit(seen.body ?? {}, config)), models };
  },

  async models(config, access) {
    const address = addressOf(config, access.env);
    const catalogue = (address && (await liveCatalogue(address, access, RECHECK_MS))) || [];
    return current(catalogue).map(({ id, price }) => ({ id, price }));
  },

  async ask(config, exchange) {
    const { request } = exchange;
    const isCachedOnRequest = CACHED_ON_REQUEST.includes(familyOfModel(request.model) ?? '');
    const send = (cap: number): Promise<Answer> =>
      complete(
        addressOf(config, exchange.env) ?? '',
        {
          // Without a cap, the credit must cover the longest reply that the model can give.
          max_tokens: cap,
          reasoning: config.effort && { effort: config.effort },
          // Otherwise the middle of a long prompt may be dropped without a word.
          plugins: [{ id: 'context-compression', enabled: false }],
          // Otherwise it may choose a provider that ignores the tools.
          provider: request.tools && { require_parameters: true },
          // It keeps a session with one provider, whose cache is warm.
          session_id: cacheKey(request),
          cache_control: isCachedOnRequest ? cacheMark(isCachedForAnHour(config, request)) : undefined,
        },
        exchange,
      );
    const cap = outputCap(config, exchange.facts, request);
    const first = await send(cap);
    const covered = tokensCovered(first);
    if (covered < SMALLEST_CAP || covered >= cap) return first;
    // The refusal cost nothing. If the reply does not fit either, the credit is what was lacking.
    const second = await send(covered);
    const wasCut = !second.ok && second.failure.kind === 'cut_off';
    return wasCut ? { ...first, model: second.model, usage: second.usage } : { ...second, low: true };
  },
};

/** How long a reply the credit still pays for, if it was refused for a longer one. */
function tokensCovered(answer: Answer): number {
  if (answer.ok || answer.failure.kind !== 'quota') return 0;
  return Math.floor(Number(/can only afford (\d+)/.exec(answer.failure.message)?.[1] ?? 0) * CREDIT_SHARE);
}

function addressOf({ baseUrl }: Config, env: Environment): string | undefined {
  return baseUrl ? trimmed(baseUrl) : addressesOf('openrouter', env)[0];
}

/** A suffix such as ":nitro" chooses a route to a listed model. */
function find(catalogue: Listed[], model: string): Listed | undefined {
  const plain = model.replace(/:(?!free$)\w+$/, '');
  return catalogue.find(({ id }) => id === model) ?? catalogue.find(({ id }) => id === plain);
}

function credit({ data }: KeyStatus, { model }: Config): Checkup {
  if (!data || !('limit_remaining' in data || 'limit' in data)) return { state: 'unknown' };
  const { limit, limit_remaining: left } = data;
  if (typeof left !== 'number' || model.endsWith(':free')) return { state: 'ready' };
  if (left > 0) return { state: 'ready', low: left < (limit ?? 0) * LOW_SHARE || undefined };
  return {
    state: 'out_of_quota',
    detail: "The key's credit limit is used up. Raise it in OpenRouter's settings.",
  };
}

// Where keys are kept, and how they are kept from the programs that we start.
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import * as z from 'zod';
import type { Environment } from '../../process/environment.ts';
import { GangError, messageOf, systemCode } from '../../protocol/problem.ts';
import { objectIn } from '../../protocol/text/json.ts';

/** Keys by the name of the variable that would otherwise hold them. */
export interface KeyStore {
  get(name: string): Promise<string | undefined>;
  /** Undefined removes the key. */
  set(name: string, key: string | undefined): Promise<void>;
}

const PROVIDER_KEY =
  /_API_KEY$|^(ANTHROPIC_(AUTH|OAUTH)_TOKEN|CLAUDE_CODE_(USE_\w+|OAUTH_TOKEN)|GOOGLE_GENAI_USE_VERTEXAI|AWS_BEARER_TOKEN_BEDROCK)$/i;
/** Those that a kind or a preset reads when its seat names none. */
export const USUAL_KEY_NAMES = [
  'OPENROUTER_API_KEY',
  'OPENAI_API_KEY',
  'OPENCODE_API_KEY',
  'ANTHROPIC_API_KEY',
  'CLAUDE_CODE_OAUTH_TOKEN',
];

export function keyFile(file: string): KeyStore {
  const read = async (): Promise<Record<string, string>> => {
    const hint = 'Correct or delete it, then store the keys again with `gang8 seats key`.';
    const text = await readFile(file, 'utf8').catch((error: unknown) => {
      if (systemCode(error) === 'ENOENT') return '{}';
      throw new GangError('config', `${file} cannot be read: ${messageOf(error)}`, hint);
    });
    const keys = z.record(z.string(), z.string()).safeParse(objectIn(text)).data;
    if (!keys) throw new GangError('config', `${file} is not a JSON object of keys.`, hint);
    return keys;
  };
  return {
    get: async (name) => new Map(Object.entries(await read())).get(name),
    async set(name, key) {
      const text = JSON.stringify({ ...(await read()), [name]: key }, null, 2);
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await writeFile(file, `${text}\n`, { mode: 0o600 });
    },
  };
}

/** The environment wins, then each store in turn. */
export async function findKey(
  name: string,
  env: Environment,
  stores: KeyStore[],
): Promise<string | undefined> {
  let key = env[name]?.trim();
  for (const store of stores) key ||= await store.get(name);
  return key || undefined;
}

/** An inherited key would move a subscription to metered billing without a word. */
export function withoutKeys(env: Environment, others: string[] = [], passed: string[] = []): Environment {
  const isKey = (name: string): boolean => PROVIDER_KEY.test(name) || others.includes(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => passed.includes(name) || !isKey(name)));
}

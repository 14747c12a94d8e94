// Where keys are kept, and how they are kept out of everything else.
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import * as z from 'zod';
import { GangError, messageOf, systemCode } from '../protocol/problem.ts';
import { type Environment, parseObject } from './transport.ts';

/** Keys by the name of the variable that would otherwise hold them. */
export interface KeyStore {
  get(name: string): Promise<string | undefined>;
  /** Undefined removes the key. */
  set(name: string, key: string | undefined): Promise<void>;
}

const PROVIDER_KEY =
  /_API_KEY$|^(ANTHROPIC_(AUTH|OAUTH)_TOKEN|CLAUDE_CODE_(USE_\w+|OAUTH_TOKEN)|GOOGLE_GENAI_USE_VERTEXAI|AWS_BEARER_TOKEN_BEDROCK)$/i;
/** A shorter key is a stand-in such as "ollama", and masking it would spoil the code in a reply. */
export const SHORTEST_SECRET = 12;
/** Those that a kind or a preset reads when its seat names none. */
export const USUAL_KEY_NAMES = [
  'OPENROUTER_API_KEY',
  'OPENAI_API_KEY',
  'OPENCODE_API_KEY',
  'ANTHROPIC_API_KEY',
];

export function keyFile(file: string): KeyStore {
  const read = async (): Promise<Record<string, string>> => {
    const hint = 'Correct or delete it, then store the keys again with `gang8 seats key`.';
    const text = await readFile(file, 'utf8').catch((error: unknown) => {
      if (systemCode(error) === 'ENOENT') return '{}';
      throw new GangError('config', `${file} cannot be read: ${messageOf(error)}`, hint);
    });
    const keys = z.record(z.string(), z.string()).safeParse(parseObject(text)).data;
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

export function masked(text: string, key: string | undefined, shortest = SHORTEST_SECRET): string {
  return key && key.length >= shortest ? text.replaceAll(key, '[key]') : text;
}

/** Passes live text on without the key, holding back an end that may be its beginning. */
export function maskedStream(
  key: string | undefined,
  pass: (text: string) => void,
): { write(text: string): void; end(): void } {
  if (!key || key.length < SHORTEST_SECRET) return { write: pass, end: () => {} };
  let held = '';
  return {
    write(piece) {
      const text = masked(held + piece, key);
      let cut = Math.max(0, text.length - key.length + 1);
      while (!key.startsWith(text.slice(cut))) cut++;
      held = text.slice(cut);
      if (cut > 0) pass(text.slice(0, cut));
    },
    end: () => held && pass(held),
  };
}

// Tells a real key from a stand-in such as "ollama", and keeps a real one out of text.
import { escapeRegExp } from '../../protocol/text/escapes.ts';
import type { Access } from '../transport.ts';

const SHORTEST = 6;
/** From here on a key cannot turn up by chance, as a word or inside one. */
const UNMISTAKABLE = 12;
const SHORTEST_ECHO = 4;
/** What local servers' manuals put where no key is needed. Their errors use these names too. */
const SERVER_NAME = /^(?:ollama|vllm|lm[-_ ]?studio|llama[-_.]?cpp)$/i;
/** A stand-in such as "sk-your-key-here" has a word that disowns it, and otherwise only filler. */
const DISOWNING = /^(?:no|not|none|your|dummy|placeholder|unused|changeme|x+)$/i;
const FILLER =
  /^(?:sk|ant|or|proj|v1|openai|openrouter|anthropic|api|key|token|required|needed|used|here|a|real)$/i;
const CREDENTIAL_NAME = /(?:API_KEY|ACCESS_KEY|TOKEN|TOKEN_BEDROCK|SECRET)$/i;

/** Hiding a stand-in would spoil the code in a reply, and withhold every file that names it. */
export function isSecret(key: string): boolean {
  const isWordOrNumber = /^(?:[A-Z]?[a-z]+|[A-Z]+|\d+)$/.test(key);
  return key.length >= (isWordOrNumber ? UNMISTAKABLE : SHORTEST) && !isStandIn(key);
}

function isStandIn(key: string): boolean {
  const telling = key.split(/[-_ .<>]+/).filter((word) => word && !FILLER.test(word));
  return SERVER_NAME.test(key) || telling.every((word) => DISOWNING.test(word));
}

/** Of the variables that a program is given, those that hold a key, and not a region or a switch. */
export function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}

/** Providers and programs echo a bad key in their error, where even a doubtful one is better hidden. */
export function withoutEchoes(message: string, { key = '', env }: Pick<Access, 'key' | 'env'>): string {
  const given = Object.entries(env).flatMap(([name, value = '']) =>
    isCredentialName(name) && isSecret(value) ? value : [],
  );
  const own = key.length >= SHORTEST_ECHO && !SERVER_NAME.test(key) ? key : undefined;
  return given.reduce(masked, masked(message, own));
}

export function masked(text: string, key: string | undefined): string {
  if (!key || !text.includes(key)) return text;
  if (key.length >= UNMISTAKABLE) return text.replaceAll(key, '[key]');
  const literal = escapeRegExp(key);
  // A short one counts only on its own, and not inside a name or a hash. The n of a JSON "\n" is no letter.
  return text.replace(new RegExp(`(?<!(?<!\\\\)[A-Za-z0-9])${literal}(?![A-Za-z0-9])`, 'g'), '[key]');
}

export function holds(bytes: Buffer, key: string): boolean {
  if (bytes.includes(key, 0, 'utf16le')) return true;
  if (!bytes.includes(key)) return false;
  const text = bytes.toString();
  return masked(text, key) !== text;
}

/** Passes live text on without the key, holding back an end that may be its beginning. */
export function maskedStream(
  key: string | undefined,
  pass: (text: string) => void,
): { write(text: string): void; end(): void } {
  if (!key) return { write: pass, end: () => {} };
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

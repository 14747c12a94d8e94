// Tells a real key from a stand-in such as "ollama", and keeps a real one out of text.

const SHORTEST = 6;
/** From here on a key cannot turn up by chance, as a word or inside one. */
const UNMISTAKABLE = 12;
/** What local servers' manuals put where no key is needed. */
const STAND_IN =
  /^(?:sk-)?(?:(?:no|not|your|dummy|placeholder)(?:[-_ ](?:api|key|token|required|needed|used|here))+|lm-studio|x+)$/i;

/** Hiding a stand-in would spoil the code in a reply, and withhold every file that names it. */
export function isSecret(key: string): boolean {
  const isWordOrNumber = /^(?:[A-Z]?[a-z]+|[A-Z]+|\d+)$/.test(key);
  return key.length >= (isWordOrNumber ? UNMISTAKABLE : SHORTEST) && !STAND_IN.test(key);
}

export function masked(text: string, key: string | undefined): string {
  if (!key || !text.includes(key)) return text;
  if (key.length >= UNMISTAKABLE) return text.replaceAll(key, '[key]');
  const literal = key.replace(/\W/g, '\\$&');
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

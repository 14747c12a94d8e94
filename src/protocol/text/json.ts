// JSON from programs, servers and projects, which may be anything.

/** Undefined unless the text is a JSON object or list. */
export function objectIn<T extends object = Record<string, unknown>>(text: string): T | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}

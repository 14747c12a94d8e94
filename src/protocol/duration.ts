import * as z from 'zod';

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const WRITTEN = /^(\d+(?:\.\d+)?)\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?)?$/i;
// Node fires a longer timer at once.
const LONGEST_TIMER = 2 ** 31 - 1;

/** Milliseconds in `90s`, `10m` or `1.5h`. A bare number is seconds. */
export function parseDuration(written: string | number): number | undefined {
  const [, amount, unit = 's'] = WRITTEN.exec(String(written).trim().toLowerCase()) ?? [];
  const ms = Number(amount) * (UNITS[unit] ?? UNITS[unit.charAt(0)] ?? Number.NaN);
  return ms > 0 ? Math.min(ms, LONGEST_TIMER) : undefined;
}

export const Duration = z.union([z.string(), z.number()]).transform((written, context) => {
  const ms = parseDuration(written);
  if (ms !== undefined) return ms;
  context.addIssue({ code: 'custom', message: 'expected a duration such as 90s, 10m or 2h' });
  return z.NEVER;
});

// Small pieces of English that messages and prompts share.

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // The first toLocaleString of a process takes 15 ms.
  const digits = String(amount).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
  return `${digits} ${amount === 1 ? noun : plural}`;
}

export function listOf(items: readonly string[], joiner: 'and' | 'or' = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${joiner} ${items.at(-1)}`;
}

export function someOf(items: string[], most: number): string {
  const more = items.length - most;
  return listOf(more > 1 ? [...items.slice(0, most), count(more, 'more', 'more')] : items);
}

/** One line of at most `length` characters, for titles and labels. An ellipsis marks a cut. */
export function oneLine(text: string, length = 80): string {
  const line = text
    .trim()
    .slice(0, length * 8)
    .replace(/\s+/g, ' ');
  return line.length <= length ? line : `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${Number((ms / 1000).toFixed(1))} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Number((ms / 3_600_000).toFixed(1))} h`;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

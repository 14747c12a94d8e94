// How prompts set data apart from instructions.

/** Wraps text in a tag that the text itself cannot close. */
export function tagged(
  name: string,
  text: string,
  attributes: Record<string, string | undefined> = {},
): string {
  let tag = name;
  for (let suffix = 2; text.includes(`</${tag}>`); suffix *= 2) tag = `${name}-${suffix}`;
  const listed = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}=${JSON.stringify(value)}`,
  );
  return `<${tag}${listed.join('')}>\n${text}${text === '' || text.endsWith('\n') ? '' : '\n'}</${tag}>`;
}

/** Joins the parts that are there, with a blank line between them. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function someBullets(items: readonly string[], most: number): string {
  const more = items.length - most;
  return bullets(more > 0 ? [...items.slice(0, most), `and ${more} more`] : items);
}

/** A run of backticks that the text cannot close. */
export function fenceFor(text: string, longerThan = 2): string {
  return '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), longerThan) + 1,
  );
}

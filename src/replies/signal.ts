// Reads a last line such as "DISSENT: B, C", by which a seat tells the coordinator something about its answer.

export interface Signalled {
  /** The answer without that line. */
  text: string;
  value: string | undefined;
}

export function takeSignal(answer: string, keyword: string): Signalled {
  const lines = answer.trimEnd().split('\n');
  const value = new RegExp(
    `^[\\s#*_\`]{0,6}${keyword}[*_\`]{0,3}:[\\s*_\`]{0,6}(.{1,80}?)[\\s*_\`.]{0,6}$`,
    'i',
  ).exec(lines.at(-1) ?? '')?.[1];
  const text = lines.slice(0, -1).join('\n').trimEnd();
  return value === undefined || text === '' ? { text: answer, value } : { text, value };
}

import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';

/** Alters a log's events and chains them anew, following docs/stored-formats.md. */
export function rewriteLog(file: string, alter: (event) => object) {
  let prev = null;
  const lines = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => {
      const { hash: _, ...event } = alter(JSON.parse(line));
      const linked = { ...event, prev };
      prev = createHash('sha256').update(JSON.stringify(linked)).digest('hex');
      return `${JSON.stringify({ ...linked, hash: prev })}\n`;
    });
  writeFileSync(file, lines.join(''));
}

import * as z from 'zod';
import { textIn, type View } from '../engine/ports/view.ts';
import { splitLines } from '../protocol/lines.ts';
import { paragraphs } from '../protocol/markup.ts';
import type { Skill } from './skill.ts';

const MAX_MATCHES = 100;
const MAX_LINE_CHARS = 240;
const FILES_AT_ONCE = 32;

const Args = z.preprocess(
  (args) => (args && typeof args === 'object' && 'pattern' in args ? { query: args.pattern, ...args } : args),
  z.object({ query: z.string().min(1), path: z.string().default('.') }),
);

export const searchProject: Skill<z.infer<typeof Args>> = {
  name: 'search_project',
  usage:
    '{"query": "…", "path": "src"}: the lines and file names that contain this exact text, in any case; it is not a regular expression, and "path" is optional',
  args: Args,

  async run({ query, path }, view, signal) {
    const wanted = query.toLowerCase();
    const files = await view.list(path);
    const matches: string[] = [];
    for (let at = 0; at < files.length && matches.length <= MAX_MATCHES; at += FILES_AT_ONCE) {
      signal.throwIfAborted();
      const found = await Promise.all(
        files.slice(at, at + FILES_AT_ONCE).map((file) => searchFile(view, file, wanted)),
      );
      matches.push(...found.flat());
    }
    return {
      ok: true,
      text: paragraphs(
        matches.slice(0, MAX_MATCHES).join('\n') ||
          `Nothing in ${files.length} files contains that exact text.`,
        matches.length > MAX_MATCHES &&
          `Only the first ${MAX_MATCHES} matches are shown; narrow the query or the path.`,
      ),
    };
  },
};

async function searchFile(view: View, path: string, wanted: string): Promise<string[]> {
  const text = await textIn(view, path);
  const matches = path.toLowerCase().includes(wanted) ? [`${path} (name matches)`] : [];
  if (!text.toLowerCase().includes(wanted)) return matches;
  for (const [index, line] of splitLines(text).entries()) {
    const at = line.toLowerCase().indexOf(wanted);
    if (at >= 0 && matches.push(`${path}:${index + 1}: ${excerpt(line, at)}`) > MAX_MATCHES) break;
  }
  return matches;
}

function excerpt(line: string, at: number): string {
  if (line.length <= MAX_LINE_CHARS) return line.trimEnd();
  const from = Math.max(0, at - MAX_LINE_CHARS / 2);
  return `${line.slice(from, from + MAX_LINE_CHARS).trimEnd()} [part of a longer line]`;
}

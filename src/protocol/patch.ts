// A unified diff from git or any other tool, file by file.
import { splitLines } from './lines.ts';

export interface FilePatch {
  path: string;
  /** Its earlier path, if it was renamed. */
  from?: string;
  text: string;
}

export function splitPatch(patch: string): FilePatch[] {
  const lines = splitLines(patch);
  const fromGit = lines.some((line) => line.startsWith('diff --git '));
  const starts = lines.flatMap((line, at) => {
    const opens = fromGit
      ? line.startsWith('diff --git ')
      : line.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') && lines[at + 2]?.startsWith('@@');
    return opens ? [at] : [];
  });
  return starts.map((start, index) => {
    const section = lines.slice(start, starts[index + 1]);
    const hunk = section.findIndex((line) => line.startsWith('@@'));
    const head = hunk < 0 ? section : section.slice(0, hunk);
    const named = (prefix: string): string | undefined =>
      nameIn(head.find((line) => line.startsWith(prefix))?.slice(prefix.length));
    const inHeader = /^diff --git "?a\/(.*?)"? "?b\/\1"?\s*$/.exec(head[0] ?? '')?.[1];
    const path =
      named('rename to ') ??
      (named('+++ ') ?? named('--- '))?.replace(/^[ab]\//, '') ??
      inHeader ??
      'unnamed';
    return { path, from: named('rename from '), text: section.join('') };
  });
}

function nameIn(field: string | undefined): string | undefined {
  const name = field?.split('\t')[0]?.trim();
  if (!name || name === '/dev/null') return undefined;
  if (!name.startsWith('"')) return name;
  // git quotes unusual names as C does, with each byte of a character in octal.
  const bytes = name
    .slice(1, -1)
    .replace(/%/g, '%25')
    .replace(
      /\\([0-7]{3})/g,
      (_, octal: string) => `%${Number.parseInt(octal, 8).toString(16).padStart(2, '0')}`,
    );
  try {
    return decodeURIComponent(bytes).replace(/\\(["\\])/g, '$1');
  } catch {
    return name;
  }
}

/** The lines that a patch shows of each side of its file. `after` has a blank for each that it skips, so line numbers hold. */
export function sidesOfPatch({ text }: FilePatch): { before: string; after: string } {
  const [before, after]: [string[], string[]] = [[], []];
  for (const line of splitLines(text)) {
    const start = /^@@ -\S+ \+(\d+)/.exec(line)?.[1];
    if (start) while (after.length < Math.min(Number(start), 1e6) - 1) after.push('\n');
    else if (/^(\+\+\+|---) /.test(line) && before.length + after.length === 0) continue;
    else {
      if (/^[ -]/.test(line)) before.push(line.slice(1));
      if (/^[ +]/.test(line)) after.push(line.slice(1));
    }
  }
  return { before: before.join(''), after: after.join('') };
}

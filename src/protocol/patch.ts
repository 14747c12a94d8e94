// A unified diff from git or any other tool, file by file.
import { splitLines } from './lines.ts';

export interface FilePatch {
  path: string;
  /** Its earlier path, if it was renamed. */
  from?: string;
  text: string;
}

const GIT_HEADER = /^diff --(git|cc|combined) /;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours begin with one
const COLOUR = /\x1b\[[\d;]*m/g;

export function splitPatch(patch: string): FilePatch[] {
  // Only a line that git itself coloured begins with an escape; a file's own come after a sign.
  const isColoured = splitLines(patch).some((line) => line.startsWith('\x1b['));
  const lines = splitLines(isColoured ? patch.replace(COLOUR, '') : patch);
  const fromGit = lines.some((line) => GIT_HEADER.test(line));
  const starts = lines.flatMap((line, at) => {
    const opens = fromGit
      ? GIT_HEADER.test(line)
      : line.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') && lines[at + 2]?.startsWith('@@');
    return opens ? [at] : [];
  });
  return starts.map((start, index) => {
    const section = lines.slice(start, starts[index + 1]);
    const hunk = section.findIndex((line) => line.startsWith('@@'));
    const head = hunk < 0 ? section : section.slice(0, hunk);
    const named = (prefix: string): string | undefined =>
      nameIn(head.find((line) => line.startsWith(prefix))?.slice(prefix.length));
    const path =
      named('rename to ') ??
      named('copy to ') ??
      named('diff --cc ') ??
      sharedPath(...halvesOf(head[0] ?? '')) ??
      sharedPath(named('--- '), named('+++ ')) ??
      (named('+++ ') ?? named('--- '))?.replace(/^[ab]\//, '') ??
      'unnamed';
    return { path, from: named('rename from ') ?? named('copy from '), text: section.join('') };
  });
}

/** Names may hold spaces, but git's two are equally long unless the file moved. */
function halvesOf(header: string): [string?, string?] {
  const names = /^diff --git (.*)/.exec(header)?.[1] ?? '';
  const middle = (names.length - 1) / 2;
  return names[middle] === ' ' ? [nameIn(names.slice(0, middle)), nameIn(names.slice(middle + 1))] : [];
}

/** The path under two sides' prefixes, which may be a/ and b/, i/ and w/, two folders' names, or none. */
function sharedPath(old?: string, next?: string): string | undefined {
  if (!old || !next) return undefined;
  if (old === next) return next;
  const [ours, theirs] = [old, next].map((name) => name.slice(name.indexOf('/') + 1));
  return ours === theirs ? ours : undefined;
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

export interface Sides {
  before: string;
  /** It has a blank for each line that the patch skips, so line numbers hold. */
  after: string;
  /** For each line of `before`, the line of the new file that stands in its place, if there still is a file. */
  nowAt: (number | undefined)[];
}

/** The lines that a patch shows of each side of its file. */
export function sidesOfPatch({ text }: FilePatch): Sides {
  const [before, after, places]: [string[], string[], number[]] = [[], [], []];
  let begun = false;
  for (const line of splitLines(text)) {
    const start = /^@@ -\S+ \+(\d+)/.exec(line)?.[1];
    if (start) {
      begun = true;
      while (after.length < Math.min(Number(start), 1e6) - 1) after.push('\n');
    } else if (begun) {
      if (/^[ -]/.test(line)) {
        before.push(line.slice(1));
        places.push(after.length + 1);
      }
      // Mailers and editors strip the space from an empty line of context.
      if (/^[ +\r\n]/.test(line)) after.push(line.replace(/^[ +]/, ''));
    }
  }
  const nowAt = places.map((place) => Math.min(place, after.length) || undefined);
  return { before: before.join(''), after: after.join(''), nowAt };
}

// Work as a reader is shown it: every changed line, and none of the author's account of its merits.
import type { Run } from '../engine/run.ts';
import { type FileChange, fileChanges } from '../protocol/changeset.ts';
import { splitLines } from '../protocol/lines.ts';
import { tagged } from '../protocol/markup.ts';
import { unifiedDiff } from '../protocol/unified-diff.ts';
import type { Draft } from './draft.ts';

export interface Section {
  tag: 'change' | 'answer' | 'build';
  attributes: Record<string, string | undefined>;
  text: string;
}

/** Enough to see most functions whole, which saves the reader a turn of asking. */
const CONTEXT_LINES = 30;
const MAX_CONTEXT_CHARS = 1000;

export async function exhibit(run: Run, drafts: readonly Draft[]): Promise<Section[]> {
  const sections: Section[] = [];
  for (const { changeset, answer, assignment, builds = [], scaffold } of drafts) {
    for (const { command, produces } of builds)
      sections.push({ tag: 'build', attributes: { produces: produces.join(', ') }, text: command });
    for (const { path, next } of scaffold?.entries ?? []) {
      const attributes = { path, note: 'used by the build, and not delivered' };
      sections.push({ tag: 'build', attributes, text: (await textOf(run, next)) ?? '' });
    }
    if (changeset.entries.length + builds.length === 0)
      sections.push({ tag: 'answer', attributes: { package: assignment.package }, text: answer });
    for (const file of fileChanges(changeset)) {
      const text = withShortContext(await diffOf(run, file, CONTEXT_LINES));
      sections.push({ tag: 'change', attributes: { path: file.path, package: assignment.package }, text });
    }
  }
  return sections;
}

export async function diffOf(run: Run, file: FileChange, context?: number): Promise<string> {
  return unifiedDiff(file, await textOf(run, file.base), await textOf(run, file.next), context);
}

async function textOf(run: Run, hash: string | null): Promise<string | null> {
  return hash ? run.text(hash) : '';
}

/** An unchanged line of minified code or data beside an edit would cost many calls to read, and show nothing. */
function withShortContext(diff: string): string {
  const shorten = (line: string): string =>
    line.startsWith(' ') && line.length > MAX_CONTEXT_CHARS
      ? `${line.slice(0, MAX_CONTEXT_CHARS)} [this unchanged line is cut here; it has ${line.length} characters]`
      : line;
  return diff.split('\n').map(shorten).join('\n');
}

/** Packs the sections into texts of about `room` characters. A section that is larger goes on in the next. */
export function inParts(sections: readonly Section[], room: number): string[] {
  const pieces = sections.flatMap(({ tag, attributes, text }) => {
    const slices =
      text.length > room
        ? pack(
            splitLines(text).flatMap((line) => chop(line, room)),
            room,
            '',
          )
        : [text];
    return slices.map((slice, index) =>
      tagged(tag, slice, {
        ...attributes,
        piece: slices.length > 1 ? `${index + 1} of ${slices.length}` : undefined,
      }),
    );
  });
  return pack(pieces, room, '\n\n');
}

function pack(items: readonly string[], room: number, glue: string): string[] {
  const packed: string[] = [];
  for (const item of items) {
    const open = packed.at(-1);
    if (open !== undefined && open.length + item.length <= room)
      packed[packed.length - 1] = open + glue + item;
    else packed.push(item);
  }
  return packed;
}

function chop(line: string, room: number): string[] {
  return line.length <= room ? [line] : (line.match(new RegExp(`[^]{1,${Math.floor(room)}}`, 'gu')) ?? []);
}

// The lines that start an action. Keywords in capitals always count; other spellings count only where
// they cannot be prose, because "Edit: I was wrong above" is an ordinary sentence.
import type { EditBlock } from './blocks.ts';
import { closes, nextLineOf, readArtifactBody, readEditBlocks, SEARCH_MARKER } from './blocks.ts';
import { findObjects } from './json.ts';

export type FileAction =
  | { kind: 'artifact'; path: string; content: string }
  | { kind: 'edit'; path: string; blocks: EditBlock[] }
  | { kind: 'delete'; path: string }
  | { kind: 'rename'; path: string; to: string };

export type Action =
  | FileAction
  /** One with an `id` came as a tool call. `fault` is why its arguments cannot be read. */
  | { kind: 'skill'; name: string; args: Record<string, unknown>; id?: string; fault?: string }
  | { kind: 'build'; command: string }
  | { kind: 'produces'; path: string }
  | { kind: 'promote'; path: string };

export interface Flaw {
  path?: string;
  message: string;
}

/** `next` is the first line after the action. */
export type ReadAction = ({ action: Action; literal?: boolean } | { flaw: Flaw }) & { next: number };

const HEADER =
  /^ {0,3}(?:#{1,6} )?([*_`]{0,3})(artifact|edit|delete|rename|skill|build|produces|promote)[*_`]{0,3}:[*_`]{0,3}[ \t](.*)/is;
const PATH_LIKE = /^[^\s"']*[./][\w-]+$/;
const SKILL_ARGUMENT_LINES = 40;

export function isFileAction(action: Action): action is FileAction {
  return ['artifact', 'edit', 'delete', 'rename'].includes(action.kind);
}

export function readAction(lines: readonly string[], at: number, fenced: boolean): ReadAction | undefined {
  const line = lines[at] ?? '';
  const header = HEADER.exec(line.replace(/^([A-Z]+):(?=[^\s*_`])/, '$1: '));
  if (!header) return readStray(line, at, fenced);
  const [, decoration = '', keyword = '', rest = ''] = header;
  const argument = unwrap(
    decoration && rest.trim().endsWith(decoration) ? unwrap(rest).replace(/[*`]{1,6}$/, '') : rest,
  );
  const certain = keyword === keyword.toUpperCase();
  const plausible = (fits: boolean): boolean => certain || (fits && !fenced);
  const next = at + 1;

  switch (keyword.toLowerCase()) {
    case 'artifact': {
      const [, named = argument, tag] = /^(.*\S)\s+<<\s?['"]?(\w+)['"]?$/.exec(argument) ?? [];
      const path = unwrap(named);
      const body = readArtifactBody(lines, next, { path, tag, exact: line.startsWith('ARTIFACT:') });
      if (body)
        return {
          action: { kind: 'artifact', path, content: body.content },
          literal: Boolean(tag),
          next: body.next,
        };
      const message = `ARTIFACT ${path} was never closed with "${tag ?? 'END ARTIFACT'}", so it may be cut short.`;
      return tag || plausible(PATH_LIKE.test(path))
        ? { flaw: { path, message }, next: lines.length }
        : undefined;
    }
    case 'edit': {
      if (!certain && !SEARCH_MARKER.test(lines[nextLineOf(lines, next)] ?? '')) return undefined;
      const read = readEditBlocks(lines, next);
      if ('blocks' in read)
        return {
          action: { kind: 'edit', path: argument, blocks: read.blocks },
          literal: read.literal,
          next: read.next,
        };
      return { flaw: { path: argument, message: `EDIT ${argument}: ${read.problem}` }, next: read.next };
    }
    case 'rename': {
      const [path, to, extra] = argument.split(/\s(?:->|=>|→)\s/).map((part) => unwrap(part));
      if (!plausible(PATH_LIKE.test(path ?? '') && PATH_LIKE.test(to ?? ''))) return undefined;
      if (path && to && extra === undefined) return { action: { kind: 'rename', path, to }, next };
      return {
        flaw: { message: `Write a rename as "RENAME: old/path -> new/path", not "${argument}".` },
        next,
      };
    }
    case 'skill':
      return plausible(/^\w+_\w+\s*\{/.test(argument)) ? readSkill(lines, at, argument) : undefined;
    case 'build':
      return plausible(/^\W{0,3}produces\W{0,3}:/i.test(lines[next] ?? ''))
        ? { action: { kind: 'build', command: argument }, next }
        : undefined;
    default: {
      const kind = keyword.toLowerCase() as 'delete' | 'produces' | 'promote';
      return plausible(PATH_LIKE.test(argument)) ? { action: { kind, path: argument }, next } : undefined;
    }
  }
}

/** The remains of a block without its start mean that something before them was misread. */
function readStray(line: string, at: number, fenced: boolean): ReadAction | undefined {
  if (line.trimEnd() === 'END ARTIFACT') {
    const message =
      '"END ARTIFACT" stands outside any block. Start each file with "ARTIFACT: path" on its own line. ' +
      'If a file holds that line itself, write "ARTIFACT: path <<EOF_1" and close it with "EOF_1".';
    return { flaw: { message }, next: at + 1 };
  }
  if (!SEARCH_MARKER.test(line) && (fenced || !closes(line, 'edit'))) return undefined;
  return { flaw: { message: 'Search blocks belong between "EDIT: path" and "END EDIT".' }, next: at + 1 };
}

function readSkill(lines: readonly string[], at: number, argument: string): ReadAction {
  const [, name = '', first = ''] = /^`?([\w.-]*)`?\s*(.*)$/s.exec(argument) ?? [];
  if (name && first === '') return { action: { kind: 'skill', name, args: {} }, next: at + 1 };
  let json = first;
  for (let next = at + 1; name && next <= Math.min(lines.length, at + SKILL_ARGUMENT_LINES); next++) {
    const { objects, limit } = findObjects(json);
    if (limit) return { flaw: { message: `SKILL ${name}: ${limit}` }, next };
    const [args] = objects;
    if (args) return { action: { kind: 'skill', name, args }, next };
    if (HEADER.test(lines[next] ?? '')) break;
    json += lines[next] ?? '';
  }
  return {
    flaw: { message: 'Write a skill as one line: SKILL: read_file {"path": "src/a.ts"}' },
    next: at + 1,
  };
}

function unwrap(text: string, layers = 4): string {
  const trimmed = text.trim();
  const [, , inner] = /^(\*\*|`|"|')(.+)\1$/.exec(trimmed) ?? [];
  return inner === undefined || layers === 0 ? trimmed : unwrap(inner, layers - 1);
}

// The skills that are another spelling of an action. Seats that call tools have only these, and others use them from habit.
import { splitLines, withoutEnd } from '../protocol/text/lines.ts';
import type { Action } from './actions.ts';
import type { EditBlock } from './blocks.ts';
import type { Reply } from './reply.ts';

export const ACTION_SKILLS = [
  'write_file',
  'stage',
  'edit_file',
  'delete_file',
  'rename_file',
  'build_artifact',
  'promote',
  'promote_batch',
];

const LINE_END = /\r\n|\r|\n/;

/** The actions that a request stands for; undefined if it is no such skill, or its arguments do not fit. */
export function actionsFor(name: string, args: Record<string, unknown>): Action[] | undefined {
  const text = (...keys: string[]): string | undefined =>
    keys.map((key) => args[key]).find((value) => typeof value === 'string');
  const texts = (...keys: string[]): string[] =>
    keys.flatMap((key) => args[key]).filter((value) => typeof value === 'string');
  const path = text('path', 'file_path');

  switch (name.toLowerCase()) {
    case 'write_file':
    case 'stage': {
      const content = text('content');
      return path && content !== undefined ? [{ kind: 'artifact', path, content }] : undefined;
    }
    case 'edit_file': {
      const [old, search] = [text('old_string', 'old'), text('search')];
      const replace = text('new_string', 'new', 'replace');
      if (!path || replace === undefined) return undefined;
      const within = String(args.replace_all) === 'true' ? 'everywhere' : 'once';
      const block: EditBlock | undefined = old
        ? { search: old.split(LINE_END), replace: replace.split(LINE_END), within }
        : search
          ? { search: asLines(search), replace: asLines(replace) }
          : undefined;
      return block && [{ kind: 'edit', path, blocks: [block] }];
    }
    case 'delete_file':
      return path ? [{ kind: 'delete', path }] : undefined;
    case 'rename_file': {
      const to = text('to');
      return path && to ? [{ kind: 'rename', path, to }] : undefined;
    }
    case 'build_artifact': {
      const command = text('command');
      const outputs = texts('produces', 'path').map((path): Action => ({ kind: 'produces', path }));
      return command ? [{ kind: 'build', command }, ...outputs] : undefined;
    }
    case 'promote':
    case 'promote_batch':
      return texts('path', 'paths').map((path) => ({ kind: 'promote', path }));
    default:
      return undefined;
  }
}

export function withSkillActions(reply: Reply): Reply {
  const actions = reply.actions.flatMap((action) =>
    action.kind === 'skill' ? [action, ...(actionsFor(action.name, action.args) ?? [])] : [action],
  );
  return { ...reply, actions };
}

function asLines(text: string): string[] {
  return splitLines(text).map(withoutEnd);
}

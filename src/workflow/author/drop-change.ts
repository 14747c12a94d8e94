// Lets an author take its own change to a file back.
import { inScope, type Tool } from '../../agent/skills/tool.ts';
import { listOf } from '../../protocol/text/words.ts';
import { field } from '../../protocol/tool-spec.ts';
import { normalPath } from '../../protocol/work/paths.ts';
import type { DraftBuilder } from './draft-builder.ts';

const SPEC = {
  description: 'Takes back your own change to a file.',
  parameters: field.object({ path: field.text() }),
};

export function dropChange(builder: DraftBuilder): Tool {
  const use: Tool['use'] = async (_run, { args }) => {
    const named = [args.path ?? args.paths]
      .flat()
      .flatMap((path) => (typeof path === 'string' ? normalPath(path) : []));
    // Either name of a rename drops both halves.
    const renames = builder.own.filter(
      ({ path, from }) => from && (named.includes(path) || named.includes(from)),
    );
    const meant = [...named, ...renames.flatMap(({ path, from }) => [path, from])];
    const dropped = builder.own.filter(({ path }) => meant.includes(path));
    if (dropped.length === 0)
      return { ok: false, text: 'You have no staged change to that file. Use: drop_change {"path": "…"}' };
    builder.absorb(dropped.map(({ path, base }) => ({ path, base, next: base, authors: [] })));
    return { ok: true, text: `Your change to ${listOf(dropped.map(({ path }) => path))} is dropped.` };
  };
  return inScope('drop_change', 'write', use, { spec: SPEC });
}

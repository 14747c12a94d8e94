// The part of an offer that a person names with `only`.
import { isAbsolute, posix, relative } from 'node:path';
import { GangError, notOpen } from '../../protocol/problem.ts';
import type { RunState } from '../../protocol/run/state.ts';
import { someOf } from '../../protocol/text/words.ts';
import { type Changeset, fileChanges } from '../../protocol/work/changeset.ts';
import { filesAt, withoutFiles } from '../../protocol/work/selection.ts';
import { prefixOf } from '../../workspace/git/layout.ts';

const NAMED_IN_HINT = 12;

/** A path may be the project's, absolute, or from the repository's top, as a diff prints it. */
export function selectionOf(
  root: string,
  { start, result }: RunState,
  only: string[] | undefined,
): { changeset: Changeset; omit: string[] } {
  if (!result?.changeset.entries.length) throw notOpen(start.run, 'This run offers no change.');
  const folder = start.request.to ?? root;
  const prefix = prefixOf(folder);
  const files = fileChanges(result.changeset);
  const kept = only?.flatMap((given) => {
    const slashed = (isAbsolute(given) ? relative(folder, given) : given).replaceAll('\\', '/');
    const path = posix.normalize(slashed).replace(/\/$/, '');
    const found = [
      path,
      ...(prefix && `${path}/`.startsWith(prefix) ? [path.slice(prefix.length) || '.'] : []),
    ]
      .map((meant) => filesAt(files, meant))
      .find(({ length }) => length > 0);
    if (found) return found;
    const paths = files.map((file) => file.path);
    throw new GangError(
      'usage',
      `${given} is not in this change, so nothing was written.`,
      `Name one of its files, or a folder above one: ${someOf(paths, NAMED_IN_HINT)}.`,
    );
  });
  const taken = new Set(kept ?? files);
  const omit = files.filter((file) => !taken.has(file)).map(({ path }) => path);
  return { changeset: withoutFiles(result.changeset, omit), omit };
}

// The files that the index has otherwise than the working folder, for seats that read around a staged change.
import { join, posix } from 'node:path';
import type { Project } from '../../engine/ports/project.ts';
import { unique } from '../../protocol/text/words.ts';
import { atOnce } from '../at-once.ts';
import type { Git } from '../git/git.ts';
import { isTop } from '../git/layout.ts';
import type { Versions } from './change.ts';

const NAMES = ['diff', '--name-only', '-z', '--relative', '--no-renames', '--ignore-submodules'];

/** In a submodule, the staged state is the `commit` that the index names. */
export async function stagedVersions(
  git: Git,
  project: Project,
  prefix = '',
  commit = '',
): Promise<Versions> {
  const versions: Versions = new Map();
  const edited = (await git.fields(...NAMES, ...(commit ? [commit] : []), '--')) ?? [];
  const unsaved = project
    .unsaved()
    .flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
  await atOnce(unique([...edited, ...unsaved]), async (path) => {
    if (!(await project.withholds(prefix + path)))
      versions.set(prefix + path, (await git.file(commit, path)) ?? null);
  });
  // Reviewers may need to read on in the project's rules, which hold even where they are not committed.
  for (const path of (await git.fields('ls-files', '--others', '--exclude-standard', '-z')) ?? [])
    if (posix.basename(path) !== 'AGENTS.md' && !versions.has(prefix + path))
      versions.set(prefix + path, null);

  for (const { path, id, isSubmodule } of await git.tracked()) {
    if (!isSubmodule || !isTop(join(git.folder, path))) continue;
    const inner = await stagedVersions(git.at(join(git.folder, path)), project, `${prefix}${path}/`, id);
    for (const [name, bytes] of inner) versions.set(name, bytes);
  }
  return versions;
}

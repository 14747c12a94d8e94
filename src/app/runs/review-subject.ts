// What a review reads, fixed when it starts, so that every seat and every resume sees the same thing.
import type { Project } from '../../engine/ports/project.ts';
import { describeUnread } from '../../protocol/display/unread.ts';
import { sha256 } from '../../protocol/hash.ts';
import type { ParsedInputOf } from '../../protocol/operations/table.ts';
import { GangError } from '../../protocol/problem.ts';
import type { Reviewed } from '../../protocol/run/request.ts';
import { lookAlikeIn } from '../../protocol/text/look-alikes.ts';
import { listOf, unique } from '../../protocol/text/words.ts';
import { versionsAt, withholdingAsAt } from '../../workspace/changes/at-commit.ts';
import type { Versions } from '../../workspace/changes/change.ts';
import { commitsNamed } from '../../workspace/changes/commits.ts';
import { changesFromGit, requireRepository } from '../../workspace/changes/from-git.ts';
import { changesFromPatch } from '../../workspace/changes/from-patch.ts';
import { stagedVersions } from '../../workspace/changes/staged.ts';
import type { Git } from '../../workspace/git/git.ts';
import { prefixOf } from '../../workspace/git/layout.ts';
import { Repositories } from '../../workspace/git/repositories.ts';
import type { Context } from '../context.ts';
import { type Changes, shown } from './changes.ts';
import { folderOf } from './folders.ts';
import { KnownKeys } from './known-keys.ts';
import { machineOf } from './repository.ts';

type Scope = ParsedInputOf<'run.start'>['changes'];

export interface Subject {
  changes: Reviewed;
  /** The blobs that it names. */
  contents: (string | Uint8Array)[];
}

export async function subjectOf(
  context: Context,
  { patch, patchBase64, staged, base, commit }: Scope,
): Promise<Subject> {
  const { root, host } = context;
  const project = folderOf(context, root);
  const repositories = new Repositories(root, machineOf(host.env));

  if (commit !== undefined) {
    if (!staged && (base ?? patch ?? patchBase64) === undefined)
      return subjectOfCommits(context, repositories.git, project, commit);
    throw new GangError(
      'usage',
      'A review of commits cannot be combined with a base, the staged changes or a patch.',
      'Give only one of them. For the commits of a branch, give a range such as main...HEAD.',
    );
  }

  if ((patch ?? patchBase64) !== undefined) {
    const bytes = patch === undefined ? Buffer.from(patchBase64 ?? '', 'base64') : Buffer.from(patch);
    const found = await changesFromPatch(bytes, repositories, (folder) => folderOf(context, folder));
    requireDiff(String(bytes), found.changes.length + found.withheld.length + found.unread.length);
    const about = { scope: 'the patch', unpatched: found.unpatched };
    return pack(context, requireSome(await shown(project, found)), about, found.versions);
  }

  const found = await changesFromGit(repositories.git, project, { staged, base });
  const changes = requireSome(await shown(project, found));
  const scope = `the ${staged ? 'staged ' : base ? '' : 'uncommitted '}changes${base ? ` since ${found.base}` : ''}`;
  const folder = prefixOf(root) || undefined;
  return pack(
    context,
    withOutside(changes, found.outside, folder),
    { scope, folder },
    staged ? await stagedVersions(repositories.git, project) : undefined,
  );
}

async function subjectOfCommits(
  context: Context,
  git: Git,
  working: Project,
  named: string,
): Promise<Subject> {
  await requireRepository(git);
  const commits = await commitsNamed(git, named);
  const { until: commit, scope, messages } = commits;
  const project = await withholdingAsAt(git, working, commit);
  const found = await changesFromGit(git, project, { commits });
  const changes = requireSome(await shown(project, found));
  const reviewed = changes.files.map(({ path }) => path);
  const { versions, executable } = await versionsAt(git, project, commit, reviewed);
  const folder = prefixOf(context.root) || undefined;
  const about = { scope, folder, commit, messages };
  return pack(context, withOutside(changes, found.outside, folder), about, versions, executable);
}

function withOutside(changes: Changes, outside: string[], folder: string | undefined): Changes {
  const why = `Outside ${folder}, the folder that was reviewed, so not read`;
  return { ...changes, unread: [...changes.unread, ...outside.map((path) => ({ path, why }))] };
}

function requireDiff(text: string, files: number): void {
  // A web page turns spaces into ones that only look so, and a header with one of those would be passed over.
  const spoilt = /^(?:@@|diff)(?! )\p{Zs}[-–]/mu.exec(text)?.[0];
  const cause = spoilt && lookAlikeIn(spoilt);
  if (!cause && (files > 0 || text.trim() === '')) return;
  throw new GangError(
    'usage',
    `What was given is not a unified diff${cause ? `: ${cause}` : ''}.`,
    'Give the output of `git diff` or `diff -u`.',
  );
}

/** With nothing left to read, a PASS would vouch for files that nobody saw. */
function requireSome(changes: Changes): Changes {
  const { files, withheld, unread } = changes;
  if (files.length > 0 || withheld.length + unread.length === 0) return changes;
  if (withheld.length === 0)
    throw new GangError(
      'usage',
      `None of the changes can be read. ${describeUnread(unread).join(' ')}`,
      'Review a repository from its own folder, or give the changes as a patch.',
    );
  throw new GangError(
    'usage',
    [`Every changed file is withheld from seats: ${listOf(withheld)}.`, ...describeUnread(unread)].join(' '),
    'Allow one with a line such as "!path" in .gang8ignore.',
  );
}

async function pack(
  { host }: Context,
  { files, withheld, unread, generated }: Changes,
  about: Pick<Reviewed, 'scope' | 'folder' | 'unpatched' | 'commit' | 'messages'>,
  versions?: Versions,
  executable?: Set<string>,
): Promise<Subject> {
  const patch = files.map(({ text }) => (text.endsWith('\n') ? text : `${text}\n`)).join('');
  const changes = { ...about, patch: sha256(patch), withheld: unique(withheld), unread, generated };
  if (!versions) return { changes, contents: [patch] };

  const keys = new KnownKeys(host, {});
  const contents: Subject['contents'] = [patch];
  const entries: [string, string | null, boolean?][] = [];
  for (const [path, bytes] of versions) {
    // A file that holds a seat's key is never stored.
    const isKept = bytes !== null && !(await keys.heldBy(bytes));
    if (isKept) contents.push(bytes);
    const hash = isKept ? sha256(bytes) : null;
    entries.push(executable && hash ? [path, hash, executable.has(path)] : [path, hash]);
  }
  const overlay = JSON.stringify(entries);
  return { changes: { ...changes, overlay: sha256(overlay) }, contents: [...contents, overlay] };
}

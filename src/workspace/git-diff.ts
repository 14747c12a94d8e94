// A repository's changes as one patch. It reads only, and runs no diff driver or monitor that the config names.
import { execa } from 'execa';
import { GangError, systemCode } from '../protocol/problem.ts';

export interface GitScope {
  /** Only what is in the index. */
  staged?: boolean;
  /** Everything since the branch left this commit. */
  base?: string;
}

const CONFIG = ['-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false', '--no-optional-locks'];
// biome-ignore format: one option's purpose is easier to see beside its kin
const DIFF = [
  'diff', '--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short',
  '--find-renames', '--relative', '--unified=20', '--src-prefix=a/', '--dst-prefix=b/',
];

/** `untracked` are new files that git does not know yet, and so are not in the patch. */
export async function gitChanges(
  root: string,
  env: Record<string, string | undefined>,
  { staged, base }: GitScope,
): Promise<{ patch: string; untracked: string[] }> {
  const git = async (...args: string[]): Promise<string | undefined> => {
    const result = await execa('git', [...CONFIG, ...args], {
      cwd: root,
      env,
      extendEnv: false,
      input: '',
      reject: false,
      stripFinalNewline: false,
    });
    if (systemCode(result) === 'ENOENT')
      throw new GangError('usage', 'git was not found.', 'Install git, or give the changes as a patch.');
    return result.exitCode === 0 ? result.stdout : undefined;
  };
  if ((await git('rev-parse', '--is-inside-work-tree'))?.trim() !== 'true') {
    throw new GangError(
      'usage',
      `${root} is not in a git repository that git will open.`,
      'Run this in one, or give the changes as a patch.',
    );
  }

  // With no commit yet, everything is compared with the empty tree.
  const since =
    base !== undefined
      ? await git('merge-base', '--end-of-options', base, 'HEAD')
      : ((await git('rev-parse', '--verify', 'HEAD')) ?? (await git('hash-object', '-t', 'tree', '--stdin')));
  if (!since)
    throw new GangError(
      'usage',
      `"${base}" is not a commit that this branch grew from.`,
      'Give a branch, a tag or a commit, such as origin/main. In a shallow clone, fetch its history first.',
    );
  const patch = await git(...DIFF, ...(staged ? ['--cached'] : []), since.trim(), '--', '.');
  const others = staged ? '' : await git('ls-files', '--others', '--exclude-standard', '-z');
  if (patch === undefined || others === undefined)
    throw new GangError('failed', 'git could not list the changes.', 'See what `git status` says.');
  return { patch, untracked: others.split('\0').filter(Boolean) };
}

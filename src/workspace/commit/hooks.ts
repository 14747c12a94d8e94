// A hook that runs `git add` would sweep the person's work into the commit. So git is given a folder of scripts that
// each run the real hook, and the one for pre-commit then takes out of the index what does not belong there.
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isExecutable } from '../../process/find-program.ts';
import { quoteForShell } from '../../protocol/text/escapes.ts';
import type { Git } from '../git/git.ts';

interface Fence {
  /** The tree to commit. */
  tree: string;
  /** The delivered files that hold no work of the person's. A hook may rewrite these, as a formatter does. */
  open: string[];
}

/** Writes the scripts under `folder`, and returns the folder for `core.hooksPath`. `hooked` there names the tree that the hook left. */
export async function fencedHooks(git: Git, folder: string, { tree, open }: Fence): Promise<string> {
  const real = resolve(git.folder, (await git.must(['rev-parse', '--git-path', 'hooks'])).trimEnd());
  const [hooks, hooked, paths] = [join(folder, 'hooks'), join(folder, 'hooked'), join(folder, 'open')];
  await mkdir(hooks);
  await writeFile(paths, open.join('\0'));
  // Our -c reaches hooks through this variable.
  const own = git.env.GIT_CONFIG_PARAMETERS;
  const environment = own ? `GIT_CONFIG_PARAMETERS=${quoteForShell(own)}` : 'unset GIT_CONFIG_PARAMETERS';
  const fence = [
    `hooked=$(git write-tree) && echo "$hooked" > ${quoteForShell(slashed(hooked))} || exit`,
    `[ "$hooked" = ${tree} ] && exit`,
    `git read-tree --reset ${tree} || exit`,
    open.length > 0 &&
      `git --literal-pathspecs reset --quiet "$hooked" --pathspec-file-nul --pathspec-from-file=${quoteForShell(slashed(paths))}`,
  ];

  for (const name of await readdir(real).catch(() => [])) {
    const hook = join(real, name);
    if (!/^[a-z-]+(\.exe)?$/.test(name) || !isExecutable(hook)) continue;
    const event = name.replace('.exe', '');
    const lines = [
      '#!/bin/sh',
      environment,
      `${quoteForShell(slashed(hook))} "$@" || exit`,
      ...(event === 'pre-commit' ? fence : []),
    ];
    await writeFile(join(hooks, event), `${lines.filter(Boolean).join('\n')}\n`, { mode: 0o755 });
  }
  return hooks;
}

function slashed(path: string): string {
  return process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
}

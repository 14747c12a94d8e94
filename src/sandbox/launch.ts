// Gives a copy of the project all that a command needs besides its files: packages, tools and an environment.
import { existsSync, statSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import type { Job, TreeJob } from '../engine/ports/commands.ts';
import type { Project } from '../engine/ports/project.ts';
import type { Machine } from '../engine/ports/services.ts';
import { unique } from '../protocol/text/words.ts';
import type { CommandsConfig } from '../protocol/work/command.ts';
import { type Confinement, confine } from './confine.ts';
import type { Installs } from './install.ts';
import { limitsFor } from './limits.ts';
import type { Bounded } from './run-bounded.ts';
import { supplyCaches } from './supply/caches.ts';
import { barrierIn, causeOf, LISTENS, NO_LOOPBACK } from './supply/causes.ts';
import { isWithin, pathOf, realHomeOf, realOf } from './supply/host.ts';
import { foldersAround } from './supply/monorepo.ts';
import { linkPackages, monorepoIn } from './supply/packages.ts';
import { Scratch } from './supply/scratch.ts';
import { share } from './supply/share.ts';
import { cleanEnvironment, toolchains } from './supply/toolchains.ts';
import { editableIn, VENV_PROGRAMS, virtualenvFor } from './supply/virtualenvs.ts';

export interface Copy {
  /** The one folder that a command may write. */
  scratch: string;
  /** The copy of the project, somewhere inside `scratch`. */
  tree: string;
}

export interface Setting {
  project: Project;
  machine: Machine;
  installs: Installs;
  config: CommandsConfig;
  /** For an old tree of `project`: what finds that project's copies in these folders. */
  copiesIn?(shown: string[]): string[];
}

/** Called before each command. Earlier commands may have left anything in `scratch`, links included. */
export async function launchIn(
  copy: Copy,
  { command, sandbox, loopback, ...job }: Pick<Job, 'command' | 'sandbox' | 'loopback'> | TreeJob,
  { project, machine, installs, config, copiesIn }: Setting,
): Promise<Bounded> {
  const [{ tree }, { root }, home] = [copy, project, realHomeOf(machine)];
  const scratch = new Scratch(copy.scratch);
  const around = foldersAround(root, home);
  const top = sandbox === 'bubblewrap' ? around.at(-1) : undefined;
  const cwd = top ? join(monorepoIn(scratch.root), relative(top, root)) : tree;
  for (const folder of [tree, cwd, join(scratch.root, 'home'), join(scratch.root, 'tmp')])
    scratch.folder(folder);

  const layout = { scratch, tree, around, cwd };
  await share(scratch, tree, project, config.share);
  const packages = await linkPackages(layout, project, installs);
  const venv = virtualenvFor([root, ...around], machine);
  const caches = sandbox === 'docker' ? undefined : await supplyCaches(scratch, machine, sandbox !== 'none');

  const usersPath = [...(venv ? [join(venv, VENV_PROGRAMS)] : []), ...pathOf(machine)].filter(existsSync);
  const path = [
    ...[join(installs.python, 'bin')].filter(existsSync),
    ...(venv ? [join(venv, VENV_PROGRAMS)] : []),
    ...[cwd, ...around].map((folder) => join(folder, 'node_modules', '.bin')),
    ...usersPath,
  ];
  // Bubblewrap shows the copy at the project's path. Elsewhere an editable install would run the old code.
  const editable = (venv && sandbox !== 'bubblewrap' ? editableIn(venv) : [])
    .filter((folder) => isWithin(folder, root))
    .map((folder) => join(tree, relative(root, folder)));
  const isApart = (folder: string): boolean =>
    [home, root, scratch.root].every((ours) => !isWithin(ours, realOf(folder))) &&
    !isWithin(realOf(folder), root);
  const limits = limitsFor(config.limits, scratch.root);
  const confinement: Confinement = {
    command,
    env: {
      ...cleanEnvironment(machine, scratch.root),
      ...caches?.env,
      // Otherwise npx tries the registry for over a minute.
      ...(sandbox !== 'none' && { npm_config_offline: 'true' }),
      PATH: unique(path).join(delimiter),
      PYTHONPATH: [...editable, installs.python].join(delimiter),
      VIRTUAL_ENV: venv,
      UV_PROJECT_ENVIRONMENT: venv,
    },
    scratch: scratch.root,
    tree,
    cwd,
    root,
    limits,
    loopback,
    wantsBash: 'tree' in job,
    dependencies: unique([...packages, ...(venv ? [venv] : []), installs.folder]).filter(existsSync),
    toolchains: unique([...toolchains(machine, usersPath, command), ...(caches?.shown ?? [])])
      .filter(existsSync)
      .filter(isApart),
    hidden: caches?.hidden.filter(existsSync) ?? [],
  };
  confinement.copies = copiesIn?.([...confinement.dependencies, ...confinement.toolchains]);
  // Its tests may have imported the installed copy.
  if (
    copiesIn &&
    existsSync(join(tree, 'src')) &&
    confinement.copies?.some((path) => path.includes('-packages'))
  )
    confinement.env.PYTHONPATH += delimiter + join(tree, 'src');
  if (sandbox === 'bubblewrap') makeMountPoints(scratch, confinement);
  return {
    ...confine(sandbox, confinement, machine, config.image),
    limits,
    alias: top ? [cwd, tree] : undefined,
    explain: async (output, exit) =>
      sandbox === 'sandbox-exec' && !loopback && LISTENS.test(output)
        ? { hint: NO_LOOPBACK, needsLoopback: true }
        : { hint: (await causeOf(output, layout, project)) ?? barrierIn(sandbox, output, exit) },
  };
}

/** Bubblewrap would make them itself, through any link. The project's path and /tmp are folders that commands wrote. */
function makeMountPoints(
  scratch: Scratch,
  { root, tree, dependencies, toolchains, hidden }: Confinement,
): void {
  for (const shown of [root, scratch.root, ...dependencies, ...toolchains, ...hidden]) {
    const [outer, inner] =
      shown !== root && isWithin(shown, root) ? [root, tree] : ['/tmp', join(scratch.root, 'tmp')];
    if (!isWithin(shown, outer)) continue;
    const point = join(inner, relative(outer, shown));
    if (statSync(shown).isDirectory()) scratch.folder(point);
    else scratch.write(point, '');
  }
}

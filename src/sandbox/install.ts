// Packages for one run. They go into a folder of the run's own, and none of their code runs on the way in.
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { basename, join } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import type { Commands, Install, OnOutput, Ran } from '../engine/ports/commands.ts';
import type { Machine } from '../engine/ports/services.ts';
import { listOf, unique } from '../protocol/text/words.ts';
import { runBounded } from './run-bounded.ts';
import { manifestIn, pathsIn, realHomeOf, textOf } from './supply/host.ts';
import { foldersAround } from './supply/monorepo.ts';
import { sitesOf, virtualenvFor } from './supply/virtualenvs.ts';
import { PYTHON } from './usual-tests.ts';

/** A name in the registry and perhaps a version: never a path, an address or an option. */
const SPECIFIERS = {
  npm: /^(?!.*\.(?:tgz|tar|gz)$)((?:@\w[\w.-]*\/)?\w[\w.-]*)(?:@[~^]?\w[\w.+-]*)?$/,
  pip: /^(?!.*\.(?:whl|zip|tar|t?gz|bz2|xz)$)(\w[\w.-]*)(?:\[[\w,-]+\])?(?:[=<>~!]=?[\w.*+]+,?)*$/,
};

/** Prints each requirement that is met, by a distribution or by a module of that name. It imports none of them. */
const FIND_MET = `
import importlib.metadata as metadata, importlib.util as util, json, sys
from pip._vendor.packaging.requirements import Requirement
first, is_virtual = json.loads(sys.argv[1])
sys.path[:] = first + [path for path in sys.path[1:] if not (is_virtual and path.endswith("-packages"))]
for text in sys.argv[2:]:
    wanted = Requirement(text)
    found = next(iter(metadata.distributions(name=wanted.name)), None)
    if found: is_met = wanted.specifier.contains(found.version, prereleases=True)
    else: is_met = not wanted.specifier and util.find_spec(wanted.name.replace("-", "_").replace(".", "_"))
    if is_met and not wanted.extras: print(text)
`;

/** An editor or a script that npm started carries settings that would send the packages elsewhere. */
export const FROM_REGISTRY = {
  npm_config_global: 'false',
  npm_config_save: 'true',
  // A package from git is built as it is fetched, whatever is said of scripts.
  npm_config_allow_git: 'none',
  pnpm_config_block_exotic_subdeps: 'true',
  PIP_USER: '0',
  PIP_REQUIRE_VIRTUALENV: '0',
};

/** Where a project names its registries. With `uvProject`, uv installs in pip's place. */
interface Registries {
  npmrc?: string;
  uvProject?: string;
}

/** Python's names are the same in any case, and with any of these between their words. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[-.]/g, '_');
}

export function nameOf(registry: keyof typeof SPECIFIERS, specifier: string): string {
  return SPECIFIERS[registry].exec(specifier)?.[1] ?? '';
}

export function refusalOf(registry: keyof typeof SPECIFIERS, packages: string[]): string | undefined {
  const odd = packages.filter((specifier) => !nameOf(registry, specifier));
  if (odd.length > 0)
    return `Only names in the registry, with or without a version, can be installed; not ${listOf(odd)}.`;
}

export class Installs {
  readonly nodeModules: string;
  readonly python: string;

  constructor(
    readonly folder: string,
    private readonly root: string,
    private readonly machine: Machine,
  ) {
    this.nodeModules = join(folder, 'node_modules');
    this.python = join(folder, 'python');
  }

  async list(): Promise<string[]> {
    const text = await readFile(join(this.folder, 'installed.txt'), 'utf8').catch(() => '');
    return text.split('\n').filter(Boolean).sort();
  }

  /** The npm packages that were asked for, without those that came along. */
  askedOfNpm(): string[] {
    return Object.keys(manifestIn(this.folder).dependencies ?? {});
  }

  async plan({ manager, packages }: Install, signal: AbortSignal): ReturnType<Commands['planInstall']> {
    const refusal = refusalOf(manager, packages);
    if (refusal) return { refusal };
    const program = manager === 'npm' ? 'npm' : PYTHON;
    if (!this.machine.find(program)) return { refusal: `${program} is not installed on this machine.` };

    const met = manager === 'npm' ? this.metInNode(packages) : await this.metInPython(packages, signal);
    const left = { manager, packages: unique(packages).filter((wanted) => !met.includes(wanted)) };
    return { ...left, command: this.commandFor(left).join(' ') };
  }

  async install(
    planned: Install,
    timeout: number,
    signal: AbortSignal,
    onOutput?: OnOutput,
    { npmrc, uvProject }: Registries = {},
  ): Promise<Ran> {
    await mkdir(this.folder, { recursive: true });
    // Without a manifest here, npm would install into the nearest folder above that has one.
    const manifest = join(this.folder, 'package.json');
    if (!existsSync(manifest)) await writeFile(manifest, '{"private": true}\n');
    const [program = '', ...args] = this.commandFor(planned, uvProject !== undefined);
    const argv = [this.programFor(program), ...args];
    // As variables, because commands can read this folder and these may hold a login.
    const registries = [...textOf(npmrc ?? '').matchAll(/^((?:@\S+:)?registry|\/\/\S+?) *= *(\S+)/gm)].map(
      ([, key, value]) => [`npm_config_${key}`, value],
    );
    const env = {
      ...Object.fromEntries(registries),
      ...this.machine.env,
      ...FROM_REGISTRY,
      UV_PROJECT: uvProject,
    };
    if (planned.manager === 'pip') await this.forgetVersions(planned.packages);
    const ran = await runBounded({ argv, cwd: this.folder, env, onOutput }, timeout, signal);
    if (ran.exit === 0)
      await appendFile(join(this.folder, 'installed.txt'), `${planned.packages.join('\n')}\n`);
    return { ...ran, produced: {} };
  }

  private programFor(name: string): string {
    return this.machine.find(name) ?? name;
  }

  /** The project, and the folders of a monorepo around it. */
  private get folders(): string[] {
    return [this.root, ...foldersAround(this.root, realHomeOf(this.machine))];
  }

  private metInNode(packages: string[]): string[] {
    const asked = this.askedOfNpm();
    return packages.filter((specifier) => {
      const name = nameOf('npm', specifier);
      const range = specifier.slice(name.length + 1);
      // In the order in which a command finds them.
      const found = [...(asked.includes(name) ? [this.folder] : []), ...this.folders, this.folder]
        .map((folder) => join(folder, 'node_modules', name))
        .find((folder) => existsSync(join(folder, 'package.json')));
      if (!range) return isBuiltin(name) || found;
      return found && satisfies(String(manifestIn(found).version), range);
    });
  }

  private async metInPython(packages: string[], signal: AbortSignal): Promise<string[]> {
    const venv = virtualenvFor(this.folders, this.machine);
    const where = JSON.stringify([[this.python, ...(venv ? sitesOf(venv) : [])], venv !== undefined]);
    await mkdir(this.folder, { recursive: true });
    const argv = [this.programFor(PYTHON), '-c', FIND_MET, where, ...packages];
    const { output } = await runBounded({ argv, cwd: this.folder, env: this.machine.env }, 30_000, signal);
    return output.split(/\r?\n/);
  }

  /** pip replaces a package's files, and leaves the record of its old version beside the new one. */
  private async forgetVersions(packages: string[]): Promise<void> {
    const names = packages.map((specifier) => plainName(nameOf('pip', specifier)));
    for (const path of pathsIn(this.python))
      if (names.includes(plainName(/^(.+)-[^-]+\.dist-info$/.exec(basename(path))?.[1] ?? '')))
        await rm(path, { recursive: true });
  }

  commandFor({ manager, packages }: Install, withUv = false): string[] {
    if (manager === 'npm')
      return ['npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund', ...packages];
    // Commands run the virtualenv's Python, which may be another than pip's.
    const venv = virtualenvFor(this.folders, this.machine);
    const version = venv && /^version(?:_info)? *= *(\d+\.\d+)/m.exec(textOf(join(venv, 'pyvenv.cfg')))?.[1];
    const options = [
      '--upgrade',
      '--only-binary',
      ':all:',
      ...(version ? ['--python-version', version] : []),
    ];
    return [
      ...(withUv ? ['uv'] : [PYTHON, '-m']),
      'pip',
      'install',
      ...options,
      '--target',
      'python',
      ...packages,
    ];
  }
}

// Adds a dependency for good. The project's package manager works in a folder that holds only manifests, lockfiles and
// the person's settings, and what it changes there comes back as changeset entries.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { Added, Addition, Commands, OnOutput } from '../../engine/ports/commands.ts';
import type { Files, Machine } from '../../engine/ports/services.ts';
import { textIn, type View, viewOf } from '../../engine/ports/view.ts';
import { listOf, unique } from '../../protocol/text/words.ts';
import { type Changeset, type Entry, NO_CHANGES } from '../../protocol/work/changeset.ts';
import { parentsOf } from '../../protocol/work/paths.ts';
import { FROM_REGISTRY, type Installs, refusalOf } from '../install.ts';
import { removeFolder } from '../leftovers.ts';
import { Output } from '../output/output.ts';
import { neverStarted, runBounded } from '../run-bounded.ts';
import { realHomeOf, textOf } from '../supply/host.ts';
import { foldersAround } from '../supply/monorepo.ts';
import { MANAGERS, type Manager, OTHERS, withRequirements } from './managers.ts';
import { unsafeIn } from './manifests.ts';

/** With no `manager`, the manifest is pip's list of requirements. */
interface Plan {
  manager?: Manager;
  manifest: string;
  lockfile?: string;
}

const WITHOUT_SAVE = 'Without "save" you can still install it for this run.';

export class Additions {
  constructor(
    private readonly files: Files,
    private readonly machine: Machine,
    private readonly installs: Installs,
    /** How the path of each throwaway folder begins. */
    private readonly temporary: string,
  ) {}

  async plan(addition: Addition, staged: Changeset): ReturnType<Commands['planAddition']> {
    const plan = await this.planFor(addition, staged);
    if (typeof plan === 'string') return { refusal: plan };
    const { manager, manifest, lockfile } = plan;
    const install = this.installs.commandFor(addition, manager === MANAGERS.uv).join(' ');
    const [folder, update] = [posix.dirname(manifest), manager?.command(addition).join(' ')];
    const first = update && (folder === '.' ? `${update} && ` : `(cd ${folder} && ${update}) && `);
    return { command: (first ?? '') + install, files: [manifest, ...(lockfile ? [lockfile] : [])] };
  }

  async add(
    addition: Addition,
    staged: Changeset,
    timeout: number,
    signal: AbortSignal,
    onOutput?: OnOutput,
  ): Promise<Added> {
    const plan = await this.planFor(addition, staged);
    if (typeof plan === 'string') return failure('was not run', plan);
    const { manager, manifest, lockfile } = plan;
    const view = viewOf(this.files, staged);
    if (!manager) {
      const ran = await this.installs.install(addition, timeout, signal, onOutput);
      if (ran.exit !== 0) return { ...ran, changes: [] };
      const text = withRequirements(await textIn(view, manifest), addition.packages, this.installs.python);
      const read = await view.read(manifest);
      const encoded = this.files.codec.encode(text, read.kind === 'file' ? read.bytes : undefined);
      if (!encoded.ok) return failure('was not saved', encoded.reason);
      return { ...ran, changes: [await this.entryFor(manifest, encoded.bytes, staged)] };
    }

    const folder = await mkdtemp(this.temporary);
    try {
      const given = await this.fill(folder, manager, plan, view);
      // They are read now, since the person may edit them while the manager works.
      const bases = new Map<string, Entry>();
      for (const path of [manifest, lockfile, 'pnpm-workspace.yaml'])
        if (path && (given.has(path) || path === lockfile))
          bases.set(path, await this.entryFor(path, null, staged));
      const [program = '', ...args] = manager.command(addition);
      const cwd = dirname(join(folder, manifest));
      const env = { ...this.machine.env, ...FROM_REGISTRY, UV_PROJECT_ENVIRONMENT: undefined };
      const launch = { argv: [this.machine.find(program) ?? program, ...args], cwd, env, onOutput };
      const resolved = await runBounded(launch, timeout, signal, new Output([folder]));
      if (resolved.exit !== 0) return { ...resolved, produced: {}, changes: [] };

      const changes: Entry[] = [];
      for (const [path, entry] of bases) {
        const bytes = await readFile(join(folder, path)).catch(() => undefined);
        if (!bytes || (path !== manifest && path !== lockfile && given.get(path)?.equals(bytes))) continue;
        if (await this.holdsLogin(bytes, given.get(path)))
          return failure(
            'was not saved',
            `It would write a login from the developer's settings into ${path}.`,
          );
        changes.push({ ...entry, next: await this.files.blobs.put(bytes) });
      }
      const packages = addition.packages.map((wanted) =>
        manager.saved(wanted, cwd, join(folder, lockfile ?? '')),
      );
      const settings =
        manager === MANAGERS.uv
          ? { uvProject: cwd }
          : { npmrc: join(folder, posix.dirname(lockfile ?? manifest), '.npmrc') };
      const ran = await this.installs.install({ ...addition, packages }, timeout, signal, onOutput, settings);
      return { ...ran, changes: ran.exit === 0 ? changes : [] };
    } finally {
      await removeFolder(folder);
    }
  }

  /** Or why it cannot be done. */
  private async planFor(addition: Addition, staged: Changeset): Promise<Plan | string> {
    const { manager: registry, packages, folder, dev } = addition;
    const refusal = refusalOf(registry, packages);
    if (refusal) return refusal;
    const view = viewOf(this.files, staged);
    const listed = new Set(await view.list(''));
    const here = (name: string): string => posix.join(folder, name);
    const nearest = (names: string[]): string | undefined =>
      [folder, ...parentsOf(folder).reverse(), '.']
        .flatMap((above) => names.map((name) => posix.join(above, name)))
        .find((path) => listed.has(path));
    const byHand = (command: string, why: string): string =>
      `${why} Tell the developer in your answer to run \`${command} ${packages.join(' ')}\`. ${WITHOUT_SAVE}`;

    const covered: Manager[] = registry === 'npm' ? [MANAGERS.pnpm, MANAGERS.npm] : [MANAGERS.uv];
    const commands: Record<string, string> = {
      ...OTHERS[registry],
      ...Object.fromEntries(
        covered.flatMap((one) =>
          one.lockfiles.map((name) => [name, one.command(addition).slice(0, 2).join(' ')]),
        ),
      ),
    };
    const { root } = this.files.project;
    const lockfile = nearest(Object.keys(commands));
    const [outside] = foldersAround(root, realHomeOf(this.machine)).flatMap((above) =>
      Object.keys(commands).filter((name) => existsSync(join(above, name))),
    );
    if (!lockfile && outside)
      return byHand(commands[outside] ?? '', `The lockfile, ${outside}, lies outside the project.`);
    const name = posix.basename(lockfile ?? '');
    if (name in OTHERS[registry])
      return byHand(commands[name] ?? '', `A project with ${name} is not covered.`);

    const manager =
      covered.find(({ lockfiles }) => lockfiles.includes(name)) ??
      (registry === 'npm' ? MANAGERS.npm : undefined);
    const usual =
      dev && listed.has(here('requirements-dev.txt')) ? 'requirements-dev.txt' : 'requirements.txt';
    const manifest = here(manager?.manifest ?? usual);
    if (!listed.has(manifest))
      return `There is no ${manifest}. Name the folder of the manifest as "path", or write the manifest yourself. ${WITHOUT_SAVE}`;
    const program = manager?.command(addition)[0];
    if (program && !this.machine.find(program)) return `${program} is not installed on this machine.`;
    if (manager) return (await this.objectionTo(staged, manager)) ?? { manager, manifest, lockfile };
    const isCompiled =
      listed.has(manifest.replace(/txt$/, 'in')) || (await textIn(view, manifest)).includes('--hash');
    return isCompiled
      ? `${manifest} is compiled. Add it to the file that it is made from, and tell the developer to run \`pip-compile\`. ${WITHOUT_SAVE}`
      : { manifest };
  }

  private async objectionTo(staged: Changeset, { manifest, settings }: Manager): Promise<string | undefined> {
    const [theirs, ours] = [viewOf(this.files, NO_CHANGES), viewOf(this.files, staged)];
    for (const { path, next } of staged.entries) {
      const name = posix.basename(path);
      const unsafe =
        name === manifest && next
          ? unsafeIn(name, await textIn(theirs, path), await textIn(ours, path)).map(
              (key) => `${key} in ${path}`,
            )
          : [path].filter(() => settings.test(name));
      if (unsafe.length > 0)
        return `The package manager runs outside the sandbox, so it is not given the staged change to ${listOf(unsafe)}. Take that back, add the dependency, and then make the change again.`;
    }
  }

  /** A staged lockfile could name any address, so the person's is the start each time. Returns what it wrote. */
  private async fill(
    folder: string,
    manager: Manager,
    { manifest, lockfile }: Plan,
    view: View,
  ): Promise<Map<string, Buffer>> {
    const { project } = this.files;
    const given = new Map<string, Buffer>();
    const take = async (from: Pick<View, 'read'>, path: string): Promise<void> => {
      const read = await from.read(path);
      if (read.kind === 'file') given.set(path, Buffer.from(read.bytes));
    };
    for (const path of await view.list(''))
      if (posix.basename(path) === manager.manifest) await take(view, path);
    for (const path of await project.list())
      if (path === lockfile || manager.settings.test(posix.basename(path))) await take(project, path);
    // One that holds a login is often ignored.
    for (const path of unique(['.', ...parentsOf(manifest)]).map((above) => posix.join(above, '.npmrc')))
      if (manager.settings.test('.npmrc')) given.set(path, Buffer.from(textOf(join(project.root, path))));
    for (const [path, bytes] of given) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), bytes);
    }
    return given;
  }

  private async holdsLogin(bytes: Buffer, before?: Buffer): Promise<boolean> {
    const logins = String(bytes).match(/:\/\/[^\s/:@"]+:[^\s/@"]+@/g) ?? [];
    return logins.some((login) => !before?.includes(login)) || (await this.files.keyIn(bytes)) !== undefined;
  }

  private async entryFor(path: string, bytes: Uint8Array | null, staged: Changeset): Promise<Entry> {
    const { project, blobs } = this.files;
    const next = bytes && (await blobs.put(bytes));
    const earlier = staged.entries.find((entry) => entry.path === path);
    if (earlier) return { ...earlier, next };
    const read = await project.read(path);
    return {
      path,
      base: read.kind === 'file' && !read.borrowed ? await blobs.put(read.bytes) : null,
      next,
      authors: [],
    };
  }
}

function failure(ending: string, output: string): Added {
  return { ...neverStarted(ending, output), changes: [] };
}

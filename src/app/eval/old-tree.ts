// A temporary project: the tree of a case's parent, with no history, on which tests can be run in the sandbox.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, realpath, symlink, writeFile } from 'node:fs/promises';
import { devNull, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Ran } from '../../engine/ports/commands.ts';
import type { Files } from '../../engine/ports/services.ts';
import { viewOf } from '../../engine/ports/view.ts';
import { sha256 } from '../../protocol/hash.ts';
import { type Changeset, type Entry, seal } from '../../protocol/work/changeset.ts';
import type { CommandsConfig, Sandbox } from '../../protocol/work/command.ts';
import { dependenciesOf } from '../../sandbox/dependencies.ts';
import { removeFolder, removeLeftovers } from '../../sandbox/leftovers.ts';
import { CommandRunner } from '../../sandbox/runner.ts';
import { usualTests } from '../../sandbox/usual-tests.ts';
import { openBlobs } from '../../store/blobs.ts';
import { codec } from '../../workspace/codec.ts';
import type { Context } from '../context.ts';
import { folderOf } from '../runs/folders.ts';
import { KnownKeys } from '../runs/known-keys.ts';
import { machineOf } from '../runs/repository.ts';
import { EXECUTABLE, LINK, type OldFiles } from './old-files.ts';
import type { FileState } from './task.ts';

const IDENTITY = ['-c', 'user.name=Gang of 8', '-c', 'user.email=gang8@example.invalid', '-c', 'gc.auto=0'];
const OURS = '.gang8ignore';

/** What every tree of one evaluation shares. */
export interface Site {
  context: Context;
  old: OldFiles;
  commands: CommandsConfig;
  sandbox: Sandbox;
  signal: AbortSignal;
}

/** Outside the projects' stores, which seats may not read. */
export function treesOf({ home, store }: Context): string {
  return join(home, 'trials', basename(store.folder));
}

export class OldTree {
  private readonly files: Files;
  private readonly runner: CommandRunner;
  private readonly places;

  private constructor(
    private readonly site: Site,
    readonly root: string,
  ) {
    const { context } = site;
    const { env } = context.host;
    const keys = new KnownKeys(context.host, {});
    const beside = (name: string): string => join(dirname(dirname(root)), name);
    const copies = join(env.TMPDIR || env.TEMP || tmpdir(), `gang8-copy-${sha256(root).slice(0, 10)}-`);
    this.places = { packages: beside('packages'), trees: beside('trees'), copies };
    this.files = {
      project: keys.guard(folderOf(context, root)),
      blobs: openBlobs(beside('blobs')),
      codec,
      keyIn: (bytes) => keys.heldBy(bytes),
      concealKeys: (text) => keys.conceal(text),
    };
    this.runner = new CommandRunner(this.files, machineOf(env), this.places, root, context.root);
  }

  /** A run that is resumed finds it where it was, since `name` alone decides the place. */
  static async with<T>(
    site: Site,
    name: string,
    base: string,
    work: (tree: OldTree) => Promise<T>,
  ): Promise<T> {
    const folder = join(treesOf(site.context), name);
    const root = join(folder, 'tree', basename(site.context.root) || 'project');
    await mkdir(root, { recursive: true, mode: 0o700 });
    const tree = new OldTree(site, await realpath(root));
    try {
      await tree.fill(base);
      return await work(tree);
    } finally {
      await Promise.all([removeFolder(folder), removeLeftovers(tree.places)]);
    }
  }

  read(path: string): FileState {
    const file = join(this.root, path);
    const stats = existsSync(file) ? lstatSync(file) : undefined;
    return stats?.isFile() ? { bytes: readFileSync(file), executable: (stats.mode & 0o100) !== 0 } : null;
  }

  async usualTests(over: Map<string, FileState>): Promise<string | null> {
    return usualTests(viewOf(this.files, await this.changesetOf(over)));
  }

  async run(command: string, over: Map<string, FileState>): Promise<Ran> {
    const { sandbox, commands, signal } = this.site;
    const staged = await this.changesetOf(over);
    const ran = await this.runner.run({ command, staged, produces: [], sandbox }, commands, signal);
    signal.throwIfAborted();
    return JSON.parse(await this.files.concealKeys(JSON.stringify(ran)));
  }

  private async changesetOf(over: Map<string, FileState>): Promise<Changeset> {
    const entries = [...over].map(async ([path, after]): Promise<Entry> => {
      const before = this.read(path);
      return {
        path,
        base: before && sha256(before.bytes),
        next: after && (await this.files.blobs.put(after.bytes)),
        executable: after && after.executable !== Boolean(before?.executable) ? after.executable : undefined,
        authors: [],
      };
    });
    return seal(await Promise.all(entries));
  }

  private async fill(base: string): Promise<void> {
    const { old, context, signal } = this.site;
    const listed = await old.list(base);
    // Links come last, so that nothing is written through one.
    const ordered = listed
      .filter(({ path }) => path !== OURS)
      .toSorted((a, b) => Number(a.mode === LINK) - Number(b.mode === LINK));
    const made = new Set<string>();
    for await (const [{ path, mode }, bytes] of old.read(ordered)) {
      signal.throwIfAborted();
      const file = join(this.root, path);
      if (!made.has(dirname(file))) await mkdir(dirname(file), { recursive: true });
      made.add(dirname(file));
      if (mode === LINK) await symlink(bytes, file).catch(() => {});
      else await writeFile(file, bytes, { mode: mode === EXECUTABLE ? 0o755 : 0o644 });
    }
    if (existsSync(join(context.root, OURS))) await copyFile(join(context.root, OURS), join(this.root, OURS));

    // A repository of its own, or git would look for one above it.
    const git = old.git.at(this.root).with({ GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' });
    await git.must(['init', '--quiet', '--template=']);
    // Today's packages are linked into its copies, and are no part of any change.
    const lent = dependenciesOf(
      context.root,
      listed.map(({ path }) => path),
    );
    await mkdir(join(this.root, '.git', 'info'), { recursive: true });
    await writeFile(
      join(this.root, '.git', 'info', 'exclude'),
      lent.map((folder) => `/${folder}\n`).join(''),
    );
    await git.must(['-c', 'core.looseCompression=0', 'add', '--all', '--force']);
    await git.must([...IDENTITY, 'commit', '--quiet', '--allow-empty', '--message', 'The project']);
  }
}

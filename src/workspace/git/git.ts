// The person's own git. When it is asked to read, it runs no monitor that a repository's config names.
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import type { Machine } from '../../engine/ports/services.ts';
import { GangError } from '../../protocol/problem.ts';
import { MAX } from '../../protocol/size-limits.ts';

const CONFIG = ['-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false', '--no-optional-locks'];
/** A hook has these set for its own repository, and they would mislead git in any other. */
const OF_ONE_REPOSITORY = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/;
/** Of a hook's output. The cause of a failure is at the end. */
const SHOWN_CHARS = 4000;

export class Git {
  constructor(
    readonly folder: string,
    private readonly machine: Machine,
  ) {}

  get isInstalled(): boolean {
    return this.machine.find('git') !== undefined;
  }

  get env(): Machine['env'] {
    return this.machine.env;
  }

  /** Git in another repository, such as a submodule. */
  at(folder: string): Git {
    const env = Object.entries(this.machine.env).filter(([name]) => !OF_ONE_REPOSITORY.test(name));
    return new Git(folder, { ...this.machine, env: Object.fromEntries(env) });
  }

  with(variables: Machine['env']): Git {
    return new Git(this.folder, { ...this.machine, env: { ...this.machine.env, ...variables } });
  }

  /** For a commit that the person asked for: git as they would run it. It throws with what git and its hooks printed. */
  async must(args: string[], { input = '' }: { input?: string | Uint8Array } = {}): Promise<string> {
    const { failed, stdout, all, shortMessage } = await execa(this.machine.find('git') ?? 'git', args, {
      cwd: this.folder,
      env: this.machine.env,
      extendEnv: false,
      input,
      all: true,
      reject: false,
      stripFinalNewline: false,
    });
    if (!failed) return stdout;
    const said = stripVTControlCharacters(all ?? '').trim();
    const end = said.length > SHOWN_CHARS ? `(the end of its output)\n${said.slice(-SHOWN_CHARS)}` : said;
    const cause =
      end ||
      (args.includes('commit') ? 'A hook refused it or was stopped, and printed nothing.' : shortMessage);
    throw new GangError(
      'failed',
      `git ${args[args[0] === '-c' ? 2 : 0]} failed:\n${cause}`,
      'Remove the cause and try again.',
    );
  }

  /** Undefined if git fails, or prints more than `maxBuffer` bytes. */
  async bytes(
    args: string[],
    options: { input?: string; maxBuffer?: number } = {},
  ): Promise<Buffer | undefined> {
    const program = this.machine.find('git');
    if (!program) return undefined;
    const { failed, stdout } = await execa(program, [...CONFIG, ...args], {
      cwd: this.folder,
      env: this.machine.env,
      extendEnv: false,
      input: '',
      encoding: 'buffer',
      reject: false,
      stripFinalNewline: false,
      ...options,
    });
    return failed ? undefined : Buffer.from(stdout.buffer, stdout.byteOffset, stdout.length);
  }

  async text(...args: string[]): Promise<string | undefined> {
    return (await this.bytes(args))?.toString().replace(/\n$/, '');
  }

  /** For a command with -z. */
  async fields(...args: string[]): Promise<string[] | undefined> {
    return (await this.bytes(args))?.toString().split('\0').slice(0, -1);
  }

  /** A file as a commit has it, or with the empty name as the index does. Undefined if it is not there, or too large. */
  file(commit: string, path: string): Promise<Buffer | undefined> {
    return this.blob(`${commit}:./${path}`);
  }

  blob(name: string): Promise<Buffer | undefined> {
    return this.bytes(['cat-file', 'blob', name], { maxBuffer: MAX.fileBytes });
  }

  /** The index's entries below this folder. One that `isSkipped` is left out of a sparse checkout. */
  async tracked(): Promise<{ path: string; id: string; isSubmodule: boolean; isSkipped: boolean }[]> {
    return ((await this.fields('ls-files', '-z', '-t', '--stage')) ?? []).map((entry) => ({
      path: entry.slice(entry.indexOf('\t') + 1),
      id: entry.split(' ')[2] ?? '',
      isSubmodule: entry.startsWith('160000', 2),
      isSkipped: entry.startsWith('S'),
    }));
  }
}

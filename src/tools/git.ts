// Reads a repository without trusting it. Its config can name programs (filters, a monitor, a diff driver) and
// remotes to fetch from, so git works in an empty repository of ours that borrows only its objects and its index.
import { cp, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import type { Machine } from '../engine/ports/services.ts';
import { folderPrefix, type View } from '../engine/ports/view.ts';
import { cut } from '../protocol/text/cut.ts';
import { paragraphs, tagged } from '../protocol/text/markup.ts';
import { count, someOf } from '../protocol/text/words.ts';
import { hasGeneratedName } from '../protocol/work/generated.ts';

interface Git {
  git: string;
  root: string;
  env: Machine['env'];
  signal: AbortSignal;
}

type Ask = (...args: string[]) => Promise<Buffer>;

const MAX_PATHS = 100;
const MAX_DIFF_CHARS = 40_000;
/** One file cannot be narrowed further. */
const MAX_FILE_DIFF_CHARS = 400_000;
/** Settings that only say how to compare a file with its record. */
const HARMLESS = /^(core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode)) (\w+)$/gm;
const PLAIN_DIFF = [
  'diff',
  '--relative',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules',
];

/** Withheld files are neither shown nor named. Undefined outside a repository. */
export async function snapshot(
  { git, root, env, signal }: Git,
  view: View,
  path: string,
): Promise<string | undefined> {
  const asking =
    (settings: Machine['env']): Ask =>
    async (...args) => {
      const options = { cwd: root, env: { SystemRoot: env.SystemRoot, ...settings }, extendEnv: false };
      const { stdout } = await execa(git, ['--no-pager', '-c', 'core.quotePath=false', ...args], {
        ...options,
        cancelSignal: signal,
        timeout: 30_000,
        stdin: 'ignore',
        encoding: 'buffer',
      });
      return Buffer.from(stdout);
    };
  // These read names and settings, and neither the index nor any object.
  const theirs = asking({
    HOME: env.HOME,
    USERPROFILE: env.USERPROFILE,
    XDG_CONFIG_HOME: env.XDG_CONFIG_HOME,
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
  });
  const orNothing = (...args: string[]): Promise<string> => theirs(...args).then(String, () => '');
  const layout = await orNothing('rev-parse', '--absolute-git-dir', '--git-common-dir', '--show-toplevel');
  const [own, shared, top] = layout.split('\n').map((path) => resolve(root, path));
  if (!own || !shared || !top) return undefined;
  const head = await orNothing('rev-parse', '--verify', '--quiet', 'HEAD');
  const branch = await orNothing('symbolic-ref', '--quiet', 'HEAD');
  const settings = [...(await orNothing('config', '--get-regexp', '^core\\.')).matchAll(HARMLESS)];

  const ours = await mkdtemp(join(env.TMPDIR || tmpdir(), 'gang8-git-'));
  try {
    await borrow(ours, own, shared, head);
    const ask = asking({
      GIT_DIR: ours,
      GIT_WORK_TREE: top,
      GIT_OBJECT_DIRECTORY: join(shared, 'objects'),
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_LITERAL_PATHSPECS: '1',
      HOME: ours,
    });
    const flags = settings.flatMap(([, key, , value]) => ['-c', `${key}=${value}`]);
    return paragraphs(
      branch ? `On the branch ${branch.replace('refs/heads/', '')}.` : 'On no branch.',
      head
        ? await describe((...args) => ask(...flags, ...args), view, folderPrefix(path))
        : 'There are no commits yet.',
    );
  } finally {
    await rm(ours, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function borrow(ours: string, own: string, shared: string, head: string): Promise<void> {
  await mkdir(join(ours, 'refs'));
  await writeFile(join(ours, 'HEAD'), `${head || 'ref: refs/heads/none'}\n`);
  if (head.length === 64)
    await writeFile(
      join(ours, 'config'),
      '[core]\nrepositoryformatversion=1\n[extensions]\nobjectformat=sha256\n',
    );
  for (const [folder, wanted] of [
    [own, /^(index|sharedindex\.\w+)$/],
    [shared, /^shallow$/],
  ] as const) {
    for (const name of (await readdir(folder)).filter((entry) => wanted.test(entry)))
      await cp(join(folder, name), join(ours, name), { preserveTimestamps: true, dereference: true });
  }
}

async function describe(ask: Ask, view: View, prefix: string): Promise<string> {
  const paths = async (...args: string[]): Promise<string[]> =>
    String(await ask(...args))
      .split('\0')
      .filter((path) => path && `${path}/`.startsWith(prefix));
  const visible = new Set(await view.list(''));
  const log = String(await ask('log', '-n', '10', '--date=short', '--format=%h %ad %s'));
  const all = await paths(...PLAIN_DIFF, '--name-only', '-z', 'HEAD');
  const changed: string[] = [];
  for (const path of all) if (visible.has(path) || !(await view.withholds(path))) changed.push(path);
  const untracked = (await paths('ls-files', '-z', '--others', '--exclude-standard')).filter((path) =>
    visible.has(path),
  );
  const isAsked = (path: string): boolean => `${path}/` === prefix;
  const generated = changed.filter((path) => hasGeneratedName(path) && !isAsked(path));
  const most = changed.some(isAsked) ? MAX_FILE_DIFF_CHARS : MAX_DIFF_CHARS;
  const shown: string[] = [];
  for (const path of changed
    .filter((one) => visible.has(one) && !generated.includes(one))
    .slice(0, MAX_PATHS))
    if ((await view.read(path)).kind === 'file') shown.push(path);
  const raw = shown.length > 0 ? (await ask(...PLAIN_DIFF, 'HEAD', '--', ...shown)).toString('latin1') : '';
  // Each file has an encoding of its own.
  const diff = raw
    .split(/(?<=\n)(?=diff --git )/)
    .map((section) => Buffer.from(section, 'latin1'))
    .map((bytes) => view.codec.decode(bytes) ?? String(bytes))
    .join('');
  return paragraphs(
    tagged('commits', log),
    all.length + untracked.length === 0 && `Nothing is uncommitted${prefix && ' there'}.`,
    visible.has('.gitmodules') && 'Changes inside submodules are not looked at.',
    listing('changed', changed),
    listing('untracked', untracked),
    diff && tagged('diff', cut(diff, 0, most)),
    diff.length > most && `The diff is cut after ${most} of ${diff.length} characters; a "path" narrows it.`,
    generated.length > 0 && `Generated, so shown only as the "path": ${someOf(generated, MAX_PATHS)}.`,
    shown.length + generated.length < all.length &&
      `The diff leaves out ${count(all.length - shown.length - generated.length, 'file')}: deleted, withheld or beyond the first ${MAX_PATHS}.`,
  );
}

function listing(name: string, paths: string[]): string | false {
  const more = paths.length > MAX_PATHS ? [`(${paths.length - MAX_PATHS} more)`] : [];
  return paths.length > 0 && tagged(name, [...paths.slice(0, MAX_PATHS), ...more].join('\n'));
}

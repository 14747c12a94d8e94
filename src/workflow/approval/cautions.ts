// What a person should notice before they approve: files that run by themselves, and files that look mangled.
import type { Run } from '../../engine/run.ts';
import { objectIn } from '../../protocol/text/json.ts';
import { splitLines } from '../../protocol/text/lines.ts';
import { bullets } from '../../protocol/text/markup.ts';
import { type Changeset, describeBit, type FileChange, fileChanges } from '../../protocol/work/changeset.ts';

const ACTS_ALONE: [RegExp, string][] = [
  [
    /(^|\/)(\.vscode\/(tasks|launch|settings|mcp)\.json|[^/]+\.code-workspace|\.devcontainer(\/.+|\.json)|\.idea\/.+)$/i,
    'can make the editor run commands',
  ],
  [
    /(^|\/)(\.github\/(workflows|actions)\/.+|\.(circleci|buildkite|ci)\/.+|\.(gitlab-ci|travis|drone)\.ya?ml|(azure|bitbucket)-pipelines\.ya?ml|Jenkinsfile)$/i,
    'runs in CI, with its secrets',
  ],
  [
    /(^|\/)(\.(husky|githooks)\/.+|\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml|\.gitmodules)$/i,
    'acts when you use git',
  ],
  [
    /(^|\/)(setup\.py|build\.rs|binding\.gyp|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|(pre|post)?install\.(sh|ps1|bat|cmd|[cm]?js)|[^/]+\.pth)$/i,
    'acts when the project is installed or built',
  ],
  [
    /(^|\/)(\.envrc|\.(bash|zsh)rc|\.(bash_|z)?profile|\.?mise\.toml)$/i,
    'runs when a shell starts or enters the folder',
  ],
  [
    /(^|\/)(\.mcp\.json|\.(claude|codex|gemini|cursor)\/.+\.(json|toml))$/i,
    'can make a coding agent run commands',
  ],
  [/(^|\/)\.gang8\/project\.yaml$/i, 'names the commands that run on every later change'],
  [/(^|\/)\.gang8ignore$/i, 'decides which files models may read'],
];
const INSTALL_SCRIPTS = [
  'preinstall',
  'install',
  'postinstall',
  'preprepare',
  'prepare',
  'postprepare',
  'prepublish',
];
const ACTION_LINE = /^(?:ARTIFACT|EDIT): [\w./-]{1,200}$/m;
const SHRINKS_FROM_LINES = 20;

/** As Markdown; empty if there are none. */
export function cautions(run: Run, changeset: Changeset): Promise<string> {
  return run.root.step(
    `cautions:${changeset.hash.slice(0, 16)}`,
    changeset.hash,
    async ({ blobs, codec }) => {
      const textOf = async (hash: string | null): Promise<string> =>
        (hash && codec.decode(await blobs.get(hash))) || '';
      const found: string[] = [];
      for (const file of fileChanges(changeset)) {
        if (file.next === null) continue;
        const reasons = reasonsFor(file, await textOf(file.base), await textOf(file.next));
        found.push(...reasons.map((reason) => `\`${file.path.replaceAll('`', "'")}\` ${reason}.`));
      }
      return found.length > 0 ? `Look closely before you approve:\n${bullets(found)}` : '';
    },
  );
}

function reasonsFor({ path, executable }: FileChange, before: string, after: string): string[] {
  const reasons = ACTS_ALONE.filter(([pattern]) => pattern.test(path)).map(([, reason]) => reason);
  if (executable !== undefined) reasons.push(`is ${describeBit({ executable })}`);
  if (/(^|\/)package\.json$/i.test(path)) {
    const [old, fresh] = [scriptsIn(before), scriptsIn(after)];
    const changed = INSTALL_SCRIPTS.filter((name) => fresh[name] !== undefined && fresh[name] !== old[name]);
    reasons.push(...changed.map((name) => `sets the script "${name}", which runs by itself on install`));
  }
  // Inside a block every line is content, so a forgotten END ARTIFACT runs two files together.
  const swallowed = ACTION_LINE.test(before) ? undefined : ACTION_LINE.exec(after)?.[0];
  if (swallowed) reasons.push(`holds the line "${swallowed}", so it may be two files run together`);
  const [had, has] = [splitLines(before).length, splitLines(after).length];
  if (had >= SHRINKS_FROM_LINES && has < had / 2) reasons.push(`shrinks from ${had} lines to ${has}`);
  return reasons;
}

function scriptsIn(json: string): Record<string, unknown> {
  return Object(objectIn(json)?.scripts);
}

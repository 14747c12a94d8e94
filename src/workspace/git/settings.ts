// The settings of a repository that decide which files belong to it.
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Git } from './git.ts';
import { commonFolderOf } from './layout.ts';

export interface Settings {
  /** The repository's own list, then the person's. They need not exist. */
  excludeFiles: string[];
  ignoresCase: boolean;
  isSparse: boolean;
}

/** `git` stands in the top folder. */
export async function settingsOf(git: Git): Promise<Settings> {
  const home = git.env.HOME || git.env.USERPROFILE;
  const xdg = git.env.XDG_CONFIG_HOME || (home && join(home, '.config'));
  const common = await commonFolderOf(git.folder);
  const files = [xdg && join(xdg, 'git', 'config'), home && join(home, '.gitconfig'), join(common, 'config')];
  const config = (await askedOf(git)) ?? (await writtenIn(files));
  const isOn = (key: string): boolean => /^(true|yes|on|[1-9]\d*)$/i.test(config.get(key) ?? '');

  const named = config.get('core.excludesfile');
  const personal =
    named === undefined
      ? xdg && join(xdg, 'git', 'ignore')
      : /^(~[^/]|%)/.test(named)
        ? await git.text('config', '--type=path', 'core.excludesFile')
        : named.replace(/^~(?=\/)/, () => home ?? '~');
  return {
    excludeFiles: [join(common, 'info', 'exclude'), ...(personal ? [resolve(git.folder, personal)] : [])],
    ignoresCase: isOn('core.ignorecase'),
    isSparse: isOn('core.sparsecheckout'),
  };
}

async function askedOf(git: Git): Promise<Map<string, string> | undefined> {
  const entries = (await git.fields('config', '--list', '-z'))?.map((entry) => entry.split('\n'));
  return entries && new Map(entries.map(([key = '', value = 'true']) => [key, value]));
}

/** Desktop clients bring a git that is on no PATH, and what their users ignore is just as private. */
async function writtenIn(files: (string | undefined)[]): Promise<Map<string, string>> {
  const texts = await Promise.all(files.map((file) => file && readFile(file).then(String, () => '')));
  const lines = texts.join('\n').matchAll(/^[ \t]*(excludesfile|ignorecase)[ \t]*=[ \t]*"?([^"#;\r\n]*)/gim);
  return new Map(
    [...lines].map(([, key = '', value = '']) => [
      `core.${key.toLowerCase()}`,
      value.trim().replaceAll('\\\\', '\\'),
    ]),
  );
}

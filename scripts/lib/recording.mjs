// A made-up user of the built CLI, whose store can be kept as a fixture.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fail, ROOT } from './shell.mjs';

const NOT_KEPT = ['owners', 'lock', 'stage', 'index.sqlite', 'listing', 'trimmed'];

export class Recording {
  home = mkdtempSync(join(tmpdir(), 'gang8-record-'));
  env = {
    HOME: this.home,
    GANG8_HOME: join(this.home, 'store'),
    XDG_CONFIG_HOME: this.home,
    PATH: dirname(process.execPath),
  };

  /**
   * @param {Record<string, string>} replies what the seats say, by role
   * @param {Record<string, string>} files the project
   */
  constructor(replies, files) {
    const script = `require('fs').readFileSync(0); console.log(${JSON.stringify(replies)}[process.env.GANG8_ROLE]);`;
    const seat = { kind: 'command', command: ['node', '-e', script] };
    // The config lies in Linux's usual place, because a run records the path of one that is named.
    this.write('gang8/config.yaml', JSON.stringify({ seats: { ada: seat, bob: seat } }));
    for (const [path, text] of Object.entries(files)) this.write(`project/${path}`, text);
  }

  /** @type {(path: string, text: string) => void} */
  write(path, text) {
    mkdirSync(dirname(join(this.home, path)), { recursive: true });
    writeFileSync(join(this.home, path), text);
  }

  /** @type {(exit: number, ...args: string[]) => Record<string, string>} */
  gang8(exit, ...args) {
    const { stdout, status } = spawnSync(
      process.execPath,
      [join(ROOT, 'dist', 'cli.js'), ...args, '--json'],
      {
        cwd: join(this.home, 'project'),
        env: this.env,
      },
    );
    if (status !== exit) fail(`gang8 ${args.join(' ')} exited with ${status}: ${stdout}`);
    return JSON.parse(stdout.toString());
  }

  /** @type {(folder: string, target: string) => void} */
  keep(folder, target) {
    const projects = join(this.env.GANG8_HOME, 'projects');
    const source = join(projects, readdirSync(projects)[0] ?? '', folder);
    const isKept = (path) => !NOT_KEPT.includes(basename(path)) && !path.endsWith('.lock');
    for (const entry of readdirSync(source, { recursive: true, withFileTypes: true })) {
      const file = join(entry.parentPath, entry.name);
      const text =
        entry.isFile() && isKept(file) && isKept(entry.parentPath) ? readFileSync(file, 'utf8') : '';
      const leak = [this.home, ROOT, this.env.PATH, hostname()].find((name) => text.includes(name));
      if (leak) fail(`${file} holds ${leak}, which belongs to this machine.`);
    }
    cpSync(source, target, { recursive: true, filter: isKept });
    rmSync(this.home, { recursive: true });
  }
}

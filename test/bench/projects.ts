// Made-up projects for the benchmarks, and the built CLI with its use of the machine measured.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gang8 } from '../support/cli.ts';
import { Machine } from '../support/machine.ts';

const IGNORED =
  `logs *.log npm-debug.log* yarn-error.log* report.[0-9]*.json pids *.pid *.seed lib-cov coverage *.lcov
  .nyc_output bower_components build/Release jspm_packages/ *.tsbuildinfo .npm .eslintcache *.tgz .cache .next out
  .nuxt dist .temp .serverless/ .yarn/cache .pnp.* .DS_Store Thumbs.db .idea/ .vscode/* !.vscode/tasks.json *.swp *~
  __pycache__/ *.py[cod] *.so *.o /target **/generated/** tmp/`.replace(/\s+/g, '\n');

export const times = <T>(amount: number, make: (n: number) => T) =>
  Array.from({ length: amount }, (_, n) => make(n));

/** Twenty files to a folder and twenty folders to a package. No two files share a name. */
export const pathOf = (n: number) =>
  `packages/p${Math.floor(n / 400)}/src/area${Math.floor(n / 20) % 20}/module${n}.js`;

export const sourceOf = (n: number) =>
  times(
    16,
    (line) => `export function step${n}x${line}(input) {\n  return input.map((item) => item * ${line});\n}\n`,
  ).join('');

/** About 1.3 KB a file, under 42 ignore rules and one more in each package. The caller removes it. */
export function projectOf(size: number) {
  const user = new Machine({ '.gitignore': IGNORED, 'package.json': '{"type": "module"}\n' }).install('git');
  for (let n = 0; n < size; n++) {
    if (n % 400 === 0) user.write({ [`packages/p${n / 400}/.gitignore`]: '/lib\n' });
    user.write({ [pathOf(n)]: sourceOf(n) });
  }
  return user;
}

export function git(user: Machine, ...args: string[]) {
  return execFileSync(join(user.bin, 'git'), args, { cwd: user.project, env: user.env, maxBuffer: 2 ** 28 });
}

/** One command's JSON, its processor time in seconds and its peak memory in MB. */
export async function measuredCli(user: Machine, ...args: string[]) {
  const [probe, usage] = ['probe.cjs', 'usage.json'].map((name) => join(user.folder, name));
  const save = `require('fs').writeFileSync(${JSON.stringify(usage)}, JSON.stringify(process.resourceUsage()))`;
  writeFileSync(probe, `if (process.argv[1]?.endsWith('cli.js')) process.on('exit', () => ${save});`);
  const env = { ...user.env, NODE_OPTIONS: `--require ${JSON.stringify(probe)}` };
  const { stdout } = await gang8(user, [...args, '--json'], { env });
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(usage, 'utf8'));
  return {
    report: JSON.parse(stdout),
    seconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: (maxRSS * 1024) / 1e6,
  };
}

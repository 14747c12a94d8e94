// Records the stored runs that every later version must open. Use it once for each format version, after a build.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fail, ROOT } from './lib/shell.mjs';

const REPLIES = {
  lead: 'Counted on.\nEDIT: count.txt\n<<<<<<< SEARCH\ntwo\n=======\ntwo\nthree\n>>>>>>> REPLACE\nEND EDIT\nDELETE: old.txt\n',
  architect: JSON.stringify({
    packages: [{ id: 'notes', title: 'Notes', owner: 'bob', outputs: ['docs/notes.txt'] }],
  }),
  author: 'ARTIFACT: docs/notes.txt\nnotes\nEND ARTIFACT\n',
  reviewer: '{"verdict": "PASS"}',
};
const SEAT = `require('fs').readFileSync(0); console.log(${JSON.stringify(REPLIES)}[process.env.GANG8_ROLE]);`;

const home = mkdtempSync(join(tmpdir(), 'gang8-record-'));
const [project, store] = [join(home, 'project'), join(home, 'store')];
const env = { HOME: home, GANG8_HOME: store, XDG_CONFIG_HOME: home, PATH: dirname(process.execPath) };

/** @type {(file: string, text: string) => void} */
function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** @type {(expected: string, ...args: string[]) => void} */
function gang8(expected, ...args) {
  const { stdout } = spawnSync(process.execPath, [join(ROOT, 'dist', 'cli.js'), ...args, '--json'], {
    cwd: project,
    env,
  });
  if (JSON.parse(stdout.toString()).status !== expected) fail(`gang8 ${args.join(' ')} gave ${stdout}`);
}

// The config lies in Linux's usual place, because a run records the path of one that is named.
const seat = { kind: 'command', command: ['node', '-e', SEAT] };
write(join(home, 'gang8', 'config.yaml'), JSON.stringify({ seats: { ada: seat, bob: seat } }));
write(join(project, 'count.txt'), 'one\r\ntwo\r\n');
write(join(project, 'old.txt'), 'old\n');
gang8('paused', 'ask', '--calls', '1', 'paused');
gang8('awaiting_approval', 'ask', 'delivered');
gang8('delivered', 'approve', 'latest');
gang8('awaiting_approval', 'goal', 'waiting');

const runs = join(store, 'projects', readdirSync(join(store, 'projects'))[0] ?? '', 'runs');
const files = readdirSync(runs, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile() && basename(entry.parentPath) !== 'owners')
  .map((entry) => join(entry.parentPath, entry.name));
for (const file of files) {
  const leak = [home, ROOT, env.PATH, hostname()].find((name) => readFileSync(file, 'utf8').includes(name));
  if (leak) fail(`${file} holds ${leak}, which belongs to this machine.`);
}
const log = readFileSync(files.find((file) => file.endsWith('log.jsonl')) ?? '', 'utf8');
const target = join(ROOT, 'test', 'fixtures', 'stored', `v${JSON.parse(log.split('\n')[0] ?? '').v}`);
if (existsSync(target)) fail(`${target} is already recorded, and a released format is never recorded again.`);
cpSync(runs, target, { recursive: true, filter: (source) => basename(source) !== 'owners' });
rmSync(home, { recursive: true });
console.log(`Recorded ${target}`);

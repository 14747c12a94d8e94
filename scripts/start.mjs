// npm start: shows the product with whatever this machine has. With arguments, it is the CLI.
import { realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { CLI, ensureBuilt, ensureSample } from './lib/project.mjs';
import { fail, nodeBeside, onPath, ROOT, run, setUp, TOOLS } from './lib/shell.mjs';

const TRY =
  'Try "@gang /goal add a rate limiter with tests" in chat. With no model set up, run "Gang of 8: Run the Offline Demonstration".';

/** @type {(code: string, sample: string) => number} */
function inDesktop(code, sample) {
  console.error(`Opening ${sample}\n${TRY}`);
  return run(code, ['--new-window', `--extensionDevelopmentPath=${ROOT}`, sample]);
}

/** @type {(found: string, sample: string) => number} */
function inServer(found, sample) {
  // conda-forge's launcher looks for its files beside the name it was called by. A version manager's shim is a
  // link too, but to a program of another name, and must be called as it is.
  const real = realpathSync(found);
  const server = basename(real) === basename(found) ? real : found;
  const node = nodeBeside(server);
  if (node) process.env.PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;
  // A profile of its own leaves the person's editor as it was. The server's own config keeps its password and port.
  const profile = [
    '--user-data-dir',
    join(TOOLS, 'profile'),
    '--extensions-dir',
    join(TOOLS, 'profile', 'extensions'),
  ];
  const vsix = join(TOOLS, 'gang-of-8.vsix');
  const installed =
    setUp('Packaging the extension', process.execPath, ['scripts/package.mjs', vsix]) &&
    setUp('Installing it', server, [...profile, '--install-extension', vsix, '--force']);
  if (!installed) fail('The extension could not be installed into code-server; see above.');
  console.error(`Open the address below in a browser.\n${TRY}`);
  return run(server, [
    ...profile,
    '--disable-telemetry',
    '--disable-update-check',
    '--ignore-last-opened',
    sample,
  ]);
}

/** @type {(sample: string) => number} */
function inTerminal(sample) {
  console.error(`Neither code nor code-server is on the PATH, so here is a demonstration in ${sample}\n`);
  const gang8 = (...args) =>
    run(process.execPath, [CLI, ...args], { cwd: sample, stdio: ['ignore', 'inherit', 'inherit'] });
  const status =
    gang8('goal', '--backend', 'mock', 'add a rate limiter with tests') || gang8('diff', 'latest');
  if (status === 0)
    console.error(
      `\nNothing is written yet. To deliver it:\n  cd "${sample}" && node "${CLI}" approve latest`,
    );
  return status;
}

ensureBuilt();
const args = process.argv.slice(2);
if (args.length > 0)
  process.exit(run(process.execPath, [CLI, ...args], { cwd: process.env.INIT_CWD ?? process.cwd() }));

const [code, server, sample] = [onPath('code'), onPath('code-server'), ensureSample()];
process.exit(code ? inDesktop(code, sample) : server ? inServer(server, sample) : inTerminal(sample));

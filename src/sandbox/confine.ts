// How each sandbox is told the same thing: read these folders, write that one, and reach nothing else.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../engine/ports/services.ts';
import type { Launch } from '../process/supervisor.ts';
import { GangError } from '../protocol/problem.ts';
import type { Sandbox } from '../protocol/work/command.ts';
import type { Limits } from './limits.ts';
import { isWithin, realHomeOf, realOf, textOf } from './supply/host.ts';

export interface Confinement {
  command: string;
  env: Machine['env'];
  /** The one writable folder. It holds `tree`. */
  scratch: string;
  tree: string;
  /** Where the command sees `tree`. Only under bubblewrap can that be another place in `scratch`. */
  cwd: string;
  root: string;
  limits: Limits;
  /** Only sandbox-exec needs telling. The other sandboxes have their own. */
  loopback?: boolean;
  /** A model wrote it, and they write bash. */
  wantsBash: boolean;
  /** Installed packages, of the project and of the run. */
  dependencies: string[];
  toolchains: string[];
  /** Folders inside those that must look empty. */
  hidden: string[];
  /** The same for copies of the project, which may be files, and may lie among its packages. */
  copies?: string[];
}

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/opt', '/nix/store'];
export const ISOLATION = ['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];
export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';
const LOOPBACK = `
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))`;
const BASH = '/bin/bash';
const PRLIMIT = '/usr/bin/prlimit';
/** The kernel and Docker count threads, of which a process of Node or Java has dozens. */
const THREADS_PER_PROCESS = 8;
const MIN_THREADS = 1024;
/** A container is the daemon's child, which the supervisor cannot reach. Its stdin closes when the client is ended. */
const UNTIL_STDIN_CLOSES = [
  '/bin/sh',
  '-c',
  'exec 3<&0 </dev/null; (read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-',
  'sh',
];

export function confine(sandbox: Sandbox, job: Confinement, machine: Machine, image = ''): Launch {
  const { command, env, tree: cwd } = job;
  const hasBash = job.wantsBash && sandbox !== 'docker' && existsSync(BASH);
  // Two pipes would lose the order in which it printed.
  const shell = [hasBash ? BASH : '/bin/sh', '-c', `exec 2>&1; ${command}`];
  const home = realHomeOf(machine);
  const program = (name: string): string => {
    const found = machine.find(name);
    if (found) return found;
    const hint = 'Install it or change commands.sandbox, then resume the run.';
    throw new GangError('config', `The sandbox needs ${name}, which is not on the PATH.`, hint);
  };
  switch (sandbox) {
    case 'bubblewrap':
      return {
        argv: [program('bwrap'), ...bubblewrap(job, home), '--', ...capped(job.limits), ...shell],
        cwd,
        env,
      };
    case 'sandbox-exec': {
      const shown = [...job.dependencies, ...job.toolchains];
      const profile =
        seatbelt(job.scratch, [home, job.root], shown, [...job.hidden, ...(job.copies ?? [])]) +
        (job.loopback ? LOOPBACK : '');
      // Java takes neither from the environment.
      const JAVA_TOOL_OPTIONS = `-Djava.io.tmpdir="${env.TMPDIR}" -Duser.home="${env.HOME}"`;
      return { argv: [SANDBOX_EXEC, '-p', profile, ...shell], cwd, env: { ...env, JAVA_TOOL_OPTIONS } };
    }
    case 'docker':
      // The client needs the user's settings to find its daemon. The container gets none of them.
      return {
        argv: [program('docker'), ...docker(job), image, ...UNTIL_STDIN_CLOSES, ...shell],
        cwd,
        env: machine.env,
        stdin: 'pipe',
      };
    case 'none':
      return process.platform === 'win32'
        ? { argv: [command], shell: true, cwd, env }
        : { argv: [...capped(job.limits), ...shell], cwd, env };
  }
}

function threadsFor({ processes }: Limits): number {
  return Math.max(MIN_THREADS, processes * THREADS_PER_PROCESS);
}

/** Processes can multiply faster than they are counted. The kernel's cap holds for all of the user's, old and new. */
function capped(limits: Limits): string[] {
  const running = Number(/\/(\d+)/.exec(textOf('/proc/loadavg'))?.[1]);
  const present = Number(/^Max processes +(\d+)/m.exec(textOf('/proc/self/limits'))?.[1]);
  const cap = running + threadsFor(limits);
  return running && existsSync(PRLIMIT) && !(present <= cap) ? [PRLIMIT, `--nproc=${cap}`] : [];
}

/** Only what is named exists inside, which also keeps out the sockets under /run and /tmp. */
function bubblewrap(job: Confinement, home: string): string[] {
  const { scratch, tree, cwd, root, dependencies, toolchains, hidden, copies = [] } = job;
  const show = (folder: string): string[] => ['--ro-bind-try', folder, folder];
  const inSystem = (folder: string): boolean => SYSTEM.some((system) => isWithin(folder, system));
  const hide = (folder: string): string[] => ['--tmpfs', folder];
  const tools = toolchains
    .filter((folder) => !inSystem(folder) || isWithin(folder, home))
    .filter((folder, _, all) => !all.some((other) => other !== folder && isWithin(folder, other)));
  return [
    ...ISOLATION,
    ...SYSTEM.flatMap(show),
    ...['--proc', '/proc', '--dev', '/dev', '--bind', join(scratch, 'tmp'), '/tmp'],
    ...[home].filter(inSystem).flatMap(hide),
    ...tools.flatMap(show),
    ...hidden.flatMap(hide),
    // Whatever names the project by its real path, as an editable install does, reads the copy.
    ...['--ro-bind', tree, root],
    ...dependencies.flatMap(show),
    ...copies.flatMap((path) =>
      statSync(path).isDirectory() ? hide(path) : ['--ro-bind', '/dev/null', path],
    ),
    ...['--bind', scratch, scratch],
    ...(cwd === tree ? [] : ['--bind', tree, cwd]),
    ...['--remount-ro', '/', '--chdir', cwd],
  ];
}

/** Of the rules that match, the last one holds. */
export function seatbelt(scratch: string, closed: string[], shown: string[], hidden: string[] = []): string {
  const under = (...folders: string[]): string =>
    folders.map((folder) => `(subpath ${JSON.stringify(realOf(folder))})`).join(' ');
  return `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty file-ioctl)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.PowerManagement.control"))
; Java asks for the processor's type with a call that counts as a write, and follows the power state.
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow file-read*)
(deny file-read-data ${under(...closed, '/Users', '/Volumes', '/private/tmp', '/private/var/folders')})
(allow file-read-data ${under(scratch, ...shown)})
(deny file-read-data (regex #"^/dev/ttys") ${under(...hidden)})
(allow file-write* ${under(scratch)} (literal "/dev/null") (literal "/dev/ptmx"))
(deny file-write-unlink (literal ${JSON.stringify(scratch)}))
(allow file-write-data (regex #"^/dev/(stdout|stderr|fd/[12])$"))
; Only the terminals that the command opened itself.
(allow file-read-data file-write* (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound (local unix-socket ${under(scratch)}))
(allow network-outbound (remote unix-socket ${under(scratch)}))`;
}

function docker({ scratch, tree, dependencies, env, limits, copies = [] }: Confinement): string[] {
  const mount = (folder: string, ...options: string[]): string[] => [
    '--mount',
    ['type=bind', `"source=${folder}"`, `"target=${folder}"`, ...options].join(','),
  ];
  return [
    ...['run', '--rm', '--interactive', '--init', '--pull', 'never', '--network', 'none', '--read-only'],
    ...['--cap-drop', 'ALL', '--security-opt', 'no-new-privileges'],
    ...['--pids-limit', String(threadsFor(limits)), '--memory', String(limits.memory)],
    ...(process.getuid ? ['--user', `${process.getuid()}:${process.getgid?.()}`] : []),
    ...mount(scratch),
    ...dependencies.flatMap((folder) => mount(folder, 'readonly')),
    ...copies
      .filter((path) => dependencies.some((folder) => isWithin(path, folder)))
      .flatMap((path) =>
        statSync(path).isDirectory()
          ? ['--tmpfs', path]
          : ['--mount', `type=bind,source=/dev/null,"target=${path}"`],
      ),
    ...['HOME', 'TMPDIR', 'CI', 'GOFLAGS', 'PYTHONPATH'].flatMap((name) => ['--env', `${name}=${env[name]}`]),
    ...['--tmpfs', '/tmp', '--workdir', tree, '--entrypoint', ''],
  ];
}

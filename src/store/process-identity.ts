// Tells whether a process is still there. A process id alone is not enough, because ids are used again.
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { systemCode } from '../protocol/problem.ts';

export interface ProcessIdentity {
  host: string;
  pid: number;
  /** The boot and the tick at which it started, where the system tells. */
  birth?: string;
}

export function thisProcess(): ProcessIdentity {
  return { host: hostname(), pid: process.pid, birth: birthOf(process.pid) };
}

export function isAlive({ host, pid, birth }: ProcessIdentity): boolean {
  // Another machine's processes cannot be seen from here. A Mac renames itself with each network it joins.
  if (host !== hostname() && process.platform !== 'darwin') return true;
  if (birth !== undefined) return birthOf(pid) === birth;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

function birthOf(pid: number): string | undefined {
  if (process.platform !== 'linux') return undefined;
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const isZombie = fields[0] === 'Z';
    return isZombie
      ? undefined
      : `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()}:${fields[19]}`;
  } catch {
    return undefined;
  }
}

// Limits on memory, disk and processes. Real use is measured, because Node, Go and Java reserve far more address
// space than they touch, and fail under a limit on that.
import { statfs } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { type Member, memoryOf } from '../process/family.ts';
import { megabytes } from '../protocol/size-limits.ts';
import type { CommandsConfig } from '../protocol/work/command.ts';
import { diskUsage } from './leftovers.ts';

export interface Limits {
  /** In bytes. */
  memory: number;
  disk: number;
  processes: number;
  /** The folder that `disk` holds for. */
  folder: string;
}

export interface Excess {
  limit: 'memory' | 'disk' | 'processes';
  /** To follow the command's name. */
  ending: string;
}

const MB = 2 ** 20;
const SHARE_OF_MEMORY = 0.75;
const SHARE_OF_FREE_DISK = 0.9;

export function limitsFor({ memoryMb, diskMb, processes }: CommandsConfig['limits'], folder: string): Limits {
  const machine = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const memory = (memoryMb ?? Math.floor((machine * SHARE_OF_MEMORY) / MB)) * MB;
  return { memory, disk: diskMb * MB, processes, folder };
}

/** Call it before the command starts. What it returns looks once, and is cheap while the command is within bounds. */
export async function meter(limits: Limits): Promise<(members: Member[]) => Promise<Excess | undefined>> {
  const { memory, processes, folder } = limits;
  const free = (): Promise<number> =>
    statfs(folder).then(
      ({ bavail, bsize }) => bavail * bsize,
      () => Number.NaN,
    );
  const atStart = await free();
  const disk = Math.min(limits.disk, atStart * SHARE_OF_FREE_DISK);
  /** The free space below which the command may be over its limit. */
  let floor = atStart - disk;

  return async (members) => {
    if (members.length > processes)
      return {
        limit: 'processes',
        ending: `was ended for running over ${processes} processes at once (commands.limits.processes)`,
      };
    if (members.reduce((sum, { resident }) => sum + resident, 0) > memory && memoryOf(members) > memory)
      return {
        limit: 'memory',
        ending: `was ended for using over ${megabytes(memory)} of memory (commands.limits.memoryMb)`,
      };
    const left = await free();
    if (!(left < floor)) return undefined;
    // Other programs write to the disk too.
    const used = await diskUsage(folder);
    floor = left - (disk - used);
    if (used <= disk) return undefined;
    const why = disk < limits.disk ? ', which nearly filled the disk' : ' (commands.limits.diskMb)';
    return { limit: 'disk', ending: `was ended for writing over ${megabytes(disk)}${why}` };
  };
}

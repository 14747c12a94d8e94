// One owner at a time, without a daemon. Each owner creates the next numbered file in a folder, which only one
// process can do. Ownership passes on release or on death, never on a timer, so a sleeping laptop keeps it.
import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemCode } from '../protocol/problem.ts';
import { isAlive, type ProcessIdentity, thisProcess } from './process-identity.ts';

export interface Claim {
  epoch: number;
  /** False once someone has taken over by force. */
  isCurrent(): boolean;
  release(): void;
}

/** The new epoch is above `after`, and above every earlier one in the folder. */
export function claim(folder: string, { force = false, after = 0 } = {}): Claim | undefined {
  mkdirSync(folder, { recursive: true });
  const last = lastEpoch(folder);
  if (!force && holder(folder, last)) return undefined;

  const epoch = Math.max(last, after) + 1;
  const file = join(folder, String(epoch));
  // Linked into place, so that nobody can find the file and not yet its content.
  const draft = join(folder, `draft-${randomUUID()}`);
  writeFileSync(draft, JSON.stringify(thisProcess()));
  try {
    linkSync(draft, file);
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return undefined;
    throw error;
  } finally {
    rmSync(draft);
  }
  return {
    epoch,
    isCurrent: () => !existsSync(join(folder, String(epoch + 1))),
    // Emptying needs no free space, and the file must stay so that its number is never used again.
    release: () => writeFileSync(file, ''),
  };
}

export function ownerOf(folder: string): ProcessIdentity | undefined {
  return existsSync(folder) ? holder(folder, lastEpoch(folder)) : undefined;
}

function lastEpoch(folder: string): number {
  return readdirSync(folder).reduce((last, name) => Math.max(last, Number(name) || 0), 0);
}

function holder(folder: string, epoch: number): ProcessIdentity | undefined {
  try {
    const owner: ProcessIdentity = JSON.parse(readFileSync(join(folder, String(epoch)), 'utf8'));
    return isAlive(owner) ? owner : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

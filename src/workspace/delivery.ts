// The only code that writes to a project: every file of a changeset, or none.
import { chmod, readFile } from 'node:fs/promises';
import type { Deliver } from '../engine/ports/project.ts';
import type { Blobs } from '../engine/ports/store.ts';
import type { Entry } from '../protocol/changeset.ts';
import { sha256 } from '../protocol/hash.ts';
import { bullets } from '../protocol/markup.ts';
import { messageOf } from '../protocol/problem.ts';
import { confine } from './confine.ts';
import { diskWriter, type FileWrite, type Writer } from './writer.ts';

type Target = FileWrite & { entry: Entry; mode?: number };

export function createDelivery(root: string, blobs: Blobs, writer: Writer): Deliver {
  return async ({ entries }) => {
    const targets: Target[] = [];
    const conflicts: string[] = [];
    for (const entry of entries) {
      const found = await inspect(root, entry, blobs, writer);
      if (typeof found === 'string') conflicts.push(found);
      else targets.push(found);
    }
    if (conflicts.length > 0) {
      const hint = 'Put those files back as they were and approve again, or deny this change and ask again.';
      return {
        code: 'conflict',
        message: `Nothing was written, because the project has changed.\n${bullets(conflicts)}`,
        hint,
      };
    }

    // What already holds its new bytes was written by a delivery that a crash cut short.
    const writes = targets.filter(({ before, entry }) => hashOf(before) !== entry.next);
    try {
      await writer.write(writes);
      await verify(root, writes);
      return undefined;
    } catch (error) {
      await restore(root, writes);
      const message = `The change could not be written, and the project was put back: ${messageOf(error)}`;
      return { code: 'failed', message, hint: 'Remove the cause and approve again.' };
    }
  };
}

/** The write that an entry calls for, or why it may not be made. */
async function inspect(root: string, entry: Entry, blobs: Blobs, writer: Writer): Promise<Target | string> {
  const place = await confine(root, entry.path);
  if (!place.ok) return place.reason;
  if (writer.unsaved([place.file]).length > 0) return `${entry.path} has unsaved changes.`;
  const before = place.stats ? await readFile(place.file) : null;
  if (hashOf(before) !== entry.base && hashOf(before) !== entry.next) {
    return `${entry.path} was ${before === null ? 'deleted' : entry.base === null ? 'created' : 'edited'} after the work began.`;
  }
  return {
    entry,
    file: place.file,
    before,
    after: entry.next ? await blobs.get(entry.next) : null,
    mode: place.stats?.mode,
  };
}

async function verify(root: string, writes: Target[]): Promise<void> {
  for (const { entry, file } of writes) {
    if ((await hashOnDisk(root, entry.path)) !== entry.next)
      throw new Error(`${entry.path} does not hold the approved bytes`);
    const source =
      entry.from === undefined ? undefined : writes.find((write) => write.entry.path === entry.from);
    if (source?.mode !== undefined) await chmod(file, source.mode);
  }
}

async function restore(root: string, writes: Target[]): Promise<void> {
  for (const { entry, file, before, after, mode } of writes) {
    if ((await hashOnDisk(root, entry.path)) === hashOf(before)) continue;
    await diskWriter.write([{ file, before: after, after: before }]);
    if (mode !== undefined) await chmod(file, mode);
  }
}

async function hashOnDisk(root: string, path: string): Promise<string | null> {
  const place = await confine(root, path);
  return hashOf(place.ok && place.stats ? await readFile(place.file) : null);
}

function hashOf(bytes: Buffer | null): string | null {
  return bytes && sha256(bytes);
}

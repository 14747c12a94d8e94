// What a delivery is about to do, on disk before it begins, and the way back from any point of it.
import { chmod, mkdir, open, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Blobs } from '../../engine/ports/store.ts';
import { storing } from '../../protocol/full-store.ts';
import { GangError, systemCode } from '../../protocol/problem.ts';
import { FORMAT_VERSION } from '../../protocol/run/format-version.ts';
import { Confinement } from '../confine.ts';
import { readIfThere } from '../read-if-there.ts';
import { mustTurn, turned } from './executable.ts';
import { hashOf } from './target.ts';
import { diskWriter } from './writer.ts';

export interface Journal {
  v: number;
  /** The project that holds the run, the run, and the event with which this began. */
  origin: { project: string; run: string; seq: number };
  /** The folder that is written to. */
  root: string;
  inPlace: boolean;
  /** The folders that it makes, outermost first. */
  folders: string[];
  /** `before` and `after` are blobs of the run, or null for no file. `mode` is the one before. */
  files: { path: string; before: string | null; after: string | null; mode?: number; executable?: boolean }[];
}

export function spareOf(
  { root, origin }: Pick<Journal, 'root' | 'origin'>,
  path: string,
  index: number,
): string {
  return join(root, dirname(path), `.gang8-${origin.run}-${origin.seq}-${index}.tmp`);
}

export async function writeJournal(file: string, journal: Journal): Promise<void> {
  await storing(file, async () => {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(`${file}.draft`, JSON.stringify(journal), { flush: true, mode: 0o600 });
  });
  await rename(`${file}.draft`, file);
  await syncFolder(dirname(file));
}

export async function readJournal(file: string): Promise<Journal | undefined> {
  const bytes = await readIfThere(file);
  if (bytes === null) return undefined;
  let journal: Journal | undefined;
  try {
    journal = JSON.parse(bytes.toString());
  } catch {
    // Reported below.
  }
  if (journal && journal.v > FORMAT_VERSION)
    throw new GangError('damaged', `${file} was written by a newer Gang of 8.`, 'Update Gang of 8.');
  if (journal?.origin && Array.isArray(journal.files)) return journal;
  throw new GangError(
    'damaged',
    `The journal ${file} is damaged.`,
    'Check the project, then delete the journal.',
  );
}

/** Puts the originals back. Returns the files that somebody has edited since, which are left as they are. */
export async function rollBack(journal: Journal, blobs: Blobs): Promise<string[]> {
  const confinement = new Confinement(journal.root);
  const kept: string[] = [];
  const places = [];
  for (const [index, entry] of journal.files.entries())
    places.push({
      ...entry,
      place: await confinement.place(entry.path),
      spare: spareOf(journal, entry.path, index),
    });
  // First, because on a full disk this makes the room for the rest.
  for (const { spare } of places) await rm(spare, { force: true }).catch(unless('ENOTDIR'));

  const failures: unknown[] = [];
  for (const { path, place, spare, before, after, mode, executable } of places) {
    try {
      // Apart from the bytes, which may be unchanged, or the person's by now.
      if (place.ok && place.stats && mode !== undefined && mustTurn(mode, executable))
        if (mustTurn(place.stats.mode, !executable))
          await chmod(place.file, turned(place.stats.mode, !executable, mode));
      const now = place.ok ? await readIfThere(place.file) : null;
      if (hashOf(now) === before) continue;
      const isTorn = async (): Promise<boolean> =>
        journal.inPlace &&
        now !== null &&
        after !== null &&
        now.equals((await blobs.get(after)).subarray(0, now.length));
      if (!place.ok || (hashOf(now) !== after && !(await isTorn()))) {
        kept.push(path);
        continue;
      }
      const original = before === null ? null : await blobs.get(before);
      await diskWriter.write([
        { file: place.file, before: now, after: original, spare, mode, owner: place.stats },
      ]);
    } catch (error) {
      // One locked file must not keep the others from going back.
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  await removeIfEmpty(journal.folders);
  return kept;
}

export async function removeIfEmpty(folders: readonly string[]): Promise<void> {
  for (const folder of folders.toReversed())
    await rmdir(folder).catch(unless('ENOENT', 'ENOTEMPTY', 'EEXIST', 'ENOTDIR'));
}

/** Makes a folder's renames survive a power cut, on the systems that allow it. */
export async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r').catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close();
}

function unless(...codes: string[]): (error: unknown) => void {
  return (error) => {
    if (!codes.includes(systemCode(error) ?? '')) throw error;
  };
}

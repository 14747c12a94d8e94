// Checks that what a run's events name is stored, and that all that is stored is whole.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import type { Changeset } from '../protocol/changeset.ts';
import type { RunEvent } from '../protocol/events.ts';
import { Hash } from '../protocol/hash-schema.ts';
import { openBlobs } from './blobs.ts';

/** How many blobs there are. It throws at the first that is missing or damaged. */
export async function verifyBlobs(folder: string, events: readonly RunEvent[]): Promise<number> {
  const stored = existsSync(folder) ? await readdir(folder) : [];
  const hashes = new Set(
    [...events.flatMap(namedBy), ...stored].filter((name) => Hash.safeParse(name).success),
  );
  const blobs = openBlobs(folder);
  for (const hash of hashes) await blobs.get(hash ?? '');
  return hashes.size;
}

function namedBy(event: RunEvent): (string | null | undefined)[] {
  const filesOf = ({ entries }: Changeset): (string | null)[] =>
    entries.flatMap(({ base, next }) => [base, next]);
  switch (event.type) {
    case 'step.finished':
      return [event.blob];
    case 'call.started':
      return [event.system, ...event.messages.map(({ blob }) => blob)];
    case 'call.finished':
      return [event.reply];
    case 'result.ready':
      return filesOf(event.result.changeset);
    default:
      return [];
  }
}

// Checks that what a run's events name is stored, and that all that is stored is whole.
import type { RunEvent } from '../protocol/run/events.ts';
import type { Changeset } from '../protocol/work/changeset.ts';
import { openBlobs, storedHashes } from './blobs.ts';
import type { RunFolder } from './layout.ts';
import { readTrim, type Trim } from './trim-note.ts';

type Named = (string | null | undefined)[];

/** How many blobs there are. It throws at the first that is missing or damaged. */
export async function verifyBlobs(folder: RunFolder, events: readonly RunEvent[]): Promise<number> {
  const hashes = new Set([
    ...requiredHashes(events, readTrim(folder)),
    ...(await storedHashes(folder.blobs)),
  ]);
  const blobs = openBlobs(folder.blobs);
  for (const hash of hashes) await blobs.get(hash);
  return hashes.size;
}

export function requiredHashes(events: readonly RunEvent[], trimmed: Trim | undefined): string[] {
  const named = events.flatMap((event) => [...filesOf(event), ...(trimmed ? [] : transcriptOf(event))]);
  return named.filter((hash) => typeof hash === 'string');
}

/** What outlasts a trim: all that a diff, an undo or a look at the result needs. */
export function lastingHashes(events: readonly RunEvent[]): Set<Named[number]> {
  return new Set(events.flatMap((event) => [...filesOf(event), ...evidenceOf(event)]));
}

function filesOf(event: RunEvent): Named {
  return event.type === 'result.ready' ? sidesOf(event.result.changeset) : [];
}

function evidenceOf(event: RunEvent): Named {
  if (event.type === 'undo.started') return sidesOf(event.changeset);
  if (event.type === 'run.started') return [event.request.changes?.patch];
  return event.type === 'result.ready' ? event.result.gates.map(({ screenshot }) => screenshot) : [];
}

function sidesOf({ entries }: Changeset): Named {
  return entries.flatMap(({ base, next }) => [base, next]);
}

function transcriptOf(event: RunEvent): Named {
  switch (event.type) {
    case 'run.started':
      return [event.request.session?.conversation, event.request.session?.state];
    case 'step.finished':
      return [event.blob];
    case 'call.started':
      return [
        event.system,
        event.tools,
        ...event.messages.flatMap(({ blob, results = [] }) => [
          blob,
          ...results.map((result) => result.blob),
        ]),
      ];
    case 'call.finished':
      return [event.reply, event.turn];
    default:
      return [];
  }
}

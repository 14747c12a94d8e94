// The files that a run's authors have staged, before any of it is checked.
import type { RunEvent } from '../run/events.ts';
import { endsWork } from '../run/state.ts';
import { type Changeset, type Entry, seal } from './changeset.ts';

/** Undefined unless files were staged since the last result. Of rival candidates, it is the one that changed last. */
export function changeSoFar(events: readonly RunEvent[]): Changeset | undefined {
  const sessions = new Map<string, Map<string, Entry>>();
  const byPackage = new Map<string | undefined, Map<string, Entry>>();
  let isNewer = false;
  for (const event of events) {
    if (endsWork(event)) isNewer = false;
    if (event.type !== 'files.staged') continue;
    const session = event.key.slice(0, event.key.lastIndexOf('/'));
    const entries = sessions.get(session) ?? new Map<string, Entry>();
    for (const entry of event.entries) entries.set(entry.path, entry);
    sessions.set(session, entries);
    byPackage.set(event.package, entries);
    isNewer = true;
  }
  return isNewer ? seal([...byPackage.values()].flatMap((entries) => [...entries.values()])) : undefined;
}

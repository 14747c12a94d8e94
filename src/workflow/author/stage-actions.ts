// Turns a seat's file actions into changeset entries. It reads the project and writes only blobs.
import type { Services } from '../../engine/ports/services.ts';
import type { FileVersion } from '../../engine/ports/skills.ts';
import { MAX } from '../../protocol/size-limits.ts';
import { count } from '../../protocol/text/words.ts';
import { type Changeset, seal } from '../../protocol/work/changeset.ts';
import { normalPath } from '../../protocol/work/paths.ts';
import type { FileAction } from '../../replies/actions.ts';
import { Rejected, type Rejection, StagedFiles, type StagingRequest } from './staged-files.ts';

/** What differs from the request, or a long session would store its whole stage with each edit. */
export interface StagingResult {
  staged: Pick<Changeset, 'entries'>;
  /** The seat knows what it wrote. */
  sightings: FileVersion[];
  /** The paths that have left each list. Format 1 has none, and holds the lists whole. */
  gone?: { staged: string[]; sightings: string[] };
  rejections: Rejection[];
}

export async function stageActions(services: Services, request: StagingRequest): Promise<StagingResult> {
  const files = new StagedFiles(services, request);
  if (new Set(request.actions.map(({ path }) => path)).size > MAX.changesetFiles) return tooMany(request);
  const rejections: Rejection[] = [];
  const rewrites = deletedOnlyToRewrite(request.actions);
  for (const [index, action] of request.actions.entries()) {
    try {
      if (rewrites.has(action) && (await files.holdsText(action.path))) continue;
      await files.apply(action);
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      rejections.push({
        index,
        kind: error.kind,
        message: `${action.kind.toUpperCase()} ${action.path}: ${error.message}`,
      });
    }
  }
  const staged = seal(files.entries.values());
  if (staged.entries.length > MAX.changesetFiles) return tooMany(request);
  const entries = difference(request.staged.entries, staged.entries);
  const seen = difference(request.seen, [...files.seen.values()]);
  return {
    staged: { entries: entries.changed },
    sightings: seen.changed,
    gone: { staged: entries.gone, sightings: seen.gone },
    rejections,
  };
}

function difference<T extends { path: string }>(before: T[], after: T[]): { changed: T[]; gone: string[] } {
  const earlier = new Map(before.map((item) => [item.path, JSON.stringify(item)]));
  const changed = after.filter((item) => earlier.get(item.path) !== JSON.stringify(item));
  for (const { path } of after) earlier.delete(path);
  return { changed, gone: [...earlier.keys()] };
}

/** A DELETE followed by an ARTIFACT replaces a whole file, and must not slip past the rules for that. */
function deletedOnlyToRewrite(actions: FileAction[]): Set<FileAction> {
  const latest = new Map<string, FileAction>();
  const deletions = new Set<FileAction>();
  for (const action of actions) {
    const path = normalPath(action.path);
    const before = latest.get(path);
    if (action.kind === 'artifact' && before?.kind === 'delete') deletions.add(before);
    latest.set(path, action);
    if (action.kind === 'rename') latest.set(normalPath(action.to), action);
  }
  return deletions;
}

function tooMany({ staged, seen }: StagingRequest): StagingResult {
  const message = `The change is past the limit of ${count(MAX.changesetFiles, 'file')} for one changeset.`;
  return { staged, sightings: seen, rejections: [{ index: 0, kind: 'barred', message }] };
}

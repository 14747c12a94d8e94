// A run's files as a diff for people to read, whatever their encodings.
import type { Blobs } from '../engine/ports/store.ts';
import type { FileChange } from '../protocol/changeset.ts';
import { unifiedDiff } from '../protocol/unified-diff.ts';
import { codec } from '../workspace/codec.ts';

export async function readableDiff(files: FileChange[], blobs: Blobs): Promise<string> {
  const textOf = async (hash: string | null): Promise<string | null> =>
    hash ? codec.decode(await blobs.get(hash)) : '';
  let diff = '';
  for (const file of files) diff += unifiedDiff(file, await textOf(file.base), await textOf(file.next));
  return diff;
}

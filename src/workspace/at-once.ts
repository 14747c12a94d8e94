// Work on many files, several at a time: each waits on the disk far longer than on the processor.
import pLimit from 'p-limit';

const AT_ONCE = 16;

/** After a failure nothing more is begun, and it throws only once all is at rest, so that a way back is safe. */
export async function atOnce<Item, Result>(
  items: readonly Item[],
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const failures: unknown[] = [];
  await pLimit(AT_ONCE).map(items, async (item, index) => {
    try {
      if (failures.length === 0) results[index] = await work(item, index);
    } catch (error) {
      failures.push(error);
    }
  });
  if (failures.length > 0) throw failures[0];
  return results;
}

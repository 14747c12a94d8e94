// What a person is told of a delivery, and of its commit.
import { DEMONSTRATION } from '../../../protocol/display/describe.ts';
import { describeCommit } from '../../../protocol/run/commit.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { count, oneLine } from '../../../protocol/text/words.ts';
import { showProblem, tell, warn } from '../ui/messages.ts';

export function tellDelivered({ run, files, commit, error, demonstration }: RunReport): void {
  const undo = { title: 'Undo', command: 'gangOf8.undo', arguments: [run] };
  if (error) {
    const again = { title: 'Commit Again', command: 'gangOf8.commit', arguments: [run] };
    // A hook's output has many lines, which the panel shows as they are.
    const details = { title: 'Details', command: 'gangOf8.showRun', arguments: [run] };
    showProblem({ ...error, message: oneLine(error.message, 240) }, again, details);
    return;
  }
  const notes = commit?.notes ?? [];
  const sentences = [
    `Delivered ${count(files.length, 'file')}.`,
    demonstration && DEMONSTRATION,
    ...notes,
    commit?.status === 'made' && describeCommit(commit),
  ];
  (notes.length > 0 ? warn : tell)(sentences.filter(Boolean).join(' '), undo);
}

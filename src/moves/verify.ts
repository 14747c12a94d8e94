// Runs the gates, and gives authors a bounded number of tries at what fails.
import type { Run } from '../engine/run.ts';
import type { GateResult } from '../protocol/check.ts';
import { fingerprint } from '../protocol/hash.ts';
import { changesOf, type Work } from './draft.ts';
import { gateFaults, repair } from './repair.ts';

export interface Verified extends Work {
  gates: GateResult[];
}

export function passesGates({ gates }: Verified): boolean {
  return gateFaults(gates).length === 0;
}

export async function runGates(run: Run, work: Work): Promise<Verified> {
  const input = { changeset: changesOf(work.drafts), inputs: work.inputs };
  if (input.changeset.entries.length === 0) return { ...work, gates: [] };
  // Keyed by content and shared by the whole run, so the same bytes are never judged twice.
  const subject = [input.changeset.hash, input.inputs.hash];
  const key = `gates:${fingerprint(subject).slice(0, 16)}`;
  const gates = await run.root.step(key, subject, (world, signal) => world.gates.check(input, signal));
  run.root.note(`${key}/${work.package ?? 'whole'}`, {
    type: 'gates.ran',
    package: work.package,
    changeset: input.changeset.hash,
    results: gates,
  });
  return { ...work, gates };
}

/** The version with the fewest failures. It stops when the gates pass, a failure repeats or the repairs run out. */
export async function verify(run: Run, work: Work): Promise<Verified> {
  let current = await runGates(run, work);
  let best = current;
  for (let round = 1; round <= run.repairs && !passesGates(current); round++) {
    const faults = gateFaults(current.gates);
    const mended = await repair(run.scope(`gates:${round}`), current, faults);
    if (!mended) break;
    current = await runGates(run, mended);
    const left = gateFaults(current.gates);
    if (left.length <= gateFaults(best.gates).length) best = current;
    if (fingerprint(left) === fingerprint(faults)) break;
  }
  return best;
}

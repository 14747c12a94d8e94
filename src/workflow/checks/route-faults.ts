// Sends a failed test, a failed gate or a finding back to the author whose file it is in.
import type { Run } from '../../engine/run.ts';
import type { Guidance } from '../../protocol/run/request.ts';
import type { Draft, Work } from '../draft.ts';
import { addresseesOf, faultsOf, suspectsOf } from './blame.ts';
import type { Fault } from './faults.ts';
import { type Fix, fixDraft } from './fix-draft.ts';

/** How many more owners are asked about a failed test, once the first has found nothing to change. */
const FURTHER_SUSPECTS = 2;

/** The fixed work; undefined if no author changed anything. */
export async function routeFaults(
  run: Run,
  work: Work,
  faults: Fault[],
  guidance?: Guidance,
): Promise<Work | undefined> {
  const { drafts, fixes } = await askOwners(run, work, faults, guidance);
  return fixes.some(isChange) ? { ...work, drafts } : undefined;
}

/** The drafts afterwards, and what came of each author that was asked. One that fails keeps its earlier draft. */
export async function askOwners(
  run: Run,
  work: Work,
  faults: Fault[],
  guidance: Guidance = {},
): Promise<{ drafts: Draft[]; fixes: Fix[] }> {
  if (faults.some(({ open }) => open)) return askInTurn(run, work, faults);
  const addressed = addresseesOf(work.drafts, guidance);
  const seatFor = (draft: Draft): string | undefined =>
    addressed.length === 0 || addressed.includes(draft) ? guidance.seat : undefined;
  const first = work.drafts.flatMap((draft) => {
    const own = faultsOf(draft, work, faults, addressed);
    return own.length > 0
      ? [fixDraft(run, work, draft, own, seatFor(draft)).then((made) => [draft, made] as const)]
      : [];
  });
  const asked = new Map(await Promise.all(first));

  const guesses = guidance.package ? [] : faults.filter(({ guessed }) => guessed);
  const suspects = suspectsOf(work.drafts, guesses).filter((draft) => !asked.has(draft));
  for (const suspect of suspects.slice(0, FURTHER_SUSPECTS)) {
    // An owner that never answered has not ruled itself out.
    if ([...asked.values()].some(({ outcome }) => outcome !== 'declined')) break;
    asked.set(suspect, await fixDraft(run, work, suspect, guesses, seatFor(suspect)));
  }
  return {
    drafts: work.drafts.map((draft) => asked.get(draft)?.draft ?? draft),
    fixes: [...asked.values()],
  };
}

/**
 * For a requirement that has changed, and may reach beyond the plan. Each owner sees what those before it did, so no two
 * take the same new file. The owner of a file that one names or tries to write is asked too.
 */
async function askInTurn(run: Run, work: Work, faults: Fault[]): Promise<{ drafts: Draft[]; fixes: Fix[] }> {
  const drafts = [...work.drafts];
  const fixes: Fix[] = [];
  const open = faults
    .filter(({ open }) => open)
    .slice(0, 1)
    .map(({ text }) => ({ text, open: true }));
  const due = new Set(work.drafts.filter((draft) => faultsOf(draft, work, faults, []).length > 0));
  for (const draft of due) {
    const own = faultsOf(draft, work, faults, []);
    const fix = await fixDraft(run, { ...work, drafts: [...drafts] }, draft, own.length > 0 ? own : open);
    fixes.push(fix);
    drafts[work.drafts.indexOf(draft)] = fix.draft;
    const said = fix.outcome === 'changed' ? fix.draft.answer : fix.draft.objection;
    for (const other of addresseesOf(work.drafts, { text: [said, ...fix.attempted].join('\n') }))
      due.add(other);
  }
  return { drafts, fixes };
}

export function isChange({ outcome }: Fix): boolean {
  return outcome === 'changed';
}

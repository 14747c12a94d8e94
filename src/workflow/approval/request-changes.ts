// Changes to work that is already on offer: a merge with the person's edits, or another turn for its authors.
import type { Rebased } from '../../engine/ports/project.ts';
import type { Run } from '../../engine/run.ts';
import type { Problem } from '../../protocol/problem.ts';
import { bullets, paragraphs, tagged } from '../../protocol/text/markup.ts';
import { listOf, oneLine, unique } from '../../protocol/text/words.ts';
import { fileChanges, NO_CHANGES, seal } from '../../protocol/work/changeset.ts';
import { namedIn } from '../checks/blame.ts';
import { type Fault, gateFaults } from '../checks/faults.ts';
import type { Fix } from '../checks/fix-draft.ts';
import { requirePassing } from '../checks/repair-loop.ts';
import { putOnStage } from '../checks/result.ts';
import { askOwners, isChange } from '../checks/route-faults.ts';
import { afresh, runGates } from '../checks/run-gates.ts';
import { changesOf, type Draft, releasing, settling, type Work } from '../draft.ts';
import { guided } from '../guidance.ts';
import { diffOf } from '../review/render-for-review.ts';
import { type Offer, offerOf } from './offer.ts';

const BEYOND_THE_PLAN =
  "This once your outputs are no limit: where the comment needs it, also write files that no package owns. If it needs a change to another package's file, name that file in your reply, and its owner is asked next.";

export const REDO = 'redo';
/** "Can you…?" asks for a change. */
const QUESTION = /^(why|what|how|where|which|when|who|is|are|was|does|did)\b.*\?$/is;

/**
 * A clean merge is gated and offered again. No reviewer is paid to read it: every line is one that was reviewed or
 * one that the person wrote, and the check says so. Anything else leaves the offer as it was, with the cause.
 */
export async function mergeWithProject(
  run: Run,
  offer: Offer,
  otherwise = 'Nothing was written',
): Promise<Offer> {
  const { entries, merged, overlaps } = await rebase(run, offer);
  const refuse = (cause: string, details: string[]): Offer => {
    const message = `${otherwise}, because ${cause}.\n${bullets(details)}`;
    const hint = `Have the change redone on your text with \`gang8 answer ${run.id} ${REDO}\`, or take your edit back and approve again.`;
    return { ...offer, problem: { code: 'conflict', message, hint } };
  };
  if (overlaps.length > 0)
    return refuse(
      'your edits overlap the change',
      overlaps.map(({ reason }) => reason),
    );
  if (merged.length === 0) return offer;

  const work = await runGates(run, afresh(withEntries(offer.drafts, entries)), { format: false });
  const faults = gateFaults(work.gates);
  if (faults.length > 0)
    return refuse(
      `the change fails a gate once merged with your edits to ${listOf(merged)}`,
      faults.map(({ text }) => text),
    );
  await putOnStage(run, work);

  const { result } = offer;
  const changeset = changesOf(work.drafts);
  const caveats = unique([...result.check.caveats, 'It was merged with your later edits after the review.']);
  const answer = paragraphs(
    result.answer,
    changeset.entries.length === 0 && 'Nothing was written: the project already holds this change.',
  );
  return {
    drafts: work.drafts,
    frame: offer.frame,
    project: work.project,
    result: { ...result, answer, changeset, gates: work.gates, check: { ...result.check, caveats } },
    reason: `Nothing was written yet: you changed ${listOf(merged)} after the work began. This is the change merged with your edits, and it has passed the gates again.`,
  };
}

/** The authors take the person's comment and the project as it is now. What they change is checked in full. */
export async function requestChanges(run: Run, offer: Offer, comment: string): Promise<Offer> {
  const { entries, overlaps } = await rebase(run, offer);
  const clashing = new Set(overlaps.map(({ path }) => path));
  const lost = fileChanges(offer.result.changeset).filter(
    ({ path, from }) => clashing.has(path) || clashing.has(from ?? ''),
  );
  const dropped = new Set(lost.flatMap(({ path, from }) => [path, from]));
  const work = withEntries(
    offer.drafts,
    entries.filter(({ path }) => !dropped.has(path)),
  );

  const reasons = new Map(overlaps.map(({ path, reason }) => [path, reason]));
  const faults: Fault[] = [];
  for (const file of lost) {
    const path = clashing.has(file.path) ? file.path : (file.from ?? file.path);
    const text = paragraphs(
      `The developer has been working too: ${reasons.get(path)} So your change to it, below, is no longer staged. Make it again on the file as it stands now, and keep what the developer did.`,
      tagged('earlier-change', await diffOf(run, file)),
    );
    faults.push({ path, text });
  }
  // The word that asks for a redo says nothing about the work.
  const isRedo = offer.problem?.code === 'conflict' && comment.trim().toLowerCase() === REDO;
  if (isRedo && lost.length === 0)
    faults.push(...gateFaults((await runGates(run, afresh(work), { format: false })).gates));
  const said = isRedo ? [] : [comment];
  faults.push(...said.flatMap((text) => commentFaults(offer.drafts, text, faults)));

  const { drafts, fixes } = await askOwners(run.scope('redo'), guided(work, said), faults);
  const objections = paragraphs(...fixes.map(showObjection));
  if (!fixes.some(isChange) || (lost.length > 0 && changesOf(drafts).entries.length === 0)) {
    const heard = offer.drafts.map((draft, index) => ({
      ...draft,
      objection: drafts[index]?.objection,
      session: drafts[index]?.session,
    }));
    const isAnswered =
      QUESTION.test(comment.trim()) &&
      lost.length === 0 &&
      fixes.every(({ outcome, draft }) => outcome === 'declined' && draft.objection);
    return {
      ...guided({ ...offer, drafts: heard }, said),
      reason: objections,
      problem: isAnswered ? undefined : notRevised(fixes),
    };
  }
  const revised = await offerOf(run, await requirePassing(run, { ...work, drafts }), offer.frame, comment);
  const reason =
    lost.length > 0
      ? 'It was redone on your text, and checked again.'
      : `It was revised${fixes.every(isChange) ? ' as you asked' : ' in part'}, and checked again.`;
  return { ...revised, reason: paragraphs(reason, objections) };
}

/** A seat that crashed never weighed the comment, so other words would not help. */
function notRevised(fixes: Fix[]): Problem {
  const misses = fixes.flatMap(({ miss }) => miss ?? []);
  if (misses.length === 0) {
    const message = 'The work was sent back, and no author changed it. The earlier offer stands.';
    return { code: 'failed', message, hint: 'Approve or deny it, or send it back in other words.' };
  }
  const isReachable = misses.every(({ kind }) => kind === 'unusable' || kind === 'stalled');
  return {
    code: 'failed',
    message: `The work was not revised, because its author failed. The earlier offer stands.\n${bullets(misses.map(({ seat, reason }) => `${seat}: ${reason}`))}`,
    hint: `${isReachable ? 'Send' : 'Once `gang8 seats` shows the seat as ready, send'} it back again; your comment is kept. Or approve or deny it as it is.`,
  };
}

function showObjection({ outcome, miss, draft: { seat, assignment, objection } }: Fix): string | false {
  const who = assignment.package ? `${seat}, the owner of ${assignment.package},` : seat;
  if (outcome === 'lost') return `${who} failed, and changed nothing: ${oneLine(miss?.reason ?? '', 400)}`;
  return (
    outcome === 'declined' &&
    (objection
      ? `${who} changed nothing, and says:\n\n${objection.replace(/^/gm, '> ')}`
      : `${who} changed nothing.`)
  );
}

/** A comment goes to the owners of the files that it names; else to those who must redo one; else to every author. */
function commentFaults(drafts: Draft[], comment: string, redone: Fault[]): Fault[] {
  const text = 'The developer sent the work back. Their comment is the latest <guidance>.';
  const paths = drafts.map(({ changeset }) => changeset.entries.map(({ path }) => path));
  const redonePaths = new Set(redone.map(({ path }) => path));
  const named = namedIn(comment, drafts);
  const choices = [
    (path: string) => named.includes(path),
    (path: string) => redonePaths.has(path),
    () => true,
  ];
  const chosen = choices
    .map((fits) => paths.flatMap((own) => own.find(fits) ?? []))
    .find((found) => found.length > 0);
  const isPlanned = drafts.some(({ assignment }) => assignment.outputs);
  return (chosen ?? []).map((path) =>
    isPlanned ? { path, text: paragraphs(text, BEYOND_THE_PLAN), open: true } : { path, text },
  );
}

export function rebase(run: Run, { result: { changeset } }: Offer): Promise<Rebased> {
  return run.step('rebase', changeset.hash, ({ project }) => project.rebase(changeset));
}

/**
 * The drafts with their entries replaced by these. One that is not among them is dropped. A built file that the person
 * has changed or `omitted` is theirs from now on, so that no later build puts it back. Nor is any file
 * that they have changed formatted.
 */
export function withEntries(drafts: Draft[], entries: Rebased['entries'], omitted: string[] = []): Work {
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  const moved = (draft: Draft): Draft => {
    const changeset = seal(draft.changeset.entries.flatMap(({ path }) => byPath.get(path) ?? []));
    const taken = draft.changeset.entries
      .filter(({ path, next }) => omitted.includes(path) || (byPath.get(path) ?? { next }).next !== next)
      .map(({ path }) => path);
    const formatting = taken.length > 0 ? settling({ ...draft, changeset }, taken) : draft.formatting;
    return { ...draft, changeset, formatting, ...releasing(draft, new Set(taken), changeset) };
  };
  return { drafts: drafts.map(moved), inputs: NO_CHANGES };
}

// A person's own changes to work on offer: files edited by hand, and files or hunks left out. They make a new changeset,
// which passes the gates again. No reviewer is paid to read what the person wrote, and the check says so.
import type { Services } from '../../engine/ports/services.ts';
import type { Run } from '../../engine/run.ts';
import { hasHunks, hunksOf, showHunks, withoutHunks } from '../../protocol/diff/hunks.ts';
import { SELECTION_UNREAD } from '../../protocol/display/unread.ts';
import type { Amendment } from '../../protocol/run/request.ts';
import { bullets, paragraphs, tagged } from '../../protocol/text/markup.ts';
import { count, listOf, unique } from '../../protocol/text/words.ts';
import { type Changeset, type Entry, type FileChange, fileChanges } from '../../protocol/work/changeset.ts';
import { withoutFiles } from '../../protocol/work/selection.ts';
import { gateFaults } from '../checks/faults.ts';
import { putOnStage } from '../checks/result.ts';
import { type GateOptions, runGates } from '../checks/run-gates.ts';
import { changesOf, type Draft } from '../draft.ts';
import { guided } from '../guidance.ts';
import type { Offer } from './offer.ts';
import { partsOf, remembered } from './parts.ts';
import { withEntries } from './request-changes.ts';

/** Of each hunk that an author is told to keep out. */
const QUOTED_CHARS = 400;

interface Manner extends Pick<GateOptions, 'askForTests'> {
  /** The person left these parts out of an earlier version, and authors have been told. */
  again?: boolean;
}

export async function applyUserEdits(
  run: Run,
  offer: Offer,
  amendment: Amendment,
  { again, askForTests }: Manner = {},
): Promise<Offer> {
  const { result } = offer;
  const { edit, omit, omitHunks = [] } = amendment;
  const refuse = (faults: string[]): Offer => {
    const what =
      edit.length > 0 ? 'Your change was not taken' : 'Your selection was not taken, nothing was written';
    const message = `${what}, and the earlier offer stands.\n${bullets(faults)}`;
    const hint = `${edit.length > 0 ? 'Correct it and try again' : 'Choose other parts, approve all of it'}, or request changes.`;
    return { ...offer, problem: { code: 'refused', message, hint } };
  };
  const {
    entries,
    faults,
    hunks = [],
  } = await run.step('amend', [result.changeset.hash, amendment], (services) =>
    amended(services, result.changeset, amendment),
  );
  if (faults.length > 0) return refuse(faults);
  const changed = withEntries(offer.drafts, entries, omit);
  if (changesOf(changed.drafts).entries.length === 0)
    return refuse(['Nothing would be left to deliver; deny the change instead.']);
  const drafts = changed.drafts.map((draft, index) => owingLess(draft, offer.drafts[index]));
  const work = await runGates(run, { ...changed, drafts }, { format: false, askForTests });
  const failures = gateFaults(work.gates);
  if (failures.length > 0) return refuse(failures.map(({ text }) => text));
  await putOnStage(run, work);

  const cut = unique(hunks.map(({ path }) => path));
  const omitted = [...omit, ...cut.map((path) => `part of ${path}`)];
  const done = [
    edit.length > 0 && `edited ${listOf(edit.map(({ path }) => path))}`,
    omitted.length > 0 && `left out ${listOf(omitted)}`,
  ];
  const deed = done.filter(Boolean).join(' and ');
  const caveats = [
    ...result.check.caveats.filter((known) => known !== SELECTION_UNREAD),
    again ? `After the review, your selection ${deed} again.` : `After the review you ${deed}.`,
    ...(omitted.length > 0 || result.check.caveats.includes(SELECTION_UNREAD) ? [SELECTION_UNREAD] : []),
  ];
  const word = paragraphs(
    `I ${deed} myself. Keep that as I left it${omitted.length > 0 ? ', unless I ask for it' : ''}.`,
    ...hunks.map(({ path, diff }) => tagged('left-out', diff, { path })),
  );
  const touched = fileChanges(result.changeset).filter(
    ({ path }) => omit.includes(path) || cut.includes(path),
  );
  const parts = remembered(
    await partsOf(run, touched),
    ({ path, hunk }) =>
      omit.includes(path) || omitHunks.some((one) => one.path === path && one.hunk === hunk),
  ).map((part) => ({ ...part, withFile: omit.includes(part.path) }));
  return {
    drafts: guided(work, again ? [] : [word]).drafts,
    frame: offer.frame,
    project: work.project,
    leftOut: [...(offer.leftOut ?? []), ...parts],
    result: {
      ...result,
      changeset: changesOf(work.drafts),
      gates: work.gates,
      check: { ...result.check, caveats: unique(caveats) },
    },
    reason: `This ${edit.length > 0 ? 'has your own changes' : 'is your selection'}, and has passed the gates again.`,
  };
}

/** A package no longer owes the files that the person left out. */
function owingLess(draft: Draft, before: Draft | undefined): Draft {
  const { assignment } = draft;
  const has = (version: Draft | undefined, output: string): boolean =>
    version?.changeset.entries.some(({ path }) => path === output) ?? false;
  const outputs = assignment.outputs?.filter((output) => has(draft, output) || !has(before, output));
  return { ...draft, assignment: { ...assignment, outputs } };
}

async function amended(
  services: Services,
  changeset: Changeset,
  { edit, omit, omitHunks = [] }: Amendment,
): Promise<{ entries: Entry[]; faults: string[]; hunks?: { path: string; diff: string }[] }> {
  const { blobs, codec } = services;
  const files = new Map(fileChanges(changeset).map((file) => [file.path, file]));
  const faults = unique([...omit, ...omitHunks.map(({ path }) => path)])
    .filter((path) => !files.has(path))
    .map((path) => `${path} is not in this change.`);
  const entries = new Map(withoutFiles(changeset, omit).entries.map((entry) => [entry.path, entry]));

  const hunks = [];
  for (const path of unique(omitHunks.map(({ path }) => path))) {
    const [file, entry] = [files.get(path), entries.get(path)];
    if (!file || !entry) continue;
    const numbers = unique(omitHunks.flatMap((one) => (one.path === path ? one.hunk : [])));
    const cut = edit.some((one) => one.path === path)
      ? 'cannot be edited and have hunks left out at once.'
      : await cutOut(services, file, numbers);
    if (typeof cut === 'string') {
      faults.push(`${path} ${cut}`);
      continue;
    }
    entries.set(path, { ...entry, next: cut.next });
    hunks.push(...cut.diffs.map((diff) => ({ path, diff })));
  }

  for (const { path, text } of edit) {
    const entry = entries.get(path);
    const staged = entry?.next ? await blobs.get(entry.next) : undefined;
    const encoded = staged && codec.decode(staged) !== null ? codec.encode(text, staged) : undefined;
    if (entry && encoded?.ok) entries.set(path, { ...entry, next: await blobs.put(encoded.bytes) });
    else
      faults.push(
        encoded && !encoded.ok ? `${path}: ${encoded.reason}` : `${path} is not a text file of this change.`,
      );
  }
  return { entries: [...entries.values()], faults, hunks };
}

/** The file's blob without these hunks, or why that cannot be, in words that follow its name. */
async function cutOut(
  { blobs, codec }: Services,
  file: FileChange,
  numbers: number[],
): Promise<{ next: string; diffs: string[] } | string> {
  const whole = 'has no hunks, so take or leave all of it.';
  if (!hasHunks(file)) return whole;
  const [base, staged] = [await blobs.get(file.base), await blobs.get(file.next)];
  const [before, after] = [codec.decode(base), codec.decode(staged)];
  if (before === null || after === null) return whole;
  const all = hunksOf(before, after);
  if (numbers.some((number) => number > all.length)) return `has only ${count(all.length, 'hunk')}.`;
  const chosen = all.filter(({ number }) => numbers.includes(number));
  const diffs = showHunks(before, all)
    .filter((_, index) => numbers.includes(index + 1))
    .map((diff) => (diff.length > QUOTED_CHARS ? `${diff.slice(0, QUOTED_CHARS)}\n(and so on)` : diff));
  if (chosen.length === all.length) return { next: file.base, diffs };

  const rest = codec.splice(base, staged, (old, fresh) => withoutHunks(old, fresh, chosen));
  return rest.ok ? { next: await blobs.put(rest.bytes), diffs } : `cannot lose those hunks. ${rest.reason}`;
}

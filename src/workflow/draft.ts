// Work as it passes through the workflow. All of it is plain data, so it can be repaired long after its mode has ended.
import * as z from 'zod';
import { SavedSession } from '../agent/session.ts';
import { Addition, UsedCommand } from '../engine/ports/commands.ts';
import { fingerprint } from '../protocol/hash.ts';
import { Role } from '../protocol/seats.ts';
import { unique } from '../protocol/text/words.ts';
import { Changeset, combine } from '../protocol/work/changeset.ts';
import { Check, Finding, GateResult, Proof } from '../protocol/work/check.ts';
import { Build } from '../replies/builds.ts';

/** What one author is asked for. */
export const Assignment = z.object({
  role: Role,
  package: z.string().optional(),
  /** A heading for its answer, where there are several. */
  title: z.string().optional(),
  /** Rules that head its prompt. */
  charter: z.string().optional(),
  /** What the author is told beyond the request. */
  brief: z.string().optional(),
  /** The files that it owes and alone may write. Absent: any file. */
  outputs: z.array(z.string()).optional(),
  /** Files to show it unasked. */
  reads: z.array(z.string()).optional(),
  /** Commands that must pass on its work. */
  checks: z.array(z.string()).optional(),
});
export type Assignment = z.infer<typeof Assignment>;

const Formatting = z.object({
  /** By path, the version of each file that is left alone: the formatter has had it, or the person wrote it. */
  settled: z.record(z.string(), z.string().nullable()),
  /** The files that the formatter has changed. */
  changed: z.array(z.string()).optional(),
  result: GateResult.optional(),
});

export const Draft = z.object({
  assignment: Assignment,
  /** The seat that repairs it. */
  seat: z.string(),
  /** Every seat that had a hand in it. */
  authors: z.array(z.string()),
  answer: z.string(),
  changeset: Changeset,
  /** What the person has said since their request, oldest first. */
  guidance: z.array(z.string()).optional(),
  /** How much of what was said to the run at work has been dealt with, for this draft. */
  steers: z.number().optional(),
  /** What its author said when it was last sent back, and changed nothing. */
  objection: z.string().optional(),
  /** What looks like a slip, and what its author stood by when asked. */
  caveats: z.array(z.string()).optional(),
  /** Where it only answers: the files that its author read and names. */
  cites: z.array(z.string()).optional(),
  /** Staged files that are not offered, and that its builds may need. */
  scaffold: Changeset.optional(),
  builds: z.array(Build).optional(),
  /** Every staged file as it stood when the builds had run. Absent until they have. */
  built: z.record(z.string(), z.string().nullable()).optional(),
  formatting: Formatting.optional(),
  /** Packages that its author had installed into the run. */
  installed: z.array(z.string()).optional(),
  /** Dependencies that are still to be written into the manifests. */
  additions: z.array(Addition).optional(),
  /** Tests that reproduced a finding. It must pass them. */
  proofs: z.array(Proof).optional(),
  /** How often a person has had its commands tried afresh. */
  retries: z.number().optional(),
  /** The hashes of files that its author's commands wrote. */
  made: z.array(z.string()).optional(),
  /** The latest commands that its authors ran. */
  commands: z.array(UsedCommand).optional(),
  /** Its author has been told that no test shows the change. */
  askedForProof: z.boolean().optional(),
  /** Findings of earlier reviews that were confirmed or refuted. */
  tried: z.array(Finding).optional(),
  /** Its author's conversation, which a repair continues. */
  session: SavedSession.optional(),
  /** A review of this draft alone. `of` names the version that was read. */
  review: z.object({ of: z.string(), check: Check }).optional(),
});
export type Draft = z.infer<typeof Draft>;

/** Drafts that are checked together. */
export interface Work {
  drafts: Draft[];
  /** Staged files of others that the drafts build on. */
  inputs: Changeset;
  package?: string;
}

/** What a review vouches for: the files, or the answer where there are none. */
export function versionOf({ changeset, answer, builds, built, scaffold }: Draft): string {
  if (builds?.length && !built) return fingerprint([changeset.hash, builds, scaffold?.hash]);
  return changeset.entries.length > 0 ? changeset.hash : fingerprint(answer);
}

/** The files that are as a command of the author's wrote them. */
export function madeBy({ changeset, made = [] }: Draft): string[] {
  return changeset.entries.filter(({ next }) => next && made.includes(next)).map(({ path }) => path);
}

export function producedBy({ builds = [] }: Pick<Draft, 'builds'>): string[] {
  return builds.flatMap(({ produces }) => produces);
}

/**
 * The draft's builds, now that some of `changed` were changed by other means. They still make their other files, and
 * need not run again for this. A build that is left with nothing to make is dropped.
 */
export function releasing(
  { builds = [], built }: Pick<Draft, 'builds' | 'built'>,
  changed: ReadonlySet<string>,
  staged: Changeset,
): Pick<Draft, 'builds' | 'built'> {
  const released = new Set(producedBy({ builds }).filter((path) => changed.has(path)));
  const left = builds
    .map(({ command, produces }) => ({ command, produces: produces.filter((path) => !released.has(path)) }))
    .filter(({ produces }) => produces.length > 0);
  if (left.length === 0) return { builds: undefined, built: undefined };
  const now = staged.entries.filter(({ path }) => released.has(path)).map(({ path, next }) => [path, next]);
  return { builds: left, built: built && { ...built, ...Object.fromEntries(now) } };
}

/** The draft's formatting, with these files left alone for as long as they stay as they are. */
export function settling({ formatting, changeset }: Draft, paths: string[]): z.infer<typeof Formatting> {
  const now = changeset.entries
    .filter(({ path }) => paths.includes(path))
    .map(({ path, next }) => [path, next]);
  return { ...formatting, settled: { ...formatting?.settled, ...Object.fromEntries(now) } };
}

export function changesOf(drafts: readonly Draft[]): Changeset {
  return combine(...drafts.map((draft) => draft.changeset));
}

export function authorsOf(drafts: readonly Draft[]): string[] {
  return unique(
    drafts.flatMap((draft) => [
      ...draft.authors,
      ...draft.changeset.entries.flatMap((entry) => entry.authors),
    ]),
  );
}

/** The draft's own review, if a seat other than its authors read exactly this version. */
export function standingCheck(draft: Draft): Check | undefined {
  const { review } = draft;
  if (review?.of !== versionOf(draft) || !['passed', 'disputed'].includes(review.check.outcome))
    return undefined;
  const authors = authorsOf([draft]);
  return review.check.reviewers.some((seat) => !authors.includes(seat)) ? review.check : undefined;
}

/** The draft that answers for a path. What belongs to nobody goes to the last, which builds on the others. */
export function ownerOf(drafts: readonly Draft[], path: string | undefined): Draft | undefined {
  const owns = ({ changeset, assignment, builds }: Draft): boolean =>
    changeset.entries.some((entry) => entry.path === path) ||
    (assignment.outputs ?? producedBy({ builds })).some((output) => output === path);
  return drafts.find(owns) ?? drafts.findLast((draft) => draft.changeset.entries.length > 0) ?? drafts.at(-1);
}

export function retriesOf(drafts: readonly Draft[]): number {
  return Math.max(0, ...drafts.map(({ retries = 0 }) => retries));
}

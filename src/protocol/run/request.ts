// What a person asks of a run, and what a run asks of a person.
import * as z from 'zod';
import { Team } from '../config/team.ts';
import { Hash } from '../hash-schema.ts';
import { Problem } from '../problem-schema.ts';
import { Finding } from '../work/check.ts';
import { Card } from '../work/command.ts';
import { Attachment } from './attachments.ts';
import { CommitOrder } from './commit.ts';
import { ModeOptions } from './modes.ts';

/** What a review reads. */
export const Reviewed = z.object({
  scope: z.string(),
  /** A blob. */
  patch: Hash,
  withheld: z.array(z.string()),
  /** What else changed, and is not in the patch or not all of it. `why` heads a list of such paths. */
  unread: z.array(z.object({ path: z.string(), why: z.string() })).optional(),
  /** The files of the patch that a tool wrote. */
  generated: z.array(z.string()).optional(),
  /** The part of the repository that was looked at, where that is not all of it. */
  folder: z.string().optional(),
  /** A blob of JSON: each file that the change has otherwise than the working folder, with its blob or null, and for a commit whether it is executable. */
  overlay: Hash.optional(),
  /** The files that a patch does not fit, so that seats read them as they are. */
  unpatched: z.array(z.string()).optional(),
  /** In a review of commits: the last of them, and what their authors wrote. */
  commit: z.string().optional(),
  messages: z.string().optional(),
});
export type Reviewed = z.infer<typeof Reviewed>;

/** The lead's conversation in the run before, for that seat to go on with. Each hash is a blob of JSON. */
export const CarriedSession = z.object({
  seat: z.string(),
  /** Its messages, as a `call.started` event lists them. */
  conversation: Hash,
  /** What the seat had seen, and what became of its work. */
  state: Hash,
});
export type CarriedSession = z.infer<typeof CarriedSession>;

/** Stands for the key of a carried conversation's last call. */
export const CARRIED = 'carried';

export const RunRequest = z.object({
  mode: z.string(),
  prompt: z.string(),
  options: ModeOptions,
  attachments: z.array(Attachment).optional(),
  changes: Reviewed.optional(),
  /** The finding of an earlier run that this one fixes, or whose test it offers. */
  finding: Finding.optional(),
  /** In place of `finding`, where it fixes several. */
  findings: z.array(Finding).optional(),
  /** Its name, where the start of the prompt would not do. */
  title: z.string().optional(),
  team: Team.optional(),
  /** The run that this follows on from. */
  continues: z.string().optional(),
  session: CarriedSession.optional(),
  /** The folders to read from and to save to, where they are not the project's. */
  from: z.string().optional(),
  to: z.string().optional(),
});
export type RunRequest = z.infer<typeof RunRequest>;

export const Limits = z.object({
  calls: z.int().min(1),
  repairs: z.int().min(0),
  /** Calls in one seat's conversation. A run of format 1 has no such limit until it is resumed. */
  turns: z.int().min(1).optional(),
  /** Working time in milliseconds. Time spent waiting for a person is free. */
  time: z.number().positive(),
  /** The longest that one call may take, in milliseconds. Without it, only silence ends a call. */
  timeout: z.number().positive().optional(),
  usd: z.number().min(0).optional(),
  /** How many specialists may stand in one chain below the lead. */
  depth: z.int().min(0),
  /** How many seats one panel, or one seat's specialists, may number. */
  fanout: z.int().min(1),
});
export type Limits = z.infer<typeof Limits>;

/** Something that only a person can settle. */
export const Pending = z.object({
  id: z.string(),
  kind: z.enum(['promote', 'promote_batch', 'command', 'install', 'plan', 'question', 'consent']),
  title: z.string(),
  /** What the person needs in order to decide, as Markdown. */
  detail: z.string().optional(),
  changeset: Hash.optional(),
  card: Card.optional(),
  /** The project's test command, which has not been run on the change that is on offer. */
  tests: z.string().optional(),
  /** Why an earlier approval did not go through. */
  problem: Problem.optional(),
});
export type Pending = z.infer<typeof Pending>;

/** A person's own changes to work on offer. */
export const Amendment = z.object({
  edit: z.array(z.object({ path: z.string(), text: z.string() })).default([]),
  omit: z.array(z.string()).default([]),
  /** By the numbers that `run.hunks` gives them. */
  omitHunks: z.array(z.object({ path: z.string(), hunk: z.int().min(1) })).optional(),
});
export type Amendment = z.infer<typeof Amendment>;

export const Decision = z.object({
  /** `answer` replies in words: to a question, or to send a plan or a change back. `test` asks for an offer's tests. */
  verdict: z.enum(['approve', 'deny', 'answer', 'test', 'amend']),
  /** Approves a card's command for every run in this project. */
  always: z.boolean().optional(),
  /** Allows every sandboxed command in this project. */
  allSandboxed: z.boolean().optional(),
  text: z.string().optional(),
  amendment: Amendment.optional(),
  /** With `amend`: the number of the finding whose test joins the change. */
  keep: z.number().optional(),
  /** With `amend`: the changeset of the earlier version to offer again. */
  restore: Hash.optional(),
  /** With an approval that has an `amendment`: the changeset that remains, which alone is approved. */
  selected: Hash.optional(),
  /** With the approval of a change: it is to be committed once delivered. */
  commit: CommitOrder.optional(),
  /** With the approval of a change: the project's stamp at that moment. */
  project: z.string().optional(),
  /** The host through which the person decided. */
  by: z.string(),
});
export type Decision = z.infer<typeof Decision>;

/** What a person adds when they resume work that had failed. */
export const Guidance = z.object({
  text: z.string().optional(),
  seat: z.string().optional(),
  /** The package that this is meant for. Any others that failed are simply tried again. */
  package: z.string().optional(),
  /** Those others are left as they are, until a later resume. */
  only: z.boolean().optional(),
});
export type Guidance = z.infer<typeof Guidance>;

/** What a person says to a run at work. */
export const Steer = z.object({
  id: z.string(),
  text: z.string(),
  /** The one package that it is meant for. */
  package: z.string().optional(),
});
export type Steer = z.infer<typeof Steer>;

/** A word to the owner of a run from any other process. */
export const Instruction = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('decide'), id: z.string(), decision: Decision }),
  z.object({ kind: z.literal('steer'), steer: Steer, by: z.string() }),
  z.object({ kind: z.literal('pause') }),
  z.object({ kind: z.literal('cancel') }),
]);
export type Instruction = z.infer<typeof Instruction>;

// The events of a run: the only durable truth. Run state is a fold of them.
import * as z from 'zod';
import { Roles } from '../config/config.ts';
import { Source } from '../config/web.ts';
import { Hash } from '../hash-schema.ts';
import { Problem } from '../problem-schema.ts';
import { CallUsage, Dropout, Role, SeatFailure, SeatInfo } from '../seats.ts';
import { Changeset, Entry, FileChange, Receipt } from '../work/changeset.ts';
import { Check, Finding, GateResult } from '../work/check.ts';
import { CommandSkill, RunCommands, Sandbox } from '../work/command.ts';
import { PackageState, Plan } from '../work/plan.ts';
import { CommitState } from './commit.ts';
import { Conclusion, Contest, Round } from './deliberation.ts';
import { ChosenRoute } from './modes.ts';
import { Decision, Guidance, Limits, Pending, RunRequest, Steer } from './request.ts';

export const Status = z.enum([
  'running',
  'awaiting_approval',
  'awaiting_input',
  'paused',
  'answered',
  'delivered',
  'denied',
  'refused',
  'failed',
  'cancelled',
  'undone',
]);
export type Status = z.infer<typeof Status>;

export const Ending = z.object({ status: Status.exclude(['running']), error: Problem.optional() });
export type Ending = z.infer<typeof Ending>;

export const RunStart = z.object({
  run: z.string(),
  request: RunRequest,
  roster: z.array(SeatInfo),
  /** The only seats that it may use, if the person named them. */
  seats: z.array(z.string()).optional(),
  /** Seats that the person asked for and that could not take part. */
  absent: z.array(Dropout),
  roles: Roles,
  limits: Limits,
  /** Those of the config, before any flag, so that a resume can tell what has been raised there since. */
  configLimits: Limits.optional(),
  commands: RunCommands.optional(),
  /** Panels are smaller, and seats other than the lead use their cheaper models. */
  lowQuota: z.boolean().optional(),
  /** Where the seats came from, so that a resume finds them again. */
  backend: z.enum(['configured', 'mock']),
  config: z.string().optional(),
  /** The host that began the run. */
  origin: z.string(),
  /** The coding agent that asked, as it names itself. */
  agent: z.string().optional(),
  /** A person began it, and was there to be asked. */
  attended: z.boolean().optional(),
  /** A hash of what was submitted under an idempotency key, to tell a retry from another request. */
  submission: Hash.optional(),
  /** That of the run whose conversation this one continues, which holds its stand-ins for credentials. */
  salt: z.string().optional(),
  /** It is one line-up's try at one case of an evaluation, on an old tree of the project. */
  trial: z.object({ case: z.string(), lineup: z.string() }).optional(),
});
export type RunStart = z.infer<typeof RunStart>;

/** What a run has to show: the work, and what the gates and reviewers made of it. */
export const Result = z.object({
  answer: z.string(),
  authors: z.array(z.string()),
  changeset: Changeset,
  gates: z.array(GateResult),
  check: Check,
});
export type Result = z.infer<typeof Result>;

/** What one action did to one file. A binary file, and those far down a long list, have no counts. */
export const FileEdit = FileChange.pick({ path: true, from: true }).extend({
  change: z.enum([...FileChange.shape.change.options, 'drop']),
  added: z.number().optional(),
  removed: z.number().optional(),
});
export type FileEdit = z.infer<typeof FileEdit>;

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const key = z.string();
const seat = z.string();
const inPackage = { package: z.string().optional() };
/** `input` is a hash of what the step was given; replay compares it. */
const step = { key, input: z.string() };

/** What modes tell the people watching. Replay never reads these. */
const NOTES = [
  event('route.chosen', { key, route: ChosenRoute }),
  event('panel.heard', { key, ...Round.shape }),
  event('deliberation.ended', { key, conclusion: Conclusion }),
  event('ballots.counted', { key, contest: Contest }),
  // A plan that the person edited has no seat.
  event('plan.made', { key, seat: seat.optional(), plan: Plan }),
  event('package.changed', { key, package: z.string(), state: PackageState, seat }),
  event('skill.used', {
    key,
    ...inPackage,
    seat,
    skill: z.string(),
    args: z.string(),
    ok: z.boolean(),
    source: Source.optional(),
    warning: z.string().optional(),
    /** How its refusal begins. */
    refusal: z.string().optional(),
  }),
  // The words with which a seat asked for skills.
  event('seat.remarked', { key, ...inPackage, seat, text: z.string() }),
  event('files.staged', {
    key,
    ...inPackage,
    seat,
    /** Those that differ from its session's last such event. One that changes nothing was taken back. */
    entries: z.array(Entry),
    edits: z.array(FileEdit),
  }),
  event('answer.drafted', { key, text: z.string() }),
  event('command.started', {
    key,
    /** The seat that asked for it. A gate has none. */
    seat: seat.optional(),
    skill: CommandSkill,
    command: z.string(),
    sandbox: Sandbox,
    by: z.enum(['config', 'person']),
    /** It runs without the change, to see what failed already. */
    baseline: z.boolean().optional(),
  }),
  event('command.finished', {
    key,
    command: z.string(),
    exit: z.number().nullable(),
    ending: z.string(),
    output: z.string(),
  }),
  event('reply.returned', { key, seat, reason: z.string() }),
  event('seat.dropped', { key, ...Dropout.shape }),
  event('gates.ran', {
    key,
    ...inPackage,
    authors: z.array(seat).optional(),
    changeset: Hash,
    results: z.array(GateResult),
  }),
  event('review.given', {
    key,
    ...inPackage,
    seat,
    changeset: Hash,
    verdict: z.enum(['PASS', 'FAIL']),
    findings: z.array(Finding),
  }),
  event('result.ready', { key, result: Result }),
] as const;

const Images = z.array(z.object({ hash: Hash, mediaType: z.string() })).optional();

export const EventBody = z.discriminatedUnion('type', [
  event('run.started', RunStart.shape),
  event('run.continued', {}),
  event('run.resumed', { limits: Limits, configLimits: Limits.optional(), guidance: Guidance }),
  event('run.steered', { ...Steer.shape, by: z.string() }),
  event('run.halted', { key, ...Ending.shape }),
  // `asked`: somebody paused this very run, which did not merely stop with its process.
  event('run.stopped', { ...Ending.shape, asked: z.boolean().optional() }),
  event('step.finished', {
    ...step,
    value: z.unknown().optional(),
    blob: Hash.optional(),
    /** That of the blob. */
    encoding: z.literal('gzip').optional(),
  }),
  event('call.started', {
    ...step,
    ...inPackage,
    seat,
    role: Role,
    /** The key of the call that this one continues. That call's prompt was sent again, and then `messages`. */
    after: z.string().optional(),
    system: Hash,
    /** The tools that the conversation is offered, as JSON. */
    tools: Hash.optional(),
    messages: z.array(
      z.object({
        role: z.enum(['user', 'assistant']),
        blob: Hash,
        images: Images,
        /** That of the `call.finished` event whose reply this is. */
        turn: Hash.optional(),
        /** One for each tool call of the reply before. */
        results: z
          .array(z.object({ id: z.string(), name: z.string(), ok: z.boolean(), blob: Hash, images: Images }))
          .optional(),
      }),
    ),
    warning: z.string().optional(),
    /** How many calls its conversation has had, and about how many tokens it holds. */
    progress: z.object({ turn: z.number(), tokens: z.number() }).optional(),
    /** How often the run had been steered when this was worded. */
    steers: z.number().optional(),
  }),
  event('call.finished', {
    ...step,
    seat,
    reply: Hash.optional(),
    /** The reply's tool calls, and the reply as its provider sent it, as JSON. */
    turn: Hash.optional(),
    failure: SeatFailure.optional(),
    model: z.string().optional(),
    usage: CallUsage,
    /** Something that a person should know although the call worked, a line for each. */
    warning: z.string().optional(),
    ms: z.number(),
  }),
  event('request.opened', { key, request: Pending }),
  event('request.decided', { id: z.string(), decision: Decision }),
  event('delivery.started', { key, changeset: Hash }),
  event('delivery.finished', {
    key,
    changeset: Hash,
    receipt: Receipt.optional(),
    problem: Problem.optional(),
  }),
  event('commit.finished', { commit: CommitState, problem: Problem.optional() }),
  event('undo.started', { changeset: Changeset, merged: z.array(z.string()) }),
  // `left`: the files that did not hold the change.
  event('undo.finished', { problem: Problem.optional(), left: z.array(z.string()).optional() }),
  ...NOTES,
]);
export type EventBody = z.infer<typeof EventBody>;

type WithoutKey<T> = T extends unknown ? Omit<T, 'key'> : never;
export type Note = WithoutKey<z.infer<(typeof NOTES)[number]>>;

const Envelope = z.object({
  v: z.number(),
  seq: z.number(),
  at: z.string(),
  /** Which owner wrote the line. */
  epoch: z.number(),
  prev: Hash.nullable(),
  hash: Hash,
});

export const RunEvent = z.intersection(Envelope, EventBody);
export type RunEvent = z.infer<typeof Envelope> & EventBody;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

// Run state, as a pure fold of events. Every host and the webview share this reducer.
import type { Problem } from '../problem.ts';
import type { Dropout, Role } from '../seats.ts';
import { listOf, unique } from '../text/words.ts';
import { LOW_QUOTA, type Spending, withSpending } from '../usage/spending.ts';
import { addUsage, NO_USAGE, type Usage } from '../usage/usage.ts';
import { windowIn } from '../usage/window.ts';
import { type Package, type PackageState, packageOfKey } from '../work/plan.ts';
import type { CommitState } from './commit.ts';
import type { Conclusion, Contest, Round } from './deliberation.ts';
import type { EventOf, Result, RunEvent, RunStart, Status } from './events.ts';
import type { ChosenRoute } from './modes.ts';
import type { Limits, Pending } from './request.ts';
import { type Tag, tagsOf } from './tags.ts';

export interface ActiveCall {
  key: string;
  seat: string;
  role: Role;
  package?: string;
}

/** Where the conversation of the latest call stands. `window` is the share of it that is used. */
export interface Progress extends Omit<ActiveCall, 'key'> {
  turn: number;
  window: number;
}

export interface RunState {
  start: RunStart;
  status: Status;
  error: Problem | null;
  limits: Limits;
  /** What the config said when the run last began or was resumed. */
  configLimits?: Limits;
  seq: number;
  created: string;
  updated: string;
  workedMs: number;
  usage: Usage;
  spending: Spending[];
  active: ActiveCall[];
  progress: Progress | null;
  packages: (Package & { state: PackageState })[];
  route: ChosenRoute | null;
  rounds: Round[];
  conclusion: Conclusion | null;
  tags: Tag[];
  contest: Contest | null;
  pending: Pending[];
  /** Whether some work waits for a resume. */
  halted: boolean;
  /** Guidance was given, and no call has been made since. */
  unheard: boolean;
  /** The ids of what was said to it while it worked. */
  steers: string[];
  degraded: Dropout[];
  /** What a person should know about the seats, though none dropped out. */
  warnings: string[];
  /** The answer while it is being checked. */
  draft: string | null;
  result: Result | null;
  /** The work of each package that stands refused. Until the whole has a result, the last of these is shown. */
  refusals: { package: string; result: Result }[];
  /** The delivered files that an undo found without the change. Another undo may still take them back. */
  notUndone: string[];
  /** The commit that the latest approval asked for, or that was made later. */
  commit: CommitState | null;
}

const UNHEARD =
  'Your guidance reached no seat, because their work was already done. Send the change back with it, or ask a follow-up.';

export function fold(events: readonly RunEvent[]): RunState {
  const [first] = events;
  if (first?.type !== 'run.started') throw new Error('A run begins with run.started');
  return events.reduce(reduce, begin(first));
}

function begin({ v, seq, at, epoch, prev, hash, type, ...start }: EventOf<'run.started'>): RunState {
  return {
    start,
    status: 'running',
    error: null,
    limits: start.limits,
    configLimits: start.configLimits,
    seq,
    created: at,
    updated: at,
    workedMs: 0,
    usage: NO_USAGE,
    spending: [],
    active: [],
    progress: null,
    packages: [],
    route: null,
    rounds: [],
    conclusion: null,
    tags: [],
    contest: null,
    pending: [],
    halted: false,
    unheard: false,
    steers: [],
    degraded: start.absent,
    warnings: [...(start.lowQuota ? [LOW_QUOTA] : []), ...blindSeats(start)],
    draft: null,
    result: null,
    refusals: [],
    notUndone: [],
    commit: null,
  };
}

export function reduce(state: RunState, event: RunEvent): RunState {
  const worked = state.status === 'running' && event.type !== 'run.continued' && event.at !== state.updated;
  const elapsed = worked ? Math.max(0, Date.parse(event.at) - Date.parse(state.updated)) : 0;
  const tags = tagsOf(event, state.pending);
  return {
    ...state,
    seq: event.seq,
    updated: event.at,
    workedMs: state.workedMs + elapsed,
    tags: tags.length > 0 ? unique([...state.tags, ...tags]) : state.tags,
    ...changes(state, event),
  };
}

function changes(state: RunState, event: RunEvent): Partial<RunState> {
  switch (event.type) {
    case 'run.continued':
      return { status: 'running', error: null, active: [] };
    case 'run.resumed':
      return {
        limits: event.limits,
        configLimits: event.configLimits,
        halted:
          Boolean(event.guidance.only) &&
          state.packages.some((item) => item.state === 'failed' && item.id !== event.guidance.package),
        unheard: state.unheard || Boolean(event.guidance.text),
      };
    case 'run.steered':
      return { unheard: true, steers: [...state.steers, event.id] };
    case 'run.halted':
      return { halted: true };
    case 'run.stopped': {
      const pending = isFinal(event.status) ? [] : state.pending;
      const isDone = event.status === 'answered' || pending.some(({ changeset }) => changeset);
      const warnings = withWarning(state, state.unheard && isDone ? UNHEARD : undefined);
      const draft = isDone || event.status === 'refused' ? null : state.draft;
      return { status: event.status, error: event.error ?? null, active: [], pending, warnings, draft };
    }
    case 'call.started': {
      const { key, seat, role, package: id, progress, steers = 0 } = event;
      const who = { seat, role, package: id };
      const window = (progress?.tokens ?? 0) / windowIn(state.start.roster, seat);
      return {
        active: [...state.active, { key, ...who }],
        progress: progress ? { ...who, turn: progress.turn, window: Math.min(1, window) } : state.progress,
        usage: { ...state.usage, calls: state.usage.calls + 1 },
        unheard: steers < state.steers.length,
        warnings: withWarning(state, event.warning).filter((warning) => warning !== UNHEARD),
      };
    }
    case 'call.finished':
      return {
        active: state.active.filter((call) => call.key !== event.key),
        usage: addUsage(state.usage, event.usage),
        spending: withSpending(state.spending, event),
        warnings: withWarning(state, event.warning),
      };
    case 'request.opened':
      // A new offer needs a new approval, and so a new word about its commit.
      return {
        pending: [...state.pending, event.request],
        commit: event.request.changeset ? null : state.commit,
      };
    case 'request.decided': {
      const { commit } = event.decision;
      const pending = state.pending.filter((request) => request.id !== event.id);
      return commit ? { pending, commit: { status: 'asked', ...commit } } : { pending };
    }
    case 'commit.finished':
      return { commit: event.commit, error: event.problem ?? null };
    case 'skill.used':
      return { warnings: withWarning(state, event.warning) };
    case 'route.chosen':
      return { route: event.route };
    case 'panel.heard':
      return {
        rounds: [
          ...state.rounds.filter(({ round }) => round !== event.round),
          { round: event.round, takes: event.takes },
        ],
      };
    case 'deliberation.ended':
      return { conclusion: event.conclusion };
    case 'ballots.counted':
      return { contest: event.contest };
    case 'plan.made':
      return { packages: event.plan.packages.map((item) => ({ ...item, state: 'waiting' })) };
    case 'package.changed':
      return {
        packages: state.packages.map((item) =>
          item.id === event.package ? { ...item, state: event.state, owner: event.seat } : item,
        ),
        ...(event.state !== 'failed' && withoutRefusal(state, event.package)),
      };
    case 'seat.dropped': {
      const known = state.degraded.some(({ seat, role }) => seat === event.seat && role === event.role);
      return known
        ? {}
        : { degraded: [...state.degraded, { seat: event.seat, role: event.role, reason: event.reason }] };
    }
    case 'undo.finished':
      return event.problem ? {} : undone(state, event.left);
    case 'result.ready': {
      const id = packageOfKey(event.key);
      const others = state.refusals.filter((refusal) => refusal.package !== id);
      return {
        result: event.result,
        draft: null,
        refusals: id ? [...others, { package: id, result: event.result }] : [],
      };
    }
    case 'answer.drafted':
      return { draft: event.text };
    default:
      return {};
  }
}

/** Nothing can be approved, denied or resumed after these. */
export function isFinal(status: Status): boolean {
  return ['answered', 'delivered', 'denied', 'cancelled', 'undone'].includes(status);
}

export function isResumable({ status, halted }: Pick<RunState, 'status' | 'halted'>): boolean {
  return status === 'paused' || status === 'failed' || (status === 'refused' && halted);
}

/** Whether its seats are at work, or will be again without any words of the person's. */
export function canBeSteered({ status, pending }: Pick<RunState, 'status' | 'pending'>): boolean {
  return (
    status === 'running' || (pending.length > 0 ? pending.some(({ card }) => card) : status === 'paused')
  );
}

export function needsPerson(status: Status): boolean {
  return status === 'awaiting_approval' || status === 'awaiting_input' || status === 'paused';
}

function withoutRefusal(state: RunState, id: string): Partial<RunState> {
  const refusals = state.refusals.filter((refusal) => refusal.package !== id);
  return refusals.length < state.refusals.length ? { refusals, result: refusals.at(-1)?.result ?? null } : {};
}

function undone({ warnings, notUndone, commit }: RunState, left: string[] = []): Partial<RunState> {
  const warn = (paths: string[]): string =>
    `${listOf(paths)} did not hold the change, so nothing was undone there. If the change comes back, as with another branch or a stash, undo again.`;
  const others = warnings.filter((warning) => warning !== warn(notUndone));
  const news = [
    ...(left.length > 0 ? [warn(left)] : []),
    ...(commit?.id
      ? [`The commit ${commit.id.slice(0, 8)} stays in git's history. The undo is an uncommitted change.`]
      : []),
  ];
  return { status: 'undone', error: null, notUndone: left, warnings: unique([...others, ...news]) };
}

function withWarning({ warnings }: RunState, warning: string | undefined): string[] {
  return warning ? unique([...warnings, ...warning.split('\n')]) : warnings;
}

function blindSeats({ request, roster }: RunStart): string[] {
  const blind = roster.filter(({ vision }) => !vision).map(({ id }) => id);
  const pictures = request.attachments?.filter(({ mediaType }) => mediaType).map(({ label }) => label) ?? [];
  return pictures.length > 0 && blind.length > 0
    ? [`${listOf(blind)} cannot see images, and so not ${listOf(pictures)}.`]
    : [];
}

/** Makes a run's stand-ins for credentials its own. It must never enter a prompt. */
export function saltOf({ start, created }: RunState): string {
  return start.salt ?? `${start.run}@${created}`;
}

/** Whether all that was staged before this event is in a result. */
export function endsWork(event: RunEvent): boolean {
  return (
    event.type === 'result.ready' || (event.type === 'request.opened' && Boolean(event.request.changeset))
  );
}

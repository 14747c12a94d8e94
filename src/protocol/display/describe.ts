// Runs and events in words, so that the terminal, the chat and the panel tell one story.
import { describeCommit } from '../run/commit.ts';
import type { RunEvent, Status } from '../run/events.ts';
import type { RunReport } from '../run/report.ts';
import type { Decision } from '../run/request.ts';
import type { Role } from '../seats.ts';
import { count, duration, listOf, oneLine } from '../text/words.ts';
import { describeCall, describeUsage } from '../usage/usage.ts';
import type { GateResult } from '../work/check.ts';
import { describeCheck } from './credits.ts';

export const DEMONSTRATION = 'Demonstration: offline mock seats took part. This is not the work of a model.';

export const NOT_YET_CHECKED = 'Not yet checked';

export const STATUS_LABELS: Record<Status, string> = {
  running: 'Running',
  awaiting_approval: 'Waiting for your approval',
  awaiting_input: 'Waiting for your answer',
  paused: 'Paused',
  answered: 'Answered',
  delivered: 'Delivered',
  denied: 'Denied',
  refused: 'Refused',
  failed: 'Failed',
  cancelled: 'Cancelled',
  undone: 'Undone',
};

const ACTIVITIES: Record<Role, string> = {
  router: 'choosing a route',
  lead: 'working',
  author: 'writing',
  architect: 'planning',
  reviewer: 'reviewing',
  judge: 'judging',
  panelist: 'giving its take',
  specialist: 'advising',
  consultant: 'criticising',
  arbiter: 'arbitrating',
  member: 'doing its part',
  summarizer: 'summing up its work',
  synthesizer: 'composing the answer',
};

const DECIDED: Record<Decision['verdict'], string> = {
  approve: 'Approved',
  deny: 'Denied',
  answer: 'Answered',
  test: 'Asked for the tests',
  amend: 'Changed by hand',
};

/** A review is "answered" whatever it found, and that word alone would read as a success. */
export function describeStatus({ status, check }: Pick<RunReport, 'status' | 'check'>): string {
  if (status !== 'answered' || !check?.verdict) return STATUS_LABELS[status];
  return check.reviewers.length > 0 ? `Reviewed: ${check.verdict}` : 'Nothing to review';
}

export function describeActivity(call: { seat: string; role: Role; package?: string }): string {
  const object = call.package ?? (call.role === 'reviewer' ? 'the work' : undefined);
  return `${call.seat} is ${ACTIVITIES[call.role]}${object ? ` ${object}` : ''}`;
}

export function describeGates(results: readonly GateResult[]): string {
  const tally = (['failed', 'passed', 'not_checked'] as const)
    .map((outcome) => [results.filter((result) => result.outcome === outcome).length, outcome] as const)
    .filter(([amount]) => amount > 0)
    .map(([amount, outcome]) => `${amount} ${outcome.replace('_', ' ')}`);
  return `Gates: ${tally.join(', ') || 'none apply'}`;
}

/** For a header. */
export function describeProgress({ progress, usage }: Pick<RunReport, 'progress' | 'usage'>): string {
  const where = progress && `turn ${progress.turn} · ${Math.ceil(progress.window * 100)}% of the window · `;
  return `${where ?? ''}${describeUsage(usage)}`;
}

export function describeEvent(event: RunEvent): string {
  switch (event.type) {
    case 'run.started':
      return `Started in ${event.request.mode} mode ${event.agent ? `by ${event.agent} ` : ''}from ${event.origin}, with ${listOf(event.roster.map((seat) => seat.id))}`;
    case 'run.continued':
      return 'Taken up again';
    case 'run.resumed':
      return `Resumed${event.guidance.text ? `: ${oneLine(event.guidance.text)}` : ''}`;
    case 'run.steered':
      return `Steered from ${event.by}${event.package ? `, for ${event.package}` : ''}: ${oneLine(event.text)}`;
    case 'run.halted':
    case 'run.stopped':
      return `${STATUS_LABELS[event.status]}${event.error ? `: ${oneLine(event.error.message, 200)}` : ''}`;
    case 'step.finished':
      return `Recorded ${event.key}`;
    case 'call.started':
      return describeActivity(event);
    case 'call.finished':
      return event.failure
        ? `${event.seat} failed: ${oneLine(event.failure.message, 200)}`
        : `${event.seat} replied in ${duration(event.ms)}: ${describeCall(event.usage)}`;
    case 'request.opened':
      return `Asked you: ${event.request.title}`;
    case 'request.decided':
      return `${event.decision.restore ? 'Restored an earlier version' : DECIDED[event.decision.verdict]} from ${event.decision.by}`;
    case 'delivery.started':
      return `Delivering changeset ${event.changeset.slice(0, 12)}`;
    case 'delivery.finished':
      return event.problem
        ? `Not delivered: ${event.problem.message}`
        : 'The delivered files match their hashes';
    case 'route.chosen': {
      const { mode, calls, reason } = event.route;
      return `Mode ${mode}; calls expected: ${calls}${reason ? `. ${oneLine(reason, 200)}` : ''}`;
    }
    case 'panel.heard':
      return `Round ${event.round}: heard ${listOf(event.takes.map(({ seat }) => seat))}`;
    case 'deliberation.ended':
      return `The deliberation ended: ${event.conclusion.ended}`;
    case 'ballots.counted': {
      const { ballots, standing, entries } = event.contest;
      return `${count(ballots.length, 'ballot')} counted; best first: ${standing.map((entry) => entries[entry]?.seat).join(', ') || 'none'}`;
    }
    case 'commit.finished':
      return event.problem ? oneLine(event.problem.message, 200) : describeCommit(event.commit);
    case 'undo.started':
      return `Undoing the delivery${event.merged.length > 0 ? `, keeping later edits to ${listOf(event.merged)}` : ''}`;
    case 'undo.finished':
      return event.problem ? `Not undone: ${event.problem.message}` : 'Undone';
    case 'plan.made':
      return `${event.seat ?? 'You'} planned ${listOf(event.plan.packages.map((item) => `${item.id} (${item.owner})`))}`;
    case 'package.changed':
      return `Package ${event.package}: ${event.state}`;
    case 'skill.used':
      return `${event.seat} ${event.ok ? 'used' : 'was refused'} ${event.skill} ${oneLine(event.args)}`;
    case 'seat.remarked':
      return `${event.seat} said: ${oneLine(event.text, 160)}`;
    case 'files.staged':
      return `${event.seat} staged ${oneLine(event.edits.map(({ path }) => path).join(', '))}`;
    case 'answer.drafted':
      return 'The answer is written, and not yet checked';
    case 'command.started':
      return `Running ${oneLine(event.command)}${event.baseline ? ' without the change, to compare' : ''} (sandbox: ${event.sandbox}; allowed by ${event.by === 'config' ? 'your config' : 'you'})`;
    case 'command.finished':
      return `${oneLine(event.command)} ${event.ending}`;
    case 'reply.returned':
      return `Sent back to ${event.seat}: ${oneLine(event.reason, 160)}`;
    case 'seat.dropped':
      return `${event.seat} dropped out: ${oneLine(event.reason, 200)}`;
    case 'gates.ran':
      return `${describeGates(event.results)}${event.package ? ` in ${event.package}` : ''}`;
    case 'review.given': {
      const findings = event.findings.length > 0 ? `, with ${count(event.findings.length, 'finding')}` : '';
      return `${event.seat} ${event.verdict === 'PASS' ? 'passed' : 'failed'} ${event.package ?? 'the work'}${findings}`;
    }
    case 'result.ready':
      return describeCheck(event.result.check);
  }
}

export const TESTS_NOT_RUN = 'TESTS NOT RUN';

export function testsWarning(gates: readonly GateResult[]): string | undefined {
  if (gates.some(({ gate, unasked, denied }) => (unasked && gate === 'tests') || denied))
    return TESTS_NOT_RUN;
  if (gates.some(({ unasked }) => unasked)) return 'CHECKS NOT RUN';
  const inconclusive = gates.some(({ gate, outcome }) => gate === 'tests' && outcome === 'not_checked');
  return inconclusive ? 'TESTS INCONCLUSIVE' : undefined;
}

/** What a person must not miss about a result, in a word or two each. */
export function describeWarnings({ check, gates, demonstration }: RunReport): string[] {
  const warnings = [
    check?.outcome !== 'passed' && (check?.verdict ?? check?.outcome.toUpperCase()),
    testsWarning(gates),
    gates.some(({ gate, flagged }) => gate === 'tests_kept' && flagged) && 'TESTS AFFECTED',
    demonstration && 'Demonstration',
  ];
  return warnings.filter((word) => typeof word === 'string');
}

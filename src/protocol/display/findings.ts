// A run's findings as people meet them: numbered, with what became of each and what can be done about it.
import type { TrackedCheck, TrackedFinding } from '../run/fate.ts';
import { listOf } from '../text/words.ts';
import type { Finding, GateResult } from '../work/check.ts';

export const FINDING_STATES = {
  confirmed: 'confirmed',
  unverified: 'unverified',
  minor: 'minor',
  fixed: 'confirmed and fixed',
  earlier: 'confirmed in an earlier version and not seen to be fixed',
  fixedSince: 'fixed',
  dismissed: 'dismissed',
  refuted: 'refuted',
};
export type FindingState = keyof typeof FINDING_STATES;

export interface Listed {
  /** From 1, through `check.findings` and then `check.earlier`. */
  number: number;
  finding: TrackedFinding;
  state: FindingState;
}

interface Checked {
  check: TrackedCheck | null;
  gates: GateResult[];
}

export function listFindings({ check, gates }: Checked): Listed[] {
  const { findings = [], earlier = [] } = check ?? {};
  const passes = ({ test }: Finding): boolean =>
    gates.some(
      ({ gate, command, outcome }) =>
        gate === 'reproduction' && command === test?.command && outcome === 'passed',
    );
  return [...findings, ...earlier].map((finding: TrackedFinding, at) => {
    const fate = finding.fate?.state;
    const state = fate === 'fixed' ? 'fixedSince' : fate === 'dismissed' ? fate : stateOf(finding);
    const isPast = at >= findings.length && state !== 'refuted';
    return { number: at + 1, finding, state: isPast ? (passes(finding) ? 'fixed' : 'earlier') : state };
  });
}

export function stateOf({ status, reproduced, severity }: Finding): FindingState {
  const state = status ?? (reproduced ? 'confirmed' : 'unverified');
  return state === 'unverified' && severity === 'P3' ? 'minor' : state;
}

/** The others are folded away. */
export function isOpen({ state }: Pick<Listed, 'state'>): boolean {
  return state === 'confirmed' || state === 'unverified' || state === 'minor';
}

export function describeFinding(finding: TrackedFinding, state = stateOf(finding)): string {
  const { severity, path } = finding;
  return `${severity}${path ? ` ${describePlace(finding)}` : ''}: ${describeClaim(finding, state)}`;
}

export function describePlace({ path = '', line, now }: TrackedFinding): string {
  return line ? `${path}:${now?.line ?? line}` : path;
}

export function describeClaim(finding: TrackedFinding, state: FindingState): string {
  const { claim, grounded, quote, seat, seats = [seat], trial } = finding;
  const label = state === 'minor' ? '' : `; ${FINDING_STATES[state]}`;
  // The trial of any other is of a version that is gone, or no longer matters.
  const tried = trial && (isOpen({ state }) || state === 'refuted') ? ` ${trial}` : '';
  const since = describeSince(finding);
  return `${claim} (${listOf(seats)}${quote && !grounded ? '; its quote was not found' : ''}${label})${tried}${since ? ` ${since}` : ''}`;
}

/** What has happened since its run, and no more than is known. */
export function describeSince({ fate, now }: TrackedFinding): string | undefined {
  if (fate?.state === 'dismissed') return `Your reason: ${fate.reason}`;
  if (fate?.state === 'fixing') return `The run ${fate.run} has been started to fix it.`;
  if (fate)
    return `The run ${fate.run} delivered a fix${fate.tested ? ', which passes its test' : '; no test shows that it works'}.`;
  if (!now?.changed) return undefined;
  return `${now.line ? 'Its line is no longer as it was reviewed' : 'Its file is gone'}. Nothing has checked whether that fixes it.`;
}

export function testerOf({ tester, seat }: Finding): string {
  return tester ?? seat;
}

export const FINDING_ACTIONS = {
  fixFinding: 'Fix This',
  showFix: 'Show Fix',
  keepTest: 'Keep Test',
  dismissFinding: 'Dismiss',
};
export type FindingAction = keyof typeof FINDING_ACTIONS;

interface Standing {
  status: string;
  files: { path: string }[];
  pending: { changeset?: string } | null;
}

/** Whether the work that a run's findings are about is in the project, and not merely on offer. */
export function isInProject({ status }: Pick<Standing, 'status'>): boolean {
  return status === 'answered' || status === 'delivered';
}

export function actionsOn(listed: Listed, run: Standing): FindingAction[] {
  const { finding, state } = listed;
  const { files, pending } = run;
  // A test that fails would fail an offer's gates.
  const fits =
    state === 'fixed'
      ? isInProject(run) || pending?.changeset
      : (state === 'confirmed' || state === 'fixedSince') && isInProject(run);
  const isNew = finding.test && !files.some(({ path }) => path === finding.test?.path);
  return [
    ...(isOpen(listed) && isInProject(run) && !finding.fate ? (['fixFinding'] as const) : []),
    ...(finding.fate?.run ? (['showFix'] as const) : []),
    ...(fits && isNew ? (['keepTest'] as const) : []),
    ...(isOpen(listed) ? (['dismissFinding'] as const) : []),
  ];
}

/** Those that Fix All takes. */
export function fixable(run: Checked & Standing): Listed[] {
  return listFindings(run).filter((listed) => actionsOn(listed, run).includes('fixFinding'));
}

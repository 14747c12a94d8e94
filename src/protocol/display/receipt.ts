// The few lines that say what was proved about a result, what was refuted and what is only claimed. Every host shows these.
import * as z from 'zod';
import { count, listOf, someOf, unique } from '../text/words.ts';
import { type Check, type GateResult, gateNotices, testNotices } from '../work/check.ts';
import { describeAuthors, describeCheck } from './credits.ts';
import { FINDING_STATES, type Listed, listFindings, testerOf } from './findings.ts';
import { describeTests, flakesIn, gistOf } from './receipt-tests.ts';

export const ReceiptLine = z.object({
  topic: z.enum(['check', 'tests', 'checks', 'gate', 'findings', 'unchecked', 'caveat']),
  text: z.string(),
  /** It is a reason to look before approving. */
  warning: z.boolean(),
});
export type ReceiptLine = z.infer<typeof ReceiptLine>;

/** A line with what it rests on. */
export interface BackedLine extends ReceiptLine {
  gates: GateResult[];
  findings: Listed[];
}

export interface Checked {
  answer: string | null;
  authors: string[];
  check: Check | null;
  gates: GateResult[];
  files: { path: string }[];
  packages: { checks?: string[] }[];
}

const MAX_NAMES = 5;

export function receiptOf(result: Checked): BackedLine[] {
  const { answer, authors, check, gates, files, packages } = result;
  if (!check) return [];
  // Each gate stands behind one line.
  const left = new Set(gates);
  const take = (fits: (gate: GateResult) => unknown): GateResult[] =>
    [...left].filter((gate) => fits(gate) && left.delete(gate));
  const planned = packages.flatMap(({ checks = [] }) => checks.map((command) => command.trim()));
  const tests = take(
    ({ gate, kind, tests }) =>
      ['tests', 'proof', 'tests_kept'].includes(gate) || (gate === 'check' && (kind || tests)),
  );
  const ofPlan = take(({ gate, command = '' }) => gate === 'check' && planned.includes(command));
  const checks = take(({ gate }) => gate === 'check');
  const failed = take(({ outcome }) => outcome === 'failed');
  const reproductions = take(({ gate }) => gate === 'reproduction');
  const noticed = take((gate) => gateNotices([gate]).length > 0);
  const unchecked = take(({ outcome }) => outcome === 'not_checked');

  // A review's answer is always shown with its receipt, and says some of this itself.
  const isNews = (text: string): boolean => !(check.verdict && answer?.includes(text));
  const findings = listFindings(result);
  const untried = check.untried && isNews(check.untried) ? check.untried : undefined;
  const credits = [authors.length > 0 && describeAuthors(result), describeCheck(check)].filter(Boolean);
  const lines = [
    { ...line('check', `${credits.join('. ')}.`, [...left]), warning: check.outcome !== 'passed' },
    (files.length > 0 || tests.length > 0) && line('tests', `Tests: ${describeTests(tests)}`, tests),
    ofPlan.length > 0 && line('checks', `The plan's checks: ${ofPlan.map(gistOf).join(' ')}`, ofPlan),
    (files.length > 0 || checks.length > 0) &&
      line('checks', `Types and lint: ${describeChecks(checks)}`, checks),
    failed.length > 0 && line('gate', `Failed: ${someOf(unique(failed.map(nameOf)), MAX_NAMES)}.`, failed),
    ...noticed.map((gate) => line('gate', `${headingOf(gate)}: ${gateNotices([gate])}`, [gate])),
    findings.length > 0 && {
      ...line('findings', `Findings: ${describeFindings(findings, files, untried)}`, reproductions),
      findings,
      warning: findings.some(({ state }) => ['confirmed', 'unverified', 'earlier'].includes(state)),
    },
    unchecked.length > 0 && {
      ...line('unchecked', `Not checked: ${describeUnchecked(unchecked)}.`, unchecked),
      warning: false,
    },
    ...check.caveats.filter(isNews).map((caveat) => ({ ...line('caveat', caveat, []), warning: true })),
  ];
  return lines.filter((one) => one !== false);
}

/** What an open request says beyond the receipt that is shown with it. */
export function detailBeside(detail: string | undefined, gates: GateResult[]): string | undefined {
  const said = testNotices(gates);
  const rest = detail?.split('\n\n').filter((paragraph) => !said.includes(paragraph));
  return rest?.join('\n\n') || undefined;
}

function line(topic: ReceiptLine['topic'], text: string, gates: GateResult[]): BackedLine {
  const warning = gates.some(({ outcome, flagged }) => flagged || outcome !== 'passed');
  return { topic, text, warning, gates, findings: [] };
}

function nameOf({ gate, path }: GateResult): string {
  return path ? `${gate} on ${path}` : gate;
}

function headingOf({ gate }: GateResult): string {
  return gate.charAt(0).toUpperCase() + gate.slice(1);
}

function describeChecks(checks: GateResult[]): string {
  if (checks.length === 0) return 'not run.';
  const clean = checks.filter(
    (gate) => gate.outcome === 'passed' && (!gate.flagged || flakesIn([gate]).length > 0),
  );
  const others = checks.filter((gate) => !clean.includes(gate));
  const names = listOf(clean.map(({ command }) => `\`${command}\``));
  const passed = others.length > 0 ? `${names} passed.` : `clean, by ${names}.`;
  return [...others.map(gistOf), ...(clean.length > 0 ? [passed] : []), ...flakesIn(checks)].join(' ');
}

function describeFindings(findings: Listed[], files: Checked['files'], untried?: string): string {
  const tally = Object.entries(FINDING_STATES).flatMap(([wanted, label]) => {
    const amount = findings.filter(({ state }) => state === wanted).length;
    return amount > 0 ? count(amount, label, label) : [];
  });
  const kept = findings.flatMap(({ finding }) =>
    finding.kept && files.some(({ path }) => path === finding.test?.path)
      ? `You kept ${finding.test?.path}, which ${testerOf(finding)} wrote.`
      : [],
  );
  return [`${tally.join(', ')}.`, ...kept, untried].filter(Boolean).join(' ');
}

function describeUnchecked(gates: GateResult[]): string {
  return unique(gates.map(gistOf))
    .map((reason) => {
      const names = gates.filter((gate) => gistOf(gate) === reason).map(({ path, gate }) => path ?? gate);
      const why = reason.replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase()).replace(/\.$/, '');
      return `${someOf(unique(names), MAX_NAMES)}${why && ` (${why})`}`;
    })
    .join('; ');
}

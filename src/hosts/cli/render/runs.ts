// Runs, diffs and problems as a person reads them at a terminal.
import { describeOrigin } from '../../../protocol/display/credits.ts';
import { DEMONSTRATION, describeStatus, NOT_YET_CHECKED } from '../../../protocol/display/describe.ts';
import { detailBeside } from '../../../protocol/display/receipt.ts';
import type { Problem } from '../../../protocol/problem.ts';
import { describeCommit } from '../../../protocol/run/commit.ts';
import type { RunReport, RunSummary } from '../../../protocol/run/report.ts';
import { describeDropouts } from '../../../protocol/seats.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import { describeUsage } from '../../../protocol/usage/usage.ts';
import type { Check } from '../../../protocol/work/check.ts';
import { choicesAsCommands, showCard } from './evidence.ts';
import { hanging, showProse } from './prose.ts';
import { showReceipt } from './receipt.ts';
import { inert, paint, table } from './style.ts';

export function showProblem({ message, hint }: Problem, stream?: { isTTY?: boolean }): string {
  return `${paint('red', inert(message), stream)}\n${inert(hint)}`;
}

export function showReport(report: RunReport, isUnfolded = false): string {
  const files = report.files.map(
    ({ change, path, from }) => `  ${change.padEnd(6)} ${from ? `${from} -> ` : ''}${path}`,
  );
  const answer = paragraphs(
    report.draft !== null && paint('yellow', `${NOT_YET_CHECKED}:`),
    ...[report.draft ?? report.answer, detailBeside(report.pending?.detail, report.gates)].map((text) =>
      text ? showProse(text) : false,
    ),
  );
  return paragraphs(answer, inert(files.join('\n')), showEvidence(report, isUnfolded), showStanding(report));
}

function showEvidence(report: RunReport, isUnfolded: boolean): string {
  const { demonstration, degraded, warnings, agent, origin } = report;
  const warn = (text: string): string => paint('yellow', hanging('', inert(text)));
  return [
    ...(demonstration ? [warn(DEMONSTRATION)] : []),
    ...(agent || !['cli', 'vscode'].includes(origin)
      ? [inert(`This run was ${describeOrigin(report)}`)]
      : []),
    ...(report.attachments.length > 0 ? [hanging('Given: ', inert(report.attachments.join('; ')))] : []),
    ...showReceipt(report, isUnfolded),
    ...describeDropouts(degraded).map(warn),
    ...warnings.map(warn),
  ].join('\n');
}

export function showStanding(report: RunReport): string {
  const { run, status, usage, error, pending, resumable, commit } = report;
  return [
    `${paint('bold', describeStatus(report))}  ${paint('dim', `run ${run}, ${describeUsage(usage)}`)}`,
    ...(commit?.id ? [inert(describeCommit(commit))] : []),
    ...(commit?.notes ?? []).map((note) => paint('yellow', inert(note))),
    ...(error && status !== 'cancelled' ? [showProblem(error)] : []),
    ...(pending
      ? [
          inert(`${pending.title}?`),
          ...(pending.card ? [showCard(pending.card)] : []),
          ...choicesAsCommands(run, pending).map((line) => inert(`  gang8 ${line}`)),
        ]
      : []),
    ...(resumable ? [`  gang8 resume ${run}`] : []),
  ].join('\n');
}

export function showRuns(runs: RunSummary[]): string {
  const rows = runs.map(({ run, status, mode, check, created, title, demonstration, trial }) => [
    run,
    status,
    mode,
    check ? checkInBrief(check) : '-',
    localMinute(new Date(created)),
    `${demonstration ? '(demonstration) ' : ''}${trial ? `(${trial.lineup}) ` : ''}${oneLine(title, 50)}`,
  ]);
  return table([['RUN', 'STATUS', 'MODE', 'CHECK', 'STARTED', 'REQUEST'], ...rows]);
}

function localMinute(date: Date): string {
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

function checkInBrief({ verdict, reviewers, caveats, outcome }: Check): string {
  if (!verdict || reviewers.length === 0) return outcome;
  return caveats.length > 0 ? `${verdict} (partial)` : verdict;
}

/** Into a pipe or a file it goes untouched, so that it still applies as a patch. */
export function showDiff(diff: string): string {
  if (!process.stdout.isTTY) return diff;
  const colour = (line: string): string => {
    if (/^(diff --git|--- |\+\+\+ )/.test(line)) return paint('bold', line);
    if (line.startsWith('@@')) return paint('cyan', line);
    return /^[+-]/.test(line) ? paint(line.startsWith('+') ? 'green' : 'red', line) : line;
  };
  return inert(diff).split('\n').map(colour).join('\n');
}

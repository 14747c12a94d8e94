// An evaluation at a terminal.
import {
  casesTable,
  describeEstimate,
  describePair,
  describeRecommendation,
  describeYield,
  LEGEND,
  standingsOf,
  standingsTable,
} from '../../../protocol/eval/describe.ts';
import type { EvalReport, Progress } from '../../../protocol/eval/report.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { count, listOf } from '../../../protocol/text/words.ts';
import { dollars } from '../../../protocol/usage/usage.ts';
import { hanging } from './prose.ts';
import { showProblem } from './runs.ts';
import { inert, paint, table } from './style.ts';

const BAR_CHARS = 24;

const sentence = (text: string): string => hanging('', inert(text));

export function showPlan(report: EvalReport): string {
  const { head, reasons } = describeYield(report);
  const { cases, lineups, estimate, warnings } = report;
  return paragraphs(
    table([
      ['CASE', 'TESTS', 'REQUEST'],
      ...cases.map(({ name, fail_to_pass, title }) => [name, String(fail_to_pass.length || '-'), title]),
    ]),
    [head, ...reasons.map((reason) => hanging('  ', inert(reason)))].join('\n'),
    lineups.length > 0 && inert(`Line-ups: ${listOf(lineups.map(({ lineup }) => lineup))}.`),
    lineups.length > 0 && estimate && sentence(describeEstimate(estimate)),
    warnings.map((warning) => paint('yellow', sentence(warning))).join('\n'),
  );
}

export function showEvaluation(report: EvalReport): string {
  const { pairs, recommendation, warnings, spent, error } = report;
  const hasResults = standingsOf(report).length > 0;
  return paragraphs(
    hasResults && `${table(casesTable(report))}\n${paint('dim', LEGEND)}`,
    hasResults && table(standingsTable(report)),
    pairs.map((pair) => sentence(describePair(pair))).join('\n'),
    recommendation
      ? `${sentence(describeRecommendation(recommendation))}\n  gang8 eval --show --apply`
      : undefined,
    warnings.map((warning) => paint('yellow', sentence(warning))).join('\n'),
    paint(
      'dim',
      `${spent ? `This took ${count(spent.calls, 'call')}${spent.usd === null ? '' : ` and ${dollars(spent.usd)}`}. ` : ''}\`gang8 runs --trials\` lists the runs.`,
    ),
    error ? showProblem(error) : undefined,
  );
}

export function progressBar({ done, total, text }: Progress): string {
  const filled = Math.floor((BAR_CHARS * done) / Math.max(1, total));
  return `${'█'.repeat(filled)}${'░'.repeat(BAR_CHARS - filled)}  ${inert(text)}`;
}

// An evaluation in words, for the terminal, Markdown and the editor's page alike.
import { bullets, paragraphs } from '../text/markup.ts';
import { count, duration, listOf } from '../text/words.ts';
import { dollars } from '../usage/usage.ts';
import { LEFT_OUT } from './reasons.ts';
import type { Trial } from './records.ts';
import type { Estimate, EvalReport, Pair, Recommendation, Standing } from './report.ts';

export const MARKS = { solved: '✓', unsolved: '✗', outage: '!' } as const;
export const LEGEND = '✓ solved, ✗ not solved, ! an outage of a seat, – not tried';

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function describeYield({ cases, left_out }: EvalReport): { head: string; reasons: string[] } {
  const omitted = left_out.reduce((sum, group) => sum + group.count, 0);
  return {
    head: `${count(cases.length, 'case')} of ${cases.length + omitted} looked at${omitted > 0 ? `; ${omitted} left out:` : '.'}`,
    reasons: left_out
      .toSorted((a, b) => b.count - a.count)
      .map(
        (group) => `${group.count} × ${LEFT_OUT[group.reason]}${group.example ? ` (${group.example})` : ''}`,
      ),
  };
}

export function describeEstimate({ runs, calls, usd, limit }: Estimate): string {
  if (runs === 0) return 'Every result is stored already, so nothing is spent.';
  const cost =
    usd === null
      ? 'No seat has a known price.'
      : `The seats that have a price would cost about ${dollars(usd)}.`;
  return `${count(runs, 'run')} to make, with about ${count(calls, 'call')}. ${cost} ${limit}`;
}

export function standingsOf({ lineups, earlier }: EvalReport): Standing[] {
  return [...lineups, ...earlier].filter(({ tried, outages }) => tried + outages > 0);
}

/** Its first row is the head. */
export function standingsTable(report: EvalReport): string[][] {
  const rows = standingsOf(report).map((standing) => {
    const { lineup, solved, tried, interval, usd, usd_per_solved, calls, ms, outages } = standing;
    const each = (total: number): number => total / Math.max(1, tried);
    return [
      report.earlier.includes(standing) ? `${lineup} (stored)` : lineup,
      `${solved} of ${tried}`,
      tried > 0 ? interval.map(percent).join(' to ') : '–',
      usd === null ? 'unknown' : usd_per_solved === null ? '–' : dollars(usd_per_solved),
      duration(each(ms)),
      each(calls).toFixed(1),
      String(outages),
    ];
  });
  return [
    ['Line-up', 'Solved', '95% interval', 'Cost per solved', 'Model time a case', 'Calls a case', 'Outages'],
    ...rows,
  ];
}

export function casesTable(report: EvalReport): string[][] {
  const standings = standingsOf(report);
  const markOf = ({ results }: Standing, name: string): string =>
    results[name] ? MARKS[results[name].outcome] : '–';
  return [
    ['Case', ...standings.map(({ lineup }) => lineup), 'Request'],
    ...report.cases.map(({ name, title }) => [name, ...standings.map((one) => markOf(one, name)), title]),
  ];
}

export function describePair({
  first,
  second,
  shared,
  only_first,
  only_second,
  p,
  winner,
  is_check,
}: Pair): string {
  const some = (names: string[]): string =>
    names.length > 0 ? `${names.length} (${listOf(names)})` : 'none';
  const alone = [
    only_first.length > 0 && `only ${first} solved ${some(only_first)}`,
    only_second.length > 0 && `only ${second} solved ${some(only_second)}`,
  ].filter(Boolean);
  const split = is_check
    ? `the check fixed ${some(only_second)} and broke ${some(only_first)}`
    : alone.join(', and ') || 'they differ on none';
  const chance = p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
  const verdict = winner ? `${winner} is better` : 'This sample cannot tell them apart';
  return `${first} and ${second}, on ${count(shared, 'case')}: ${split}. ${verdict} (${chance}).`;
}

/** For the run itself, whose own ending says nothing of the hidden tests. */
export function describeTrial({ lineup, outcome, detail = '' }: Trial, name: string): string {
  const verb = { solved: 'solved', unsolved: 'did not solve', outage: 'had an outage on' }[outcome];
  return `${lineup.lineup} ${verb} case ${name}, and nothing of an evaluation is delivered. ${detail}`.trim();
}

export function describeRecommendation({ lead, checker, reason }: Recommendation): string {
  return `Recommended: ${lead} leads${checker ? `, and ${checker} checks` : ''}. ${reason}`;
}

export function evalMarkdown(report: EvalReport): string {
  // A commit's message is anybody's text.
  const text = (words: string): string => words.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&]/g, '\\$&');
  const table = ([head = [], ...rows]: string[][]): string =>
    [head.map(text), head.map(() => '---'), ...rows.map((row) => row.map(text))]
      .map((row) => `| ${row.join(' | ')} |`)
      .join('\n');
  const { head, reasons } = describeYield(report);
  const { pairs, recommendation, warnings, error } = report;
  return `${paragraphs(
    '# Evaluation',
    error ? text(`Incomplete: ${error.message}`) : undefined,
    standingsOf(report).length > 0 && table(standingsTable(report)),
    bullets(pairs.map((pair) => text(describePair(pair)))),
    recommendation ? text(describeRecommendation(recommendation)) : undefined,
    ...warnings.map(text),
    '## Cases',
    table(casesTable(report)),
    LEGEND,
    head,
    bullets(reasons.map(text)),
  )}\n`;
}

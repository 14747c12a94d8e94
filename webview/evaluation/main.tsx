// The page of an evaluation: who solved what, at what cost.
import { type JSX, render } from 'preact';
import {
  describePair,
  describeRecommendation,
  describeYield,
  LEGEND,
  MARKS,
  standingsOf,
  standingsTable,
} from '../../src/protocol/eval/describe.ts';
import type { FromPage, ToPage } from '../../src/protocol/eval/page-messages.ts';
import type { EvalReport, Standing } from '../../src/protocol/eval/report.ts';
import { Table } from '../ui/table.tsx';
import { SolvedByCost } from './solved-by-cost.tsx';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };
const editor = acquireVsCodeApi();

function Page({ report }: { report: EvalReport }): JSX.Element {
  const { cases, pairs, recommendation, warnings, error } = report;
  const standings = standingsOf(report);
  const [head = [], ...rows] = standingsTable(report);
  const found = describeYield(report);
  const button = (kind: 'apply' | 'evaluate' | 'markdown', label: string, isPrimary = false): JSX.Element => (
    <button type="button" class={isPrimary ? 'primary' : ''} onClick={() => editor.postMessage({ kind })}>
      {label}
    </button>
  );
  return (
    <main>
      <h1>Evaluation</h1>
      {error && (
        <p class="notice warning">{error.message} Evaluate again to go on; nothing is paid for twice.</p>
      )}
      {recommendation && <p class="notice">{describeRecommendation(recommendation)}</p>}
      <p class="row">
        {recommendation && button('apply', 'Use These Seats', true)}
        {button('evaluate', 'Evaluate…')}
        {button('markdown', 'Open as Markdown')}
      </p>
      <h2>Line-ups</h2>
      <SolvedByCost standings={standings.filter(({ tried }) => tried > 0)} />
      <Table caption="Results" head={head} words={1} rows={rows} />
      <ul>
        {pairs.map((pair) => (
          <li key={pair.first + pair.second}>{describePair(pair)}</li>
        ))}
      </ul>
      {warnings.map((warning) => (
        <p key={warning} class="notice warning">
          {warning}
        </p>
      ))}
      <h2>Cases</h2>
      <div class="cases">
        <Table
          caption={`${LEGEND}. A mark opens its run.`}
          head={['Case', ...standings.map(({ lineup }) => lineup)]}
          words={1}
          rows={cases.map(({ name, title }) => [
            <span key={name}>
              <span class="quiet">{name}</span> {title}
            </span>,
            ...standings.map((standing) => <Mark key={standing.id} standing={standing} name={name} />),
          ])}
        />
      </div>
      <p>{found.head}</p>
      <ul>
        {found.reasons.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
    </main>
  );
}

function Mark({ standing, name }: { standing: Standing; name: string }): JSX.Element {
  const result = standing.results[name];
  if (!result) return <span class="quiet">–</span>;
  const { outcome, detail, run } = result;
  return (
    <button
      type="button"
      class={`mark ${outcome}`}
      aria-label={`${standing.lineup} on ${name}: ${outcome}`}
      title={detail ?? outcome}
      disabled={!run}
      onClick={() => run && editor.postMessage({ kind: 'open', run })}
    >
      {MARKS[outcome]}
    </button>
  );
}

window.addEventListener('message', ({ data }: MessageEvent<ToPage>) =>
  render(<Page report={data.report} />, document.body),
);
editor.postMessage({ kind: 'ready' });

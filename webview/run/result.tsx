// The answer, the files, and who checked them on what evidence.
import type { JSX } from 'preact';
import { gapWarning } from '../../src/protocol/display/review-gaps.ts';
import type { RunReport } from '../../src/protocol/run/report.ts';
import { describeDropouts } from '../../src/protocol/seats.ts';
import { Markdown } from '../ui/markdown.tsx';
import { withoutTakes } from './answer.ts';
import { Screenshot, WithCode } from './evidence.tsx';
import { Receipt, type Unfold } from './receipt.tsx';

const TONES = { passed: 'good', refused: 'error', disputed: 'warning', unchecked: 'warning' };

export function Result({ report, unfold }: { report: RunReport; unfold?: Unfold }): JSX.Element | null {
  const { answer, files, check, gates } = report;
  if (!check) return null;
  const cautions = [...describeDropouts(report.degraded), ...report.warnings];
  const isQualified = gapWarning(report) || report.receipt.some(({ warning }) => warning);
  const tone = check.outcome === 'passed' && isQualified ? 'warning' : TONES[check.outcome];
  return (
    <section>
      <h2>{report.result_of ? `Result of package ${report.result_of}` : 'Result'}</h2>
      <div class={`notice ${tone}`}>
        <Receipt report={report} check={check} unfold={unfold} />
        {cautions.map((caution) => (
          <div key={caution}>
            <WithCode text={caution} />
          </div>
        ))}
      </div>
      <Markdown text={withoutTakes(answer ?? '', report.takes)} />
      {gates.map(
        ({ screenshot, path }) => screenshot && <Screenshot key={screenshot} hash={screenshot} path={path} />,
      )}
      {files.length > 0 && (
        <ul class="files">
          {files.map(({ change, path, from }) => (
            <li key={path}>
              <span class="quiet">{change}</span> <code>{from ? `${from} → ${path}` : path}</code>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

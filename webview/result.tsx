// The answer, the files, and who checked them on what evidence.
import DOMPurify from 'dompurify';
import markdownIt from 'markdown-it';
import type { JSX } from 'preact';
import { describeCheck, describeFinding, describeGates } from '../src/protocol/describe.ts';
import type { RunReport } from '../src/protocol/report.ts';
import { listOf } from '../src/protocol/words.ts';

const markdown = markdownIt({ html: false }).disable('image');

export function Result({ report }: { report: RunReport }): JSX.Element | null {
  const { answer, files, authors, check, gates, degraded } = report;
  if (!check) return null;
  const notes = [
    ...check.findings.map(describeFinding),
    ...check.caveats,
    ...gates
      .filter(({ outcome }) => outcome === 'failed')
      .map(({ gate, path, detail }) => `The ${gate} gate failed on ${path}: ${detail}`),
    ...degraded.map(({ seat, reason }) => `${seat} dropped out: ${reason}`),
  ];
  return (
    <section>
      <h2>Result</h2>
      <div
        class={`notice ${{ passed: 'good', refused: 'error', disputed: 'warning', unchecked: 'warning' }[check.outcome]}`}
      >
        <strong>{describeCheck(check)}</strong>
        <div>
          {[`Written by ${listOf(authors)}`, gates.length > 0 && describeGates(gates)]
            .filter(Boolean)
            .join(' · ')}
        </div>
        {notes.length > 0 && (
          <ul>
            {notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        )}
      </div>
      <div class="answer" dangerouslySetInnerHTML={{ __html: toHtml(answer ?? '') }} />
      <ul class="files">
        {files.map(({ change, path, from }) => (
          <li key={path}>
            <span class="quiet">{change}</span> <code>{from ? `${from} → ${path}` : path}</code>
          </li>
        ))}
      </ul>
    </section>
  );
}

function toHtml(text: string): string {
  return DOMPurify.sanitize(markdown.render(text), {
    ALLOWED_URI_REGEXP: /^https?:/i,
    FORBID_ATTR: ['style'],
  });
}

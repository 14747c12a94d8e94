// What gates and reviewers found.
import type { ComponentChildren, JSX } from 'preact';
import { describeGates } from '../../src/protocol/display/describe.ts';
import { type Exhibit, evidenceFor } from '../../src/protocol/display/evidence.ts';
import {
  describeClaim,
  describeFinding,
  describePlace,
  isOpen,
  type Listed,
  stateOf,
} from '../../src/protocol/display/findings.ts';
import type { Finding, GateResult } from '../../src/protocol/work/check.ts';
import { send, useAnswer } from '../host.ts';

export function Findings({ findings }: { findings: Finding[] }): JSX.Element {
  return (
    <>
      {findings.map((finding) => (
        <FindingItem key={describeFinding(finding)} finding={finding} state={stateOf(finding)} />
      ))}
    </>
  );
}

export function FindingItem({
  number,
  finding,
  state,
  children,
}: Omit<Listed, 'number'> & { number?: number; children?: ComponentChildren }): JSX.Element {
  const link = number && finding.path && (
    <button
      type="button"
      class="place"
      title="Go to the line"
      onClick={() => send({ kind: 'act', action: 'openFinding', target: { finding: number } })}
    >
      {describePlace(finding)}
    </button>
  );
  const text = describeFinding(finding, state);
  const quote = finding.quote && <pre>{finding.quote}</pre>;
  const exhibits = evidenceFor(finding);
  return (
    <div class="finding">
      {isOpen({ state }) ? (
        <>
          <div>
            {link ? (
              <>
                {finding.severity} {link}: {describeClaim(finding, state)}
              </>
            ) : (
              text
            )}
          </div>
          {quote}
          {exhibits.length > 0 && (
            <details>
              <summary>Its evidence</summary>
              <Exhibits exhibits={exhibits} />
            </details>
          )}
        </>
      ) : (
        <details>
          <summary class="quiet">{text}</summary>
          {link}
          {quote}
          <Exhibits exhibits={exhibits} />
        </details>
      )}
      {children}
    </div>
  );
}

export function Exhibits({ exhibits }: { exhibits: Exhibit[] }): JSX.Element {
  return (
    <>
      {exhibits.map(({ title, text }) => (
        <div key={`${title} ${text}`}>
          <WithCode text={title} />
          {text && <pre>{text}</pre>}
        </div>
      ))}
    </>
  );
}

/** Plain text, in which what stands between backticks is code. */
export function WithCode({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text
        .split(/`([^`]+)`/)
        .map((part, index) => (index % 2 === 1 ? <code key={part}>{part}</code> : part))}
    </>
  );
}

export function Gates({ results }: { results: GateResult[] }): JSX.Element | null {
  if (results.length === 0) return null;
  return (
    <details open={results.some(({ outcome }) => outcome === 'failed')}>
      <summary>{describeGates(results)}</summary>
      <ul>
        {results.map(({ gate, path, outcome, detail }) => (
          <li key={`${gate} ${path} ${detail}`}>
            {gate} {path && <code>{path}</code>}: {outcome.replace('_', ' ')}
            {detail?.includes('\n') ? <pre>{detail}</pre> : <span class="quiet"> {detail}</span>}
          </li>
        ))}
      </ul>
    </details>
  );
}

export function Screenshot({ hash, path }: { hash: string; path?: string }): JSX.Element | null {
  const base64 = useAnswer({ kind: 'blob', hash }, (message) =>
    message.kind === 'blob' && message.hash === hash ? message.base64 : undefined,
  );
  return base64 ? (
    <img class="screenshot" src={`data:image/png;base64,${base64}`} alt={`${path}, as it ran`} />
  ) : null;
}

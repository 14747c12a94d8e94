// Where the run stands, and what the person can do about it.
import type { JSX } from 'preact';
import { DEMONSTRATION, describeActivity, STATUS_LABELS } from '../src/protocol/describe.ts';
import type { PanelAction } from '../src/protocol/panel.ts';
import type { RunReport } from '../src/protocol/report.ts';
import type { ActiveCall } from '../src/protocol/state.ts';
import { describeUsage } from '../src/protocol/usage.ts';
import { send } from './host.ts';

export function Header({ report, active }: { report: RunReport; active: ActiveCall[] }): JSX.Element {
  const { title, prompt, status, mode, run, usage, error, demonstration, pending } = report;
  return (
    <header>
      <h1>{title}</h1>
      {prompt.trim() !== title && (
        <details>
          <summary>The whole request</summary>
          <pre>{prompt}</pre>
        </details>
      )}
      <p class="standing">
        <strong class={`status ${status}`} role="status">
          {STATUS_LABELS[status]}
        </strong>
        <span class="quiet">{[mode, describeUsage(usage), `run ${run}`].join(' · ')}</span>
      </p>
      {demonstration && <p class="notice warning">{DEMONSTRATION}</p>}
      {error && <p class="notice error">{`${error.message}\n${error.hint}`}</p>}
      {active.length > 0 && <p class="activity">{active.map(describeActivity).join(' · ')}</p>}
      <p class="actions">
        {actionsOf(report).map(([action, label], index) => (
          <button
            key={action}
            type="button"
            class={index === 0 ? 'primary' : ''}
            onClick={() => send({ kind: 'act', action, id: pending?.id })}
          >
            {label}
          </button>
        ))}
      </p>
    </header>
  );
}

function actionsOf({ status, pending, resumable, changeset }: RunReport): [PanelAction, string][] {
  const actions: [PanelAction, string][] = [];
  if (changeset) actions.push(['review', pending?.changeset ? 'Review Changes' : 'Show Changes']);
  if (pending) actions.push(['approve', 'Approve'], ['deny', 'Deny']);
  if (status === 'running') actions.push(['pause', 'Stop']);
  if (resumable) actions.push(['resume', 'Resume'], ['cancel', 'Cancel Run']);
  return actions;
}

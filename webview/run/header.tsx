// Where the run stands.
import type { JSX } from 'preact';
import { describeOrigin } from '../../src/protocol/display/credits.ts';
import {
  DEMONSTRATION,
  describeProgress,
  describeStatus,
  describeWarnings,
} from '../../src/protocol/display/describe.ts';
import type { Extras } from '../../src/protocol/display/panel-messages.ts';
import { gapWarning } from '../../src/protocol/display/review-gaps.ts';
import { describeCommit } from '../../src/protocol/run/commit.ts';
import { BLIND_MODE } from '../../src/protocol/run/conversation.ts';
import type { RunReport } from '../../src/protocol/run/report.ts';
import { describeUsage } from '../../src/protocol/usage/usage.ts';
import { Action } from '../ui/action.tsx';

/** Only an answer that passed its check is shown as a success. */
function toneOf(report: RunReport): string {
  const { status, check } = report;
  if (status !== 'answered' || (check?.outcome === 'passed' && !gapWarning(report))) return status;
  return check?.verdict === 'BLOCK' ? 'refused' : '';
}

interface Props {
  report: RunReport;
  actions: Extras['actions'];
  hasUnchecked: boolean;
}

export function Header({ report, actions, hasUnchecked }: Props): JSX.Element {
  const {
    title,
    prompt,
    status,
    mode,
    route,
    run,
    usage,
    error,
    demonstration,
    resumable,
    changeset,
    pending,
  } = report;
  // The result below lists the faults of a refusal.
  const reason = error?.code === 'refused' && report.check ? error.message.split('\n')[0] : error?.message;
  const caution =
    status === 'paused' && report.agent ? `\nUnless you cancel it, ${report.agent} may resume it too.` : '';
  // The result may be a screen below Approve. A verdict and a refusal are the status already.
  const warnings =
    report.verdict || status === 'refused'
      ? [gapWarning(report) ?? []].flat()
      : describeWarnings({ ...report, demonstration: false });
  return (
    <header>
      <h1>{title}</h1>
      {prompt.trim() !== title && (
        <details>
          <summary>The whole request</summary>
          <pre>{prompt}</pre>
        </details>
      )}
      <p class="row">
        <strong class={`status ${toneOf(report)}`} role="status">
          {describeStatus(report)}
        </strong>
        {warnings.map((warning) => (
          <strong key={warning} class="status warning">
            {warning}
          </strong>
        ))}
        <span class="quiet">
          {[
            mode === BLIND_MODE ? 'blind council' : (route?.mode ?? mode),
            status === 'running' || resumable ? describeProgress(report) : describeUsage(usage),
            ...report.tags.map((tag) => tag.replaceAll('-', ' ')),
            describeOrigin(report),
            `run ${run}`,
          ]
            .filter(Boolean)
            .join(' · ')}
        </span>
      </p>
      {report.attachments.length > 0 && <p class="quiet">Given: {report.attachments.join('; ')}</p>}
      {report.commit?.status === 'made' && (
        <p class={`notice ${report.commit.notes?.length ? 'warning' : 'good'}`}>
          {[describeCommit(report.commit), ...(report.commit.notes ?? [])].join('\n')}
        </p>
      )}
      {demonstration && <p class="notice warning">{DEMONSTRATION}</p>}
      {error && (
        <p
          class={`notice ${status === 'paused' || status === 'cancelled' ? 'warning' : 'error'}`}
        >{`${reason}\n${error.hint}${caution}`}</p>
      )}
      <p class="row">
        {status === 'running' && <Action action="pause" label="Stop" />}
        {resumable && <Action action="resume" label="Resume" primary />}
        {hasUnchecked && <Action action="showChangeSoFar" label="Show the Change So Far" />}
        {changeset && !pending && !hasUnchecked && <Action action="review" label="Show Changes" />}
        {status === 'delivered' && report.commit?.status !== 'made' && (
          <Action action="commit" label="Commit…" />
        )}
        {status === 'delivered' && <Action action="undo" label="Undo" />}
        {status === 'answered' && Boolean(report.conclusion?.actions.length) && (
          <Action action="actOnPlan" label="Start as a Goal" primary />
        )}
        {status === 'answered' && !report.verdict && <Action action="decide" label="Record Decision" />}
        {resumable && <Action action="cancel" label="Cancel Run" />}
        {report.continues && <Action action="showEarlier" label="Earlier Turn" />}
        {status !== 'running' && !pending && <Action action="exportRun" label="Export…" />}
        {actions.map(({ id, title }) => (
          <Action key={id} action="runAction" contribution={id} label={title} />
        ))}
      </p>
    </header>
  );
}

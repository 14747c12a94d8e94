// A goal's packages: the graph, and the details of the one that is chosen.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EventOf } from '../../src/protocol/run/events.ts';
import type { RunReport } from '../../src/protocol/run/report.ts';
import { packageOfKey } from '../../src/protocol/work/plan.ts';
import type { Ledger } from '../ledger.ts';
import { Findings, Gates } from '../run/evidence.tsx';
import { Action } from '../ui/action.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { useTyped } from '../ui/typed.ts';
import { PackageGraph } from './package-graph.tsx';

interface Props {
  report: RunReport;
  ledger: Ledger;
}

export function Packages({ report, ledger }: Props): JSX.Element {
  const [chosen, choose] = useState<string>();
  const item =
    report.packages.find(({ id }) => id === (chosen ?? report.result_of)) ??
    report.packages.find(({ state }) => state === 'failed');
  return (
    <section>
      <h2>Packages</h2>
      <PackageGraph
        packages={report.packages}
        ledger={ledger}
        live={report.status === 'running'}
        chosen={item?.id}
        onChoose={choose}
      />
      {item && <Details key={item.id} item={item} report={report} ledger={ledger} />}
    </section>
  );
}

function Details({ item, report, ledger }: Props & { item: RunReport['packages'][number] }): JSX.Element {
  const { gates, reviews } = ledger.recordOf(item.id);
  const halt = ledger.events.findLast(
    (event): event is EventOf<'run.halted'> =>
      event.type === 'run.halted' && packageOfKey(event.key) === item.id,
  );
  // The gates and the reviews below tell of a refusal.
  const cause = item.state === 'failed' && halt?.error?.code !== 'refused' && halt?.error?.message;
  const paths = (label: string, values: string[]): JSX.Element | false =>
    values.length > 0 && (
      <p>
        {label}:{' '}
        {values.map((value) => (
          <code key={value}>{value}</code>
        ))}
      </p>
    );
  return (
    <div class="card package-details">
      <h3>
        {item.title}{' '}
        <span class="quiet">
          {item.id} · {item.owner} · {item.state}
        </span>
      </h3>
      <Markdown text={item.task} />
      {item.contract && <pre>{item.contract}</pre>}
      {paths('Files', item.outputs)}
      {paths('Checks', item.checks)}
      {cause && <p class="notice warning">{cause}</p>}
      <Gates results={gates?.results ?? []} />
      {reviews.map(({ seq, seat, verdict, findings }) => (
        <div key={seq}>
          Reviewed by {seat}: <strong>{verdict}</strong>
          <Findings findings={findings} />
        </div>
      ))}
      {item.state === 'failed' && report.resumable && (
        <Retry id={item.id} owner={item.owner} seats={ledger.state.start.roster.map(({ id }) => id)} />
      )}
    </div>
  );
}

function Retry({ id, owner, seats }: { id: string; owner: string; seats: string[] }): JSX.Element {
  const [seat, setSeat] = useState(owner);
  const [text, setText] = useTyped(`guidance ${id}`);
  return (
    <p class="row">
      <textarea
        rows={1}
        aria-label="Guidance"
        placeholder="Guidance (optional)"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <select aria-label="Owner" value={seat} onChange={({ currentTarget }) => setSeat(currentTarget.value)}>
        {seats.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <Action
        action="resume"
        label={seat === owner ? 'Retry' : 'Reassign'}
        primary
        guidance={{ package: id, only: true, seat, text: text.trim() || undefined }}
      />
    </p>
  );
}

// The run panel. It folds the same events with the same reducer as every other host.
import { type JSX, render } from 'preact';
import type { RunEvent } from '../src/protocol/events.ts';
import type { RunReport } from '../src/protocol/report.ts';
import { fold, type RunState, reduce } from '../src/protocol/state.ts';
import { AuditTrail } from './audit-trail.tsx';
import { Header } from './header.tsx';
import { listen, send } from './host.ts';
import { PackageGraph } from './package-graph.tsx';
import { Result } from './result.tsx';

interface Shown {
  report: RunReport;
  state: RunState;
  events: RunEvent[];
}

function Panel({ report, state, events }: Shown): JSX.Element {
  return (
    <main>
      <Header report={report} active={report.status === 'running' ? state.active : []} />
      {state.packages.length > 0 && (
        <PackageGraph packages={state.packages} live={report.status === 'running'} />
      )}
      <Result report={report} />
      <AuditTrail events={events} />
    </main>
  );
}

let shown: Shown | undefined;
listen((message) => {
  if (message.kind !== 'update') return;
  const { report, events } = message;
  if (events[0]?.seq === 1) shown = { report, events, state: fold(events) };
  else if (shown)
    shown = { report, events: [...shown.events, ...events], state: events.reduce(reduce, shown.state) };
  if (shown) render(<Panel {...shown} />, document.body);
});
send({ kind: 'ready' });

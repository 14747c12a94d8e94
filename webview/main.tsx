// The run panel. It folds the same events with the same reducer as every other host.
import { type JSX, render } from 'preact';
import { useState } from 'preact/hooks';
import type { Extras } from '../src/protocol/display/panel-messages.ts';
import { detailBeside } from '../src/protocol/display/receipt.ts';
import type { RunEvent } from '../src/protocol/run/events.ts';
import type { RunReport } from '../src/protocol/run/report.ts';
import { AuditTrail } from './audit/audit-trail.tsx';
import { Packages } from './graph/packages.tsx';
import { listen, remember, send } from './host.ts';
import { Ledger } from './ledger.ts';
import { Scores } from './project/scores.tsx';
import { Spending } from './project/spending.tsx';
import { Confidence } from './run/confidence.tsx';
import { Ballots, Takes } from './run/deliberation.tsx';
import { Header } from './run/header.tsx';
import type { Unfold } from './run/receipt.tsx';
import { Reply } from './run/reply.tsx';
import { Request } from './run/request.tsx';
import { Result } from './run/result.tsx';
import { SearchSuggestions } from './run/search-suggestions.tsx';
import { Sections } from './run/sections.tsx';
import { Timeline } from './run/timeline.tsx';
import { Unchecked, Work } from './run/work.tsx';

function Panel({
  report,
  ledger,
  extras,
  unfold,
}: {
  report: RunReport;
  ledger: Ledger;
  extras: Extras;
  unfold?: Unfold;
}): JSX.Element {
  const { actions, sections } = extras;
  const [selected, select] = useState<number>();
  const live = report.status === 'running';
  return (
    <main>
      <Header report={report} actions={actions} hasUnchecked={ledger.hasUnchecked} />
      {report.pending && (
        <Request
          key={report.pending.id}
          pending={{ ...report.pending, detail: detailBeside(report.pending.detail, report.gates) }}
        />
      )}
      {report.packages.length > 0 && <Packages report={report} ledger={ledger} />}
      <Work report={report} steps={ledger.steps.all} />
      {report.draft === null ? <Result report={report} unfold={unfold} /> : <Unchecked text={report.draft} />}
      <Sections sections={sections} />
      <SearchSuggestions events={ledger.events} />
      {report.rounds.some(({ takes }) => takes.length > 0) && <Takes report={report} />}
      <Confidence rounds={report.rounds} />
      {report.contest && <Ballots contest={report.contest} />}
      {ledger.spans.length > 0 && <Timeline ledger={ledger} live={live} onSelect={select} />}
      {ledger.events.length > 1 || report.seq === 1 ? (
        <AuditTrail events={ledger.events} selected={selected} onSelect={select} />
      ) : (
        <p class="quiet">Loading the audit trail…</p>
      )}
      <section class="across">
        <h2>Across this project</h2>
        <Spending />
        <Scores />
      </section>
      <Reply report={report} steps={ledger.steps.all} />
    </main>
  );
}

let ledger: Ledger | undefined;
let report: RunReport | undefined;
let extras: Extras = { actions: [], sections: [] };
let unfold: Unfold | undefined;
listen((message) => {
  if (message.kind === 'update') {
    const events: RunEvent[] = JSON.parse(new TextDecoder().decode(message.events));
    if (events[0]?.seq === 1) ledger = new Ledger(events);
    else ledger?.add(events);
    report = message.report;
    remember({ run: report.run });
  } else if (message.kind === 'extras' && JSON.stringify(message.extras) !== JSON.stringify(extras)) {
    extras = message.extras;
  } else if (message.kind === 'unfold') {
    unfold = message;
  } else return;
  if (ledger && report) render(<Panel {...{ report, ledger, extras, unfold }} />, document.body);
});
send({ kind: 'ready' });

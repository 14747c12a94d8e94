// Stays with a run until it ends or needs a person. At a terminal, that person is asked in place.
import { describeEvent, isProgress } from '../../protocol/describe.ts';
import { exitCodeOfRun, type RunReport } from '../../protocol/report.ts';
import { askInPlace } from './ask-in-place.ts';
import { showReport, showStanding } from './render.ts';
import type { Session } from './session.ts';
import { inert, paint } from './style.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** `brief` leaves out the work itself, for a person who has already seen it. Progress is shown from `after`. */
export async function follow(
  session: Session,
  begun: RunReport,
  { brief = false, after = begun.seq } = {},
): Promise<void> {
  const app = await session.app();
  let report = await watch(session, begun, after);
  let show = brief ? showStanding : showReport;

  while (session.interactive && report.pending && report.status.startsWith('awaiting')) {
    const { run, pending } = report;
    session.print(report, () => show({ ...report, pending: null }));
    const decided = await askInPlace(app, run, pending);
    show = showStanding;
    if (!decided) break;
    report = await watch(session, decided, decided.seq);
    if (report.pending || !pending.changeset) show = showReport;
  }
  session.print(report, () => show(report));
  process.exitCode = exitCodeOfRun(report);
}

/** A signal pauses the run, so that nothing that was paid for is lost. */
export async function watch(session: Session, { run }: RunReport, after: number): Promise<RunReport> {
  const app = await session.app();
  const unsubscribe = app.subscribe(run, after, {
    onEvents(events) {
      if (session.json) return;
      for (const event of events.filter(isProgress))
        process.stderr.write(`${paint('dim', inert(describeEvent(event)))}\n`);
    },
  });
  const pause = (): void => void app.close();
  for (const signal of SIGNALS) process.once(signal, pause);
  try {
    return await app.call('run.wait', { run });
  } finally {
    for (const signal of SIGNALS) process.off(signal, pause);
    unsubscribe();
  }
}

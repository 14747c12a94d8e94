// Stays with a run until it ends or needs a person. At a terminal, that person is asked in place.
import { createInterface } from 'node:readline/promises';
import type { App } from '../../app/app.ts';
import { describeEvent, isProgress } from '../../protocol/describe.ts';
import { exitCodeOfRun, type RunReport } from '../../protocol/report.ts';
import { showDiff, showReport, showStanding } from './render.ts';
import type { Session } from './session.ts';
import { inert, paint } from './style.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** `brief` leaves out the work itself, for a person who has already seen it. */
export async function follow(session: Session, begun: RunReport, { brief = false } = {}): Promise<void> {
  const app = await session.app();
  let report = await watch(session, app, begun, brief ? begun.seq : 0);
  let show = brief ? showStanding : showReport;

  while (session.interactive && report.pending && report.status.startsWith('awaiting')) {
    const { run, pending } = report;
    session.print(report, () => show({ ...report, pending: null }));
    const choice = await askInPlace(app, report);
    show = showStanding;
    if (choice === 'later') break;
    const decided = await app.call(`run.${choice}`, { run, id: pending.id });
    report = await watch(session, app, decided, decided.seq);
    if (!pending.changeset) show = showReport;
  }
  session.print(report, () => show(report));
  process.exitCode = exitCodeOfRun(report);
}

/** A signal pauses the run, so that nothing that was paid for is lost. */
async function watch(session: Session, app: App, { run }: RunReport, after: number): Promise<RunReport> {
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

async function askInPlace(app: App, { run, pending }: RunReport): Promise<'approve' | 'deny' | 'later'> {
  if (pending?.changeset) process.stdout.write(`\n${showDiff((await app.call('run.diff', { run })).diff)}\n`);
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  try {
    for (;;) {
      const question = terminal.question(
        `${inert(pending?.title ?? '')}? [a]pprove, [d]eny, or Enter to decide later: `,
      );
      const typed = (await Promise.race([question.catch(() => ''), closed])).trim().toLowerCase();
      if (typed === '') return 'later';
      if (['a', 'approve', 'y', 'yes'].includes(typed)) return 'approve';
      if (['d', 'deny'].includes(typed)) return 'deny';
    }
  } finally {
    terminal.close();
  }
}

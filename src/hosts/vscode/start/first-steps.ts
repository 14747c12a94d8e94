// Leads someone with no seat to one that works, while their request waits. Or to the demonstration.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import {
  begunSeats,
  CHECKER_COVERS,
  DEMONSTRATION_REQUEST,
  describeLoneSeat,
  describeNeed,
  NO_SEAT,
  REQUEST_KEPT,
} from '../../../protocol/display/first-steps.ts';
import type { InputOf } from '../../../protocol/operations/table.ts';
import { GangError, toProblem } from '../../../protocol/problem.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { canWork, isUsable, type SeatStatus } from '../../../protocol/seats.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import type { Projects } from '../projects.ts';
import { addSeat } from '../seats/add-seat.ts';
import { mendSeat } from '../seats/mend-seat.ts';
import { addChecker } from '../seats/seat-commands.ts';
import { editorHint } from '../ui/hints.ts';
import { reporting, withProgress } from '../ui/messages.ts';
import { startWithConsent } from './consent.ts';

const [ADD, DEMONSTRATE] = ['Add a Seat', 'Try the Demonstration'];
const MOST_NAMED = 2;

export async function startAsking(
  projects: Projects,
  app: App,
  input: InputOf<'run.start'>,
): Promise<RunReport> {
  if (input.backend === 'mock') return app.call('run.start', input);
  // A look at the seats starts programs, so later requests leave it to the run.
  if ((await app.call('run.list', {})).runs.some(({ demonstration }) => !demonstration)) {
    const begun = await startWithConsent(app, input).catch((error: unknown) => {
      if (toProblem(error).code !== 'no_seat') throw error;
    });
    if (begun) return begun;
  }
  const outcome = await getSeated(projects, app).finally(() => projects.refresh());
  if (outcome === 'demonstration') return app.call('run.start', DEMONSTRATION_REQUEST);
  return startWithConsent(app, input);
}

async function getSeated(projects: Projects, app: App): Promise<'seated' | 'demonstration'> {
  /** The seat that was last tried, if it seems ready and did not answer. */
  let silent: { id: string; detail?: string } | undefined;
  for (;;) {
    const { seats, needsChecker } = await app.call('seat.list', {});
    if (seats.some((seat) => canWork(seat) && seat.id !== silent?.id)) {
      if (needsChecker) await offerChecker(app, needsChecker);
      return 'seated';
    }
    projects.refresh();
    const begun = begunSeats(seats)
      .toSorted((a, b) => Number(b.id === silent?.id) - Number(a.id === silent?.id))
      .slice(0, MOST_NAMED);
    const needs = begun.map((seat) =>
      seat.id === silent?.id ? `${seat.id} did not answer. ${silent.detail}` : describeNeed(seat),
    );
    const chosen = await vscode.window.showInformationMessage<vscode.MessageItem & { id?: string }>(
      begun.length > 0 ? 'No model is ready.' : NO_SEAT,
      {
        modal: true,
        detail: paragraphs(...needs.map((need) => oneLine(editorHint(need), 240)), REQUEST_KEPT),
      },
      ...begun.map((seat) => ({ title: verbFor(seat), id: seat.id })),
      { title: ADD },
      { title: DEMONSTRATE },
    );
    if (!chosen)
      throw new GangError(
        'no_seat',
        'No model is ready, so nothing was sent.',
        'Add a seat, then ask again.',
      );
    if (chosen.title === DEMONSTRATE) return 'demonstration';
    await reporting(async () => {
      const id = chosen.id ?? (await addSeat(app, projects.contributions.seatKinds.all, { naming: false }));
      const seat = id && (await mendSeat(app, id));
      if (!seat || !canWork(seat)) return;
      const trying = app.call('seat.probe', { seats: [seat.id] });
      const [probe] = (await withProgress(`Trying ${seat.id} with a tiny call`, trying)).probes;
      silent = probe?.ok ? undefined : { id: seat.id, detail: probe?.detail };
    });
  }
}

function verbFor({ id, enabled, health, keyName }: SeatStatus): string {
  if (!enabled && isUsable(health)) return `Turn On ${id}`;
  if (health.state !== 'logged_out') return `Try ${id} Again`;
  return keyName ? `Store a Key for ${id}` : `Log In to ${id}`;
}

async function offerChecker(app: App, id: string): Promise<void> {
  const chosen = await vscode.window.showInformationMessage<vscode.MessageItem>(
    describeLoneSeat(id),
    { modal: true, detail: CHECKER_COVERS },
    { title: 'Add a Checker' },
    { title: 'Go On Unchecked', isCloseAffordance: true },
  );
  if (chosen && !chosen.isCloseAffordance) await reporting(() => addChecker(app));
}

// Leads someone with no seat to one that works, while their request waits. Or to the demonstration.
import {
  begunSeats,
  CHECKER_COVERS,
  commandThatMends,
  describeChecker,
  describeLoneSeat,
  describeNeed,
  EXAMPLE_ADDRESS,
  NO_SEAT,
  REQUEST_KEPT,
  SOURCES,
  type Source,
  suggestName,
  unreadySeatOf,
} from '../../../protocol/display/first-steps.ts';
import { GangError, toProblem } from '../../../protocol/problem.ts';
import type { SeatStatus } from '../../../protocol/seats.ts';
import { canWork } from '../../../protocol/seats.ts';
import { hanging } from '../render/prose.ts';
import { inert, paint } from '../render/style.ts';
import type { Session } from '../session.ts';
import { dropTypedAhead, readBeforeRun } from './read-line.ts';

const MOST_MODELS = 9;

export async function getSeated(session: Session): Promise<'seated' | 'demonstration'> {
  /** The seat that was last tried, if it seems ready and did not answer. */
  let silent: string | undefined;
  for (;;) {
    const { seats, needsChecker } = await session.call('seat.list', {});
    if (seats.some((seat) => canWork(seat) && seat.id !== silent)) {
      if (needsChecker) await offerChecker(session, needsChecker);
      return 'seated';
    }
    const begun = begunSeats(seats);
    // The editor's models are out of a terminal's reach.
    const sources = SOURCES.filter(({ settings }) => settings.kind !== 'vscode');
    await dropTypedAhead();
    say(`${paint('bold', begun.length > 0 ? 'No model is ready.' : NO_SEAT)} ${REQUEST_KEPT}`);
    list([
      ...begun.map((seat) => (seat.id === silent ? `Try ${seat.id} again` : describeNeed(seat))),
      ...sources.map(({ label, description }) => `${label} (${description})`),
    ]);
    const typed = await readBeforeRun('Which? Or [d]emonstration, which needs none, or Enter to stop: ');
    if (typed === '')
      throw new GangError(
        'no_seat',
        'No model is ready, so nothing was sent.',
        'Run `gang8 setup`, or ask again.',
      );
    if ('demonstration'.startsWith(typed.toLowerCase())) return 'demonstration';
    const chosen = [...begun, ...sources][Number(typed) - 1];
    await carryingOn(session, async () => {
      const id = chosen && ('id' in chosen ? chosen.id : await addSeat(session, chosen, seats));
      if (!id || !(await mend(session, id))) return;
      say(`Trying ${id} with a tiny call…`);
      const [probe] = (await session.call('seat.probe', { seats: [id] })).probes;
      silent = probe?.ok ? undefined : id;
      say(inert(silent ? `${id} did not answer. ${probe?.detail}` : `${id} works.`));
    });
  }
}

async function addSeat(session: Session, source: Source, seats: SeatStatus[]): Promise<string | undefined> {
  const found = unreadySeatOf(source, seats);
  if (found) return found.id;
  const settings: Record<string, string> = { ...source.settings };
  if (source.needs === 'address') {
    settings.baseUrl = await readBeforeRun(`Its address, such as ${EXAMPLE_ADDRESS}: `);
    if (!settings.baseUrl) return undefined;
  }
  if (source.needs) {
    settings.model = await pickModel(session, settings);
    if (!settings.model) return undefined;
  }
  const seat = suggestName(
    settings,
    seats.map(({ id }) => id),
  );
  say(`Added ${seat} in ${(await session.call('seat.add', { seat, settings })).config}.`);
  return seat;
}

async function pickModel(session: Session, settings: Record<string, string>): Promise<string> {
  let offer = await session.call('seat.models', { settings });
  if (offer.keyName) {
    if (!(await storeKey(session, offer.keyName))) return '';
    offer = await session.call('seat.models', { settings });
  }
  const ids = (offer.models ?? []).map(({ id }) => id);
  const shown = ids.slice(0, MOST_MODELS);
  if (ids.length === 0) say(inert(`Its models could not be listed. ${offer.problem ?? ''}`));
  else list(shown);
  const which = ids.length > shown.length ? `These are the newest of ${ids.length}. ` : '';
  const typed = await readBeforeRun(
    ids.length > 0 ? `${which}Which model? A number, or any name: ` : "The model's name: ",
  );
  return shown[Number(typed) - 1] ?? typed;
}

/** True once the seat seems ready. */
async function mend(session: Session, id: string): Promise<boolean> {
  for (;;) {
    const seat = (await session.call('seat.list', {})).seats.find((listed) => listed.id === id);
    if (!seat || canWork(seat)) return seat !== undefined;
    const command = commandThatMends(seat);
    if (!seat.enabled) await session.call('seat.enable', { seat: id, enabled: true });
    else if (command) {
      say(`In another terminal, run: ${paint('bold', command)}`);
      if (await readBeforeRun('Press Enter when that is done, or [b]ack: ')) return false;
    } else if (
      seat.health.state !== 'logged_out' ||
      !seat.keyName ||
      !(await storeKey(session, seat.keyName))
    )
      return false;
  }
}

async function storeKey(session: Session, name: string): Promise<boolean> {
  const key = await readBeforeRun(`${name}, which is not shown as you type, or Enter to go back: `, {
    secret: true,
  });
  if (key && (await session.call('seat.storeKey', { name, key })).shadowed)
    say(`The environment has ${name} too, and that wins.`);
  return key !== '';
}

async function offerChecker(session: Session, id: string): Promise<void> {
  await dropTypedAhead();
  say(`${paint('bold', describeLoneSeat(id))}\n${hanging('  ', CHECKER_COVERS)}`);
  if (!/^y/i.test(await readBeforeRun('Add it? [y]es, or Enter to go on unchecked: '))) return;
  await carryingOn(session, async () => say(describeChecker(await session.call('seat.addChecker', {}))));
}

/** A wrong address or key must not cost the person their request. */
async function carryingOn(session: Session, step: () => Promise<void>): Promise<void> {
  await step().catch((error: unknown) => {
    const { code, message } = toProblem(error);
    if (code === 'interrupted' || code === 'internal') throw error;
    session.note(message);
  });
}

function list(items: string[]): void {
  for (const [at, item] of items.entries()) say(hanging(`  ${at + 1}  `, inert(item)));
}

function say(line: string): void {
  process.stdout.write(`${line}\n`);
}

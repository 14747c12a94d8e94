// What can be done to one seat from the roster, with no config to write.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import { describeRoundTrip } from '../../../protocol/display/calling.ts';
import { describeNeed } from '../../../protocol/display/first-steps.ts';
import { GangError } from '../../../protocol/problem.ts';
import { canWork, isUsable, type SeatStatus } from '../../../protocol/seats.ts';
import { duration } from '../../../protocol/text/words.ts';
import type { Projects } from '../projects.ts';
import { registerAll, tell, warn, withProgress } from '../ui/messages.ts';
import { addSeat } from './add-seat.ts';
import { mendSeat } from './mend-seat.ts';
import { pinModel } from './pick-model.ts';
import { addChecker, storeKey } from './seat-commands.ts';

export function registerRosterCommands(projects: Projects): vscode.Disposable {
  const onSeat =
    (act: (app: App, seat: SeatStatus) => Promise<unknown>) => async (given: SeatStatus | undefined) => {
      const app = await projects.current();
      const seat = given?.health ? given : await pickSeat(app);
      if (seat) await act(app, seat).finally(() => projects.refresh());
    };
  return registerAll({
    fixSeat: onSeat((app, { id }) => fix(app, id)),
    pinModel: onSeat(pinModel),
    makeLead: onSeat(makeLead),
    setSeatKey: onSeat(setKey),
    probeSeat: onSeat(probe),
    removeSeat: onSeat(remove),
    async addSeat() {
      const app = await projects.current();
      try {
        const id = await addSeat(app, projects.contributions.seatKinds.all);
        projects.refresh();
        if (id) await fix(app, id);
      } finally {
        projects.refresh();
      }
    },
    addChecker: async () => addChecker(await projects.current()).finally(() => projects.refresh()),
  });
}

async function pickSeat(app: App): Promise<SeatStatus | undefined> {
  const items = app
    .call('seat.list', {})
    .then(({ seats }) =>
      seats.map((seat) => ({ label: seat.id, description: seat.model ?? seat.kind, seat })),
    );
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Choose a seat' }))?.seat;
}

async function fix(app: App, id: string): Promise<void> {
  const seat = await mendSeat(app, id);
  if (!seat) return;
  if (canWork(seat)) return tell(`${id} is on the roster. ${seat.health.detail ?? ''}`);
  warn(
    describeNeed(seat),
    { title: 'Look Again', command: 'gangOf8.refresh' },
    { title: 'Open Config', command: 'gangOf8.openConfig' },
  );
}

async function makeLead(app: App, seat: SeatStatus): Promise<void> {
  await app.call('seat.assign', { seat: seat.id, role: 'lead' });
  if (!isUsable(seat.health))
    warn(`${seat.id} will lead once it is ready. ${seat.health.detail ?? ''}`, {
      title: 'Fix It',
      command: 'gangOf8.fixSeat',
      arguments: [seat],
    });
}

async function setKey(app: App, { id, keyName, billing }: SeatStatus): Promise<unknown> {
  if (keyName) return storeKey(app, keyName);
  const hint =
    billing === 'subscription'
      ? 'It runs on your subscription. To pay by key instead, give it "apiKeyEnv" in the config.'
      : 'If it needs one, give it "apiKeyEnv" in the config.';
  throw new GangError('config', `${id} uses no key.`, hint);
}

async function probe(app: App, { id }: SeatStatus): Promise<void> {
  const { probes } = await withProgress(
    `Trying ${id} with a tiny call`,
    app.call('seat.probe', { seats: [id] }),
  );
  for (const tried of probes) {
    const { ok, toolWorked, ms, detail = '' } = tried;
    // Where the tool did not work, the detail says so.
    const tool = toolWorked ? `, and the tool ${describeRoundTrip(tried)}` : '';
    (toolWorked ? tell : warn)(
      ok ? `${id} answered in ${duration(ms)}${tool}. ${detail}` : `${id} did not answer. ${detail}`,
    );
  }
}

async function remove(app: App, { id }: SeatStatus): Promise<void> {
  const detail = 'Its settings leave the config. A seat that is found by itself stays in the list, unticked.';
  if (await vscode.window.showWarningMessage(`Remove ${id}?`, { modal: true, detail }, 'Remove'))
    await app.call('seat.remove', { seat: id });
}

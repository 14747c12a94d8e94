// The commands that set seats up: find a roster, store a key, try every seat.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import { describeChecker } from '../../../protocol/display/first-steps.ts';
import { GangError } from '../../../protocol/problem.ts';
import { isUsable, type Probe } from '../../../protocol/seats.ts';
import { listOf, unique } from '../../../protocol/text/words.ts';
import type { Projects } from '../projects.ts';
import { editorHint } from '../ui/hints.ts';
import { registerAll, tell, warn, withProgress } from '../ui/messages.ts';

export function registerSeatCommands(projects: Projects): vscode.Disposable {
  const changing = (command: (app: App) => Promise<unknown>) => async () =>
    command(await projects.current()).finally(() => projects.refresh());
  return registerAll({
    setUp: changing(setUp),
    storeKey: changing(storeKey),
    probeSeats: changing(probeSeats),
  });
}

const ROSTERS = { recommended: 'Recommended roster', free: 'Free roster', single: 'One seat, unchecked' };

export async function addChecker(app: App): Promise<void> {
  tell(
    describeChecker(
      await withProgress('Trying a second model with a tiny call', app.call('seat.addChecker', {})),
    ),
  );
}

async function setUp(app: App): Promise<void> {
  const { seats, probes, rosters } = await withProgress(
    'Looking for seats, and trying each with a tiny call',
    app.call('seat.propose', {}),
  );
  const proposed = rosters.map((roster) => ({
    label: ROSTERS[roster.name],
    detail: roster.seats
      .map(({ id, settings, sameFamilyAs }) => {
        const note = sameFamilyAs
          ? `${settings.model}, same family as ${sameFamilyAs}`
          : seats.find((seat) => seat.id === id)?.billing;
        return note ? `${id} (${note})` : id;
      })
      .join(', '),
    act: async () => {
      const { config } = await app.call('seat.adopt', roster);
      tell(`The roster is ${listOf(roster.seats.map(({ id }) => id))}. It is written in ${config}.`);
    },
  }));
  const unready = seats.flatMap((seat) => {
    const { id, health } = seat;
    const detail = health.detail ?? probes.find((probe) => probe.seat === id && !probe.toolWorked)?.detail;
    return detail
      ? [
          {
            label: `$(warning) ${id}`,
            detail: editorHint(detail),
            act: async () =>
              isUsable(health)
                ? warn(`${id}: ${detail}`)
                : vscode.commands.executeCommand('gangOf8.fixSeat', seat),
          },
        ]
      : [];
  });
  const key = { label: '$(key) Store a key…', act: async () => (await storeKey(app)) && setUp(app) };
  const add = {
    label: '$(add) Add a seat…',
    act: async () => vscode.commands.executeCommand('gangOf8.addSeat'),
  };
  const chosen = await vscode.window.showQuickPick([...proposed, add, key, ...unready], {
    title: 'Set Up Seats',
    placeHolder:
      rosters.length > 0
        ? 'Choose the roster to write into the config'
        : 'No seat can answer yet; each says what it needs',
    ignoreFocusOut: true,
  });
  await chosen?.act();
}

export async function storeKey(app: App, known?: string): Promise<boolean> {
  const names = (): Promise<string[]> =>
    app.call('seat.list', {}).then(({ keys }) => unique([...keys, 'OPENROUTER_API_KEY']));
  const name =
    known ??
    (await vscode.window.showQuickPick(names(), {
      title: 'Store a Key',
      placeHolder: 'Which key?',
      ignoreFocusOut: true,
    }));
  if (!name) return false;
  const prompt = "It goes into the editor's secret storage. Leave it empty to remove the stored key.";
  const key = await vscode.window.showInputBox({ title: name, prompt, password: true, ignoreFocusOut: true });
  if (key === undefined) return false;
  const { shadowed, existed } = await app.call('seat.storeKey', { name, key: key || null });
  const outcome = key ? 'Stored' : existed ? 'Removed' : 'The editor holds no key named';
  tell(`${outcome} ${name}.${shadowed ? ' The environment has it too, and that wins.' : ''}`);
  return true;
}

async function probeSeats(app: App): Promise<void> {
  const { probes } = await withProgress('Trying each seat with a tiny call', app.call('seat.probe', {}));
  const names = (some: Probe[]): string => listOf(some.map(({ seat }) => seat));
  const [answered, worked] = [probes.filter(({ ok }) => ok), probes.filter(({ toolWorked }) => toolWorked)];
  const notes = probes.flatMap(({ seat, detail }) => (detail ? `${seat}: ${detail}` : [])).join(' ');
  if (answered.length === 0) throw new GangError('no_seat', 'No seat answered.', notes);
  const others = probes.filter(({ toolWorked }) => !toolWorked);
  // A notification shows only its first words until it is opened.
  const news = [
    others.length > 0 && `The probe did not work for ${names(others)}.`,
    worked.length > 0 && `${names(worked)} answered, and used the tool.`,
    notes,
  ];
  (others.length > 0 ? warn : tell)(news.filter(Boolean).join(' '));
}

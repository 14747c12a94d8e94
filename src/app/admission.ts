// What is checked before any operation: whether this caller may ask for it.
import { OPERATIONS, type OperationName } from '../protocol/operations/table.ts';
import { GangError } from '../protocol/problem.ts';
import { BLIND_MODE } from '../protocol/run/conversation.ts';
import type { RunState } from '../protocol/run/state.ts';
import type { StoreContext } from './context.ts';
import type { Host } from './host.ts';

/** The empty folder in which a program on a seat runs. It shows where a program has dropped its environment. */
const SEAT_FOLDER = /[/\\](gang8-seat-\w+)[/\\]\1([/\\]|$)/i;

export function requireAuthority(name: OperationName, host: Host): void {
  const { authority } = OPERATIONS[name];
  if (!host.authority.includes(authority))
    throw new GangError(
      'forbidden',
      `${host.name} may not use ${name}.`,
      'Do it in the editor or at the terminal.',
    );
  if (authority === 'read' || !(host.env.GANG8_SEAT || SEAT_FOLDER.test(host.folder))) return;
  throw new GangError(
    'forbidden',
    'This process belongs to a seat of a gang at work, and a seat may neither start a gang nor steer one.',
    'Answer the request yourself. If this is no seat, unset GANG8_SEAT.',
  );
}

/** The id of the run that a caller names. A blind council's runs name their seats, so they are for people only. */
export async function admitRun(name: string, { history, host, logs, store }: StoreContext): Promise<string> {
  const run = await history.resolve(name);
  await logs.readAhead(store.run(run).log);
  if (host.authority.includes('decide') || history.state(run).start.request.mode !== BLIND_MODE) return run;
  throw new GangError(
    'forbidden',
    'That run belongs to a blind council.',
    'Read it by hat, through the council.',
  );
}

/** Its tree is gone, and to touch it would change what was measured. */
export function refuseTrial({ start }: RunState): void {
  if (!start.trial) return;
  throw new GangError(
    'not_open',
    `The run ${start.run} belongs to an evaluation, so it can only be read or deleted.`,
    'To go on with the evaluation, run `gang8 eval` again.',
  );
}

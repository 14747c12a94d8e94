// What is checked before any operation: who asks, and whether the input fits.
import { OPERATIONS, type OperationName } from '../protocol/operations.ts';
import { GangError } from '../protocol/problem.ts';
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

// The coordinator for one project. Every host reaches it through one table of operations and one subscription.

import {
  type InputOf,
  OPERATIONS,
  type OperationName,
  type OutputOf,
  type ParsedInputOf,
} from '../protocol/operations.ts';
import { GangError } from '../protocol/problem.ts';
import { createContext } from './context.ts';
import type { Listener, Unsubscribe } from './feed.ts';
import type { Host } from './host.ts';
import { control } from './operations/control.ts';
import { decisions } from './operations/decisions.ts';
import type { Handlers } from './operations/handlers.ts';
import { history } from './operations/history.ts';
import { memory } from './operations/memory.ts';
import { reading } from './operations/reading.ts';
import { seats } from './operations/seats.ts';
import { Runner } from './runner.ts';
import { settleDeliveries } from './settling.ts';

export interface App {
  /** The project, as the host named it. */
  readonly folder: string;
  /** Rejects with a `GangError` for anything that the caller can put right. */
  call<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>>;
  subscribe(run: string, after: number, listener: Listener): Unsubscribe;
  /** Hears of any change to the project's runs, by any process. */
  onChange(listener: () => void): Unsubscribe;
  /** Pauses the runs that this process is working on. */
  close(): Promise<void>;
}

const HANDLERS: Handlers = { ...control, ...decisions, ...reading, ...history, ...memory, ...seats };

export function createApp(host: Host): App {
  const context = createContext(host);
  const parts = { ...context, runner: new Runner(context) };

  return {
    async call<Name extends OperationName>(name: Name, given: InputOf<Name>): Promise<OutputOf<Name>> {
      const operation = OPERATIONS[name];
      await settleDeliveries(context);
      if (!host.authority.includes(operation.authority)) {
        throw new GangError(
          'forbidden',
          `${host.name} may not use ${name}.`,
          'Do it in the editor or at the terminal.',
        );
      }
      const parsed = operation.input.safeParse(given);
      if (!parsed.success) {
        const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
        throw new GangError('usage', faults.join('\n'), 'Correct it and try again.');
      }
      const input =
        'run' in parsed.data
          ? { ...parsed.data, run: await context.history.resolve(parsed.data.run) }
          : parsed.data;
      return HANDLERS[name](input as ParsedInputOf<Name>, parts);
    },
    folder: host.folder,
    subscribe: (run, after, listener) => context.feed.subscribe(run, after, listener),
    onChange: (listener) => context.feed.onChange(listener),
    close: () => parts.runner.close().finally(() => context.governor.close()),
  };
}

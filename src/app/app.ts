// The coordinator for one project. Every host reaches it through one table of operations and one subscription.
import { parseInput } from '../protocol/operations/input.ts';
import {
  type InputOf,
  OPERATIONS,
  type OperationName,
  type OutputOf,
  type ParsedInputOf,
} from '../protocol/operations/table.ts';
import { admitRun, refuseTrial, requireAuthority } from './admission.ts';
import { createContext, type StoreContext } from './context.ts';
import { recoverIfNeeded } from './delivery/recover-if-needed.ts';
import type { Listener, Unsubscribe } from './history/feed.ts';
import type { Host } from './host.ts';
import type { Handlers, Parts } from './operations/handlers.ts';
import { reading } from './operations/reading.ts';

export interface App {
  /** The project, as the host named it. */
  readonly folder: string;
  /** Rejects with a `GangError` for anything that the caller can put right. */
  call<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>>;
  /** The same coordinator for another caller, who never holds more authority than this one. */
  as(caller: Pick<Host, 'name' | 'authority'>): App;
  subscribe(run: string, after: number, listener: Listener): Unsubscribe;
  /** Hears of any change to the project's runs, by any process. */
  onChange(listener: () => void): Unsubscribe;
  /** Pauses the runs that this process is working on. */
  close(): Promise<void>;
}

const ON_TRIALS: OperationName[] = ['run.delete', 'run.markRead'];

export function createApp(host: Host): App {
  const context = createContext(host);
  // Loaded on first use, since a list of runs needs neither seats nor modes.
  let loading: Promise<{ handlers: Handlers; parts: Parts }> | undefined;
  const working = (): NonNullable<typeof loading> => {
    loading ??= import('./operations/working.ts').then(({ HANDLERS, startWorking }) => ({
      handlers: HANDLERS,
      parts: startWorking(context),
    }));
    return loading;
  };

  const appFor = (host: Host): App => ({
    async call<Name extends OperationName>(name: Name, given: InputOf<Name>): Promise<OutputOf<Name>> {
      const stored = { ...context, host };
      await recoverIfNeeded(stored);
      requireAuthority(name, host);
      const parsed: { run?: string } = parseInput(OPERATIONS[name].input, given) as object;
      const run = parsed.run === undefined ? undefined : await admitRun(parsed.run, stored);
      if (run && OPERATIONS[name].authority !== 'read' && !ON_TRIALS.includes(name))
        refuseTrial(context.history.state(run));
      const input = (run ? { ...parsed, run } : parsed) as ParsedInputOf<Name>;
      if (name in reading) return (reading as Handlers<OperationName, StoreContext>)[name](input, stored);
      const { handlers, parts } = await working();
      return handlers[name](input, { ...parts, host });
    },
    as({ name, authority }) {
      const narrowed = authority.filter((held) => host.authority.includes(held));
      // A proxy, since a host may read its environment and settings afresh on each use.
      const caller = { name, authority: narrowed };
      const get = (target: Host, key: keyof Host): unknown =>
        key in caller ? Reflect.get(caller, key) : target[key];
      return appFor(new Proxy(host, { get }));
    },
    folder: host.folder,
    subscribe: (run, after, listener) => context.feed.subscribe(run, after, listener),
    onChange: (listener) => context.feed.onChange(listener),
    close: async () =>
      loading?.then(({ parts }) =>
        parts.evaluator
          .stop()
          .then(() => parts.runner.close())
          .finally(() => parts.pool.close()),
      ),
  });
  return appFor(host);
}

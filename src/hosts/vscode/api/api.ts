// What `activate` returns. Other extensions hold an agent's authority: they may read and run, and never decide.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import { AGENT } from '../../../app/host.ts';
import type { InputOf, OperationName, OutputOf } from '../../../protocol/operations.ts';
import { GangError, toProblem } from '../../../protocol/problem.ts';
import type { Editor } from '../editor.ts';
import { output } from '../output.ts';
import type { CallOptions, GangApi, Operations } from './gang-of-8.d.ts';

/** Compiles only while each declared input is one that the table takes, and each declared output one that it gives. */
type Held<
  Declared extends { [Name in keyof Operations]: { input: InputOf<Name> } },
  Actual extends { [Name in keyof Operations]: Operations[Name]['output'] },
> = [Declared, Actual];
export type Conformity = Held<Operations, { [Name in keyof Operations]: OutputOf<Name> }>;
/** An optional field that the table has lost would pass the test above. */
type None<Keys extends never> = Keys;
export type Strays = None<
  {
    [Name in Exclude<keyof Operations, 'seat.list'>]: Exclude<
      keyof Operations[Name]['input'],
      keyof InputOf<Name>
    >;
  }[Exclude<keyof Operations, 'seat.list'>]
>;

export function createApi({ projects, runs }: Editor): GangApi {
  const { seatKinds, gates, actions, sections } = projects.contributions;

  async function appFor(run: unknown, folder?: string): Promise<App> {
    const app = folder
      ? projects.at(folder)
      : typeof run === 'string'
        ? projects.of(run)
        : projects.current();
    return (await app).as({ name: 'extension', authority: AGENT });
  }

  async function call(name: string, input: object, options?: CallOptions): Promise<never> {
    const { OPERATIONS } = await import('../../../protocol/operations.ts');
    if (!Object.hasOwn(OPERATIONS, name))
      throw new GangError('usage', `There is no operation "${name}".`, 'gang-of-8.d.ts lists them.');
    const app = await appFor((input as { run?: unknown } | undefined)?.run, options?.folder);
    // A copy, since reports share their parts with the coordinator's own state.
    return structuredClone(await app.call(name as OperationName, input ?? {})) as never;
  }

  return Object.freeze({
    version: 1,
    call: (name: string, input: object, options?: CallOptions) =>
      call(name, input, options).catch(asGangError),
    async subscribe(name, after, listener) {
      const app = await appFor(name).catch(asGangError);
      const { run } = await app.call('run.show', { run: name }).catch(asGangError);
      let open = true;
      const unsubscribe = app.subscribe(run, after, {
        onEvents(events) {
          for (const event of events) if (open) guarded(() => listener(structuredClone(event)));
        },
      });
      return new vscode.Disposable(() => {
        open = false;
        unsubscribe();
      });
    },
    onDidChangeRuns: (listener) => runs.onDidChange(() => guarded(listener)),
    registerSeatKind: (kind) => seatKinds.add(kind),
    registerGate: (gate) => gates.add(gate),
    registerRunAction: (action) => actions.add(action),
    registerPanelSection: (section) => sections.add(section),
  } satisfies GangApi);
}

function asGangError(error: unknown): never {
  const { code, message, hint } = toProblem(error);
  throw new GangError(code, message, hint);
}

function guarded(listen: () => unknown): void {
  void (async () => listen())().catch((error) => output().error("Another extension's listener threw", error));
}

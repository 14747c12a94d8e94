// Wires the outside to the engine's ports, for one run.
import { join } from 'node:path';
import type { RunEnvironment } from '../../engine/execution.ts';
import type { Log } from '../../engine/ports/store.ts';
import type { RunEvent } from '../../protocol/run/events.ts';
import { fold } from '../../protocol/run/state.ts';
import { openBlobs } from '../../store/blobs.ts';
import { readDismissals } from '../../store/dismissals.ts';
import { codec } from '../../workspace/codec.ts';
import { openStage } from '../../workspace/deliver/stage.ts';
import type { Context } from '../context.ts';
import { treesFolder } from '../history/trees.ts';
import { threadOf } from '../memory/thread.ts';
import { loadSetup, type Setup } from '../roster/setup.ts';
import { deliveryOf, projectOf, projectStamp } from './folders.ts';
import { KnownKeys } from './known-keys.ts';
import { machineServices } from './services.ts';

export function environmentOf(context: Context, log: Log, known?: Setup): RunEnvironment {
  const { host, store, feed, pool } = context;
  const { start } = fold(log.events.slice(0, 1));
  // Read only when needed: a broken config must not stand in the way of approving finished work.
  let loading = known && Promise.resolve(known);
  const setup = (): Promise<Setup> => {
    loading ??= loadSetup(host, start);
    return loading;
  };
  const blobs = openBlobs(store.run(start.run).blobs);
  const keys = new KnownKeys(host, start);
  const keyIn = (bytes: Uint8Array): Promise<string | undefined> => keys.heldBy(bytes);
  const concealKeys = (text: string): Promise<string> => keys.conceal(text);
  const files = { blobs, codec, keyIn, concealKeys, project: keys.guard(projectOf(context, start)) };
  const { continues } = start.request;
  const earlier = (): RunEvent[] =>
    continues ? threadOf(context, continues).flatMap(({ run }) => context.history.events(run)) : [];

  return {
    log,
    services: {
      ...files,
      projectStamp: () => projectStamp(context, start),
      dismissals: async () => (start.trial ? [] : readDismissals(store)),
      seats: pool.forRun(async () => (await setup()).lineup),
      stage: openStage(join(host.stages ?? store.stages, start.run), blobs),
      ...machineServices({
        host,
        files,
        log,
        setup,
        folder: store.run(start.run),
        trees: join(treesFolder(context), start.run),
        baselines: join(store.folder, 'baselines'),
        lender: start.trial && context.root,
        earlier,
      }),
    },
    deliver: deliveryOf(context, start, log),
    onLive: (items) => feed.show(start.run, items),
  };
}

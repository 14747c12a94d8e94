// Wires the outside to the engine's ports, for one run.
import { join } from 'node:path';
import type { Surroundings } from '../engine/execution.ts';
import type { Log } from '../engine/ports/store.ts';
import { createGates } from '../gates/gates.ts';
import { fold } from '../protocol/state.ts';
import { createSkills } from '../skills/catalogue.ts';
import { openBlobs } from '../store/blobs.ts';
import { codec } from '../workspace/codec.ts';
import { createDelivery } from '../workspace/delivery.ts';
import { openProject } from '../workspace/project.ts';
import { openStage } from '../workspace/stage.ts';
import { diskWriter } from '../workspace/writer.ts';
import type { Context } from './context.ts';
import { loadSetup, type Setup } from './setup.ts';

export function surroundingsOf(
  { host, root, home, store, feed, governor }: Context,
  log: Log,
  known?: Setup,
): Surroundings {
  const { start } = fold(log.events.slice(0, 1));
  // Read only when needed: a broken config must not stand in the way of approving finished work.
  let loading = known && Promise.resolve(known);
  const setup = (): Promise<Setup> => {
    loading ??= loadSetup(host, start);
    return loading;
  };
  const blobs = openBlobs(store.run(start.run).blobs);
  const files = { blobs, codec, project: openProject(root, home) };

  return {
    log,
    world: {
      ...files,
      bench: governor.bench(async () => (await setup()).lineup),
      stage: openStage(join(host.stages ?? store.stages, start.run), blobs),
      skills: createSkills(files),
      gates: createGates(files, host.gates),
    },
    deliver: createDelivery(root, blobs, host.writer ?? diskWriter),
    onDelta: (delta) => feed.typed(start.run, delta),
  };
}

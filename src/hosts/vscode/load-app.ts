// Every extension of a window shares one thread, so the coordinator's code is loaded in pieces with a breath between.
import { setImmediate as breathe } from 'node:timers/promises';

const PIECES = [
  () => import('../../protocol/events.ts'),
  () => import('../../protocol/operations.ts'),
  () => import('../../app/config-file.ts'),
  () => import('../../app/context.ts'),
  () => import('../../app/runner.ts'),
];

export async function loadApp(): Promise<typeof import('../../app/app.ts')> {
  for (const load of PIECES) {
    await load();
    await breathe();
  }
  return import('../../app/app.ts');
}

// Waiting for a quick disk takes a fraction of the time of asking it in the background, but holds up the event loop,
// which the editor's other extensions share. So such work rests often, and a slow disk is not waited for.
import { setImmediate as nextTurn } from 'node:timers/promises';

const STRETCH_MS = 8;
/** What one operation may take on average, and by how much all together may pass that. */
const QUICK_MS = 0.25;
const PATIENCE_MS = 25;
/** How long a disk that proved slow is taken to stay so. */
const SLOW_MS = 1000;

let restsAt = 0;
let resting: Promise<void> | undefined;
let patienceMs = PATIENCE_MS;
let slowUntil = 0;

/** Nothing, unless it is time to let other work have a turn. */
export function rest(): Promise<void> | undefined {
  if (performance.now() <= restsAt) return undefined;
  resting ??= nextTurn().then(() => {
    [resting, restsAt] = [undefined, performance.now() + STRETCH_MS];
  });
  return resting;
}

/** One operation, in its waiting form or in its background form. */
export async function quickly<T>(waiting: () => T, background: () => Promise<T>): Promise<T> {
  for (let turn = rest(); turn; turn = rest()) await turn;
  const began = performance.now();
  if (began < slowUntil) return background();
  try {
    return waiting();
  } finally {
    patienceMs = Math.min(patienceMs + QUICK_MS - (performance.now() - began), 4 * PATIENCE_MS);
    if (patienceMs < 0) [patienceMs, slowUntil] = [PATIENCE_MS, began + SLOW_MS];
  }
}

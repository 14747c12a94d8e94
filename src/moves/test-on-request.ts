// Runs the project's usual tests on a change that is on offer, because the person asked for them.
import type { Run } from '../engine/run.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';
import { assure } from './assure.ts';
import { type Offer, offerOf } from './offering.ts';
import { passesGates, runGates } from './verify.ts';

/** What is on offer afterwards. A change that fails them is repaired and reviewed again first. */
export async function testOnRequest(
  run: Run,
  { result, drafts, frame }: Offer,
  asking: number,
): Promise<Offer> {
  const options = { askForTests: asking };
  const tested = await runGates(run, { drafts, inputs: NO_CHANGES }, options);
  if (passesGates(tested)) return { drafts, frame, result: { ...result, gates: tested.gates } };
  const repaired = await offerOf(run, await assure(run, tested, options), frame);
  return { ...repaired, reason: 'It failed the tests, so it was repaired and checked again.' };
}

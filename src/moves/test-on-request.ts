// Runs the project's usual tests on a change that is on offer, because the person asked for them.
import type { Run } from '../engine/run.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';
import { assure, putOnStage, resultOf } from './assure.ts';
import type { Offer } from './offer.ts';
import { passesGates, runGates } from './verify.ts';

/** What is on offer afterwards. A change that fails them is repaired and reviewed again first. */
export function testOnRequest(run: Run, offered: Offer): Promise<Offer> {
  return run.checkpoint('tested', async (scope) => {
    const options = { askForTests: true };
    const tested = await runGates(scope, { drafts: offered.drafts, inputs: NO_CHANGES }, options);
    if (passesGates(tested)) return { ...offered, result: { ...offered.result, gates: tested.gates } };
    const checked = await assure(scope, tested, options);
    await putOnStage(scope, checked);
    return { ...offered, result: resultOf(checked), drafts: checked.drafts };
  });
}

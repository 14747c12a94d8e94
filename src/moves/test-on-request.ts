// Runs the project's usual tests on a change that is on offer, because the person asked for them.
import type { Run } from '../engine/run.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';
import { assure, putOnStage, resultOf } from './assure.ts';
import type { Offer } from './offer.ts';
import { withResearchNote } from './research.ts';
import { passesGates, runGates } from './verify.ts';

/** What is on offer afterwards. A change that fails them is repaired and reviewed again first. */
export async function testOnRequest(run: Run, { result, drafts }: Offer): Promise<Offer> {
  const options = { askForTests: true };
  const tested = await runGates(run, { drafts, inputs: NO_CHANGES }, options);
  if (passesGates(tested)) return { drafts, result: { ...result, gates: tested.gates } };
  const checked = await assure(run, tested, options);
  await putOnStage(run, checked);
  const reason = 'It failed the tests, so it was repaired and checked again.';
  return {
    drafts: checked.drafts,
    result: await withResearchNote(run, resultOf(checked)),
    reason,
  };
}

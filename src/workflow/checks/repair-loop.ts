// The one loop of gates, reviews and repairs. Work gets through only when it passes its gates and no two seats fail it.
// Otherwise the run halts with the stage intact, and a resume gives the author another try.
import type { Run } from '../../engine/run.ts';
import type { Work } from '../draft.ts';
import { guided } from '../guidance.ts';
import { followSteers } from './follow-steers.ts';
import { type Action, nextAction, type Rules, type Step } from './next-action.ts';
import { refuse } from './refusal.ts';
import { answerOf } from './result.ts';
import { type CheckedWork, concludeCheck, reviewUnread } from './review-work.ts';
import { askOwners } from './route-faults.ts';
import { type GatedWork, type GateOptions, runGates } from './run-gates.ts';

type Deed = Exclude<Action, { kind: 'offer' }>;

export function requirePassing(run: Run, work: Work, options?: GateOptions): Promise<CheckedWork> {
  // With reviews, only concluded work is offered.
  return repairLoop(run, work, { reviews: true, halts: true }, options) as Promise<CheckedWork>;
}

export function requirePassingGates(run: Run, work: Work, options?: GateOptions): Promise<GatedWork> {
  return repairLoop(run, work, { reviews: false, halts: true }, options);
}

/** The version that fails least, where the caller has other work to fall back on. */
export function tryToPassGates(run: Run, work: Work): Promise<GatedWork> {
  return repairLoop(run, work, { reviews: false, halts: false });
}

async function repairLoop(
  run: Run,
  work: Work,
  aim: Pick<Rules, 'reviews' | 'halts'>,
  options?: GateOptions,
): Promise<GatedWork> {
  // The recorded reviews of format 1 are of files that no such question has changed.
  const rules = { ...aim, repairs: run.repairs, proves: aim.reviews && run.format > 1 };
  const history: Step[] = [{ kind: 'begun', work }];
  let place = FIRST;
  for (;;) {
    const action = nextAction(history, rules);
    // Before a reviewer is paid to read it, and before a person is.
    const isDue = aim.reviews && (action.kind === 'get-review' || action.kind === 'offer');
    const steered = isDue && (await followSteers(run, `steers:${history.length}`, action.work));
    if (steered) return repairLoop(run.scope('steered'), steered, aim, options);
    if (action.kind === 'offer') return action.work;
    if (action.kind === 'gate' && aim.reviews && !work.package) {
      const text = answerOf(action.work.drafts);
      if (text) run.note(`drafted:${history.length}`, { type: 'answer.drafted', text });
    }
    place = nextPlace(place, history.at(-1) as Step, action);
    const scope = keysOf(place, rules).reduce((outer, key) => outer.scope(key), run);
    history.push(await perform(scope, action, options));
  }
}

async function perform(run: Run, action: Deed, options?: GateOptions): Promise<Step> {
  switch (action.kind) {
    case 'gate':
      return { kind: 'gated', work: await runGates(run, action.work, options) };
    case 'get-review':
      return { kind: 'reviewed', work: action.work, readings: await reviewUnread(run, action.work) };
    case 'fix': {
      const { drafts, fixes } = await askOwners(run, action.work, action.faults, action.guidance);
      return { kind: 'fixed', work: { ...action.work, drafts }, fixes };
    }
    case 'conclude':
      return {
        kind: 'concluded',
        work: await concludeCheck(run, action.work, action.readings, action.fixes),
      };
    case 'halt': {
      const guidance = await refuse(run, action.work);
      return { kind: 'resumed', work: guided(action.work, guidance.text ? [guidance.text] : []), guidance };
    }
  }
}

/** How often each thing has been done. Stored runs find their steps by these numbers. */
type Place = Record<'check' | 'verify' | 'review' | 'gates' | 'held', number>;

const FIRST: Place = { check: 1, verify: 1, review: 0, gates: 0, held: 0 };

function nextPlace(place: Place, last: Step, action: Deed): Place {
  const { check, verify, review, gates, held } = place;
  switch (action.kind) {
    case 'gate':
      if (held === 0) return place;
      return review > 0 ? { ...FIRST, check: check + 1 } : { ...FIRST, check, verify: verify + 1 };
    case 'get-review':
      return { ...place, review: review + 1, gates: 0 };
    case 'fix':
      return last.kind === 'gated' ? { ...place, gates: gates + 1 } : place;
    case 'conclude':
      return { ...place, gates: 0 };
    case 'halt':
      return { ...place, gates: 0, held: held + 1 };
  }
}

function keysOf({ check, verify, review, gates, held }: Place, { reviews, halts }: Rules): string[] {
  return [
    reviews && `check:${check}`,
    review === 0 ? halts && `verify:${verify}` : held === 0 && `review:${review}`,
    gates > 0 && `gates:${gates}`,
    held > 0 && `held:${held}`,
  ].filter((key) => key !== false);
}

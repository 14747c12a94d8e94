// The modes by name. Each says what it will cost before it spends anything.
import type { Run } from '../../engine/run.ts';
import { auto, type Choice } from '../../modes/build/auto.ts';
import { bestOfN } from '../../modes/build/best-of-n.ts';
import { consensus } from '../../modes/build/consensus.ts';
import { focused } from '../../modes/build/focused.ts';
import { GIVEN_MODE, given } from '../../modes/build/given.ts';
import { goal } from '../../modes/build/goal.ts';
import { record } from '../../modes/build/record.ts';
import { team } from '../../modes/build/team.ts';
import { blind } from '../../modes/discuss/blind.ts';
import { conclave } from '../../modes/discuss/conclave.ts';
import { consult } from '../../modes/discuss/consult.ts';
import { council } from '../../modes/discuss/council.ts';
import { direct } from '../../modes/discuss/direct.ts';
import { refine } from '../../modes/discuss/refine.ts';
import { resolve } from '../../modes/discuss/resolve.ts';
import { review } from '../../modes/discuss/review.ts';
import { panelSize } from '../../policy/roles.ts';
import { GangError } from '../../protocol/problem.ts';
import { BLIND_MODE } from '../../protocol/run/conversation.ts';
import { expectedCalls, type ModeName } from '../../protocol/run/modes.ts';
import { listOf } from '../../protocol/text/words.ts';
import type { Mode, Outcome } from '../../workflow/finish.ts';

const MODES: Record<ModeName, (run: Run, brief?: string) => Promise<Outcome>> = {
  focused,
  goal,
  council,
  'best-of-n': bestOfN,
  review,
  conclave,
  resolve,
  consult,
  refine,
  consensus,
  direct,
  auto: (run) => auto(run, follow),
};

/** These need more than a request, so they are not on the list that people choose from. */
const UNLISTED = new Map<string, Mode>([
  [BLIND_MODE, blind],
  ['team', team],
  ['record', record],
  [GIVEN_MODE, given],
]);
const NAMES = Object.keys(MODES) as ModeName[];

export function requireMode(name: string): ModeName | 'team' {
  const mode = [...NAMES, 'team' as const].find((known) => known === name);
  if (!mode) throw new GangError('usage', `There is no mode named "${name}".`, `Use ${listOf(NAMES, 'or')}.`);
  return mode;
}

export function modeNamed(name: string): Mode {
  return UNLISTED.get(name) ?? ((run) => follow(run, { mode: requireMode(name) as ModeName }));
}

function follow(run: Run, { mode, reason, brief }: Choice): Promise<Outcome> {
  const calls = expectedCalls(mode, run.roster.length, panelSize(run), run.request.options);
  run.note('route', { type: 'route.chosen', route: { mode, calls, reason } });
  return MODES[mode](run, brief);
}

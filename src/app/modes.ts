// The modes by name. Each says what it will cost before it spends anything.
import type { Run } from '../engine/run.ts';
import { auto, type Choice } from '../modes/auto.ts';
import { bestOfN } from '../modes/best-of-n.ts';
import { council } from '../modes/council.ts';
import { focused } from '../modes/focused.ts';
import { goal } from '../modes/goal.ts';
import type { Mode, Outcome } from '../moves/finish.ts';
import { panelSize } from '../policy/roles.ts';
import { GangError } from '../protocol/problem.ts';
import { expectedCalls, type ModeName } from '../protocol/routes.ts';
import { listOf } from '../protocol/words.ts';

const MODES: Record<ModeName, (run: Run, brief?: string) => Promise<Outcome>> = {
  focused,
  goal,
  council,
  'best-of-n': bestOfN,
  auto: (run) => auto(run, follow),
};

export function modeNamed(name: string): Mode {
  const names = Object.keys(MODES) as ModeName[];
  const mode = names.find((known) => known === name);
  if (!mode) throw new GangError('usage', `There is no mode named "${name}".`, `Use ${listOf(names, 'or')}.`);
  return (run) => follow(run, { mode });
}

function follow(run: Run, { mode, reason, brief }: Choice): Promise<Outcome> {
  const calls = expectedCalls(mode, run.roster.length, panelSize(run), run.request.options);
  run.note('route', { type: 'route.chosen', route: { mode, calls, reason } });
  return MODES[mode](run, brief);
}

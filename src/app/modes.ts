// The modes by name.
import { focused } from '../modes/focused.ts';
import { goal } from '../modes/goal.ts';
import type { Mode } from '../moves/finish.ts';
import { GangError } from '../protocol/problem.ts';
import { listOf } from '../protocol/words.ts';

const MODES = new Map<string, Mode>([
  ['focused', focused],
  ['goal', goal],
]);

export function modeNamed(name: string): Mode {
  const mode = MODES.get(name);
  if (!mode)
    throw new GangError(
      'usage',
      `There is no mode named "${name}".`,
      `Use ${listOf([...MODES.keys()], 'or')}.`,
    );
  return mode;
}

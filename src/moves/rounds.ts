// A bounded loop. After each block of rounds it asks the person whether to spend more.
import type { Run } from '../engine/run.ts';
import type { Problem } from '../protocol/problem.ts';
import { count } from '../protocol/words.ts';

export interface Rounds<T> {
  /** How many rounds run before the person is asked. */
  block: number;
  play(run: Run, round: number, last: T | undefined): Promise<T>;
  /** Whether further rounds would add nothing. */
  settled(last: T): boolean;
  /** Where things stand, for the person who has to decide. */
  describe(last: T): string;
}

const CHOICES = '"go on", a number of further rounds, or "compose"';

export async function rounds<T>(run: Run, { block, play, settled, describe }: Rounds<T>): Promise<T> {
  let last: T | undefined;
  for (let round = 1, allowed = block; ; round++) {
    const scope = run.scope(`round:${round}`);
    last = await play(scope, round, last);
    if (settled(last)) return last;
    if (round === allowed) allowed += await consent(scope, round, block, describe(last));
    if (round === allowed) return last;
  }
}

/** How many more rounds the person allows. Approving goes on for another block; denying composes. */
async function consent(run: Run, played: number, block: number, standing: string): Promise<number> {
  const title = `Go on for ${count(block, 'more round')}`;
  const detail = `The seats have not settled after ${count(played, 'round')}.\n\n${standing}\n\nAnswer ${CHOICES}.`;
  let problem: Problem | undefined;
  for (let attempt = 1; ; attempt++) {
    const { verdict, text = '' } = await run.wait(`consent:${attempt}`, {
      kind: 'consent',
      title,
      detail,
      problem,
    });
    if (verdict === 'deny' || /^\W*(compose|stop|no)\b/i.test(text)) return 0;
    const number = /\b\d{1,3}\b/.exec(text)?.[0];
    if (number) return Number(number);
    if (verdict === 'approve' || /^\W*(go on|continue|more|yes)\b/i.test(text)) return block;
    problem = { code: 'usage', message: `"${text}" is not one of the choices.`, hint: `Answer ${CHOICES}.` };
  }
}

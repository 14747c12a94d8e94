// One seat's verdict on something that may be too large for its window: it is read in parts, and passes only if
// every part does.
import type { Run } from '../engine/run.ts';
import type { Changeset } from '../protocol/changeset.ts';
import { readVerdict, type Verdict } from '../replies/verdict.ts';
import { type Attempt, ask, type Question } from './ask.ts';
import { Desk } from './desk.ts';
import { inParts, type Section } from './exhibit.ts';

export interface Reading extends Pick<Question<Verdict>, 'seat' | 'role' | 'package' | 'system' | 'images'> {
  sections: Section[];
  staged: Changeset;
  promptFor(part: string, place?: [index: number, total: number]): string;
}

const USUAL_WINDOW_TOKENS = 128_000;
/** Half of the window, at a cautious three characters a token; the rest is for reading around and thinking. */
const CHARS_PER_WINDOW_TOKEN = 1.5;
const SMALLEST_PART = 2000;

export async function verdictInParts(
  run: Run,
  { sections, staged, promptFor, images, ...call }: Reading,
): Promise<Attempt<Verdict>> {
  const window = run.roster.find(({ id }) => id === call.seat)?.window ?? USUAL_WINDOW_TOKENS;
  const room = window * CHARS_PER_WINDOW_TOKEN - call.system.length - promptFor('').length;
  const parts = inParts(sections, Math.max(SMALLEST_PART, room));

  const verdicts: Verdict[] = [];
  for (const [index, part] of parts.entries()) {
    const attempt = await ask(run.scope(`part:${index + 1}`), {
      ...call,
      prompt: promptFor(part, parts.length > 1 ? [index + 1, parts.length] : undefined),
      images: index === 0 && images?.length ? images : undefined,
      desk: new Desk(staged),
      corrections: 1,
      read: (reply) => readVerdict(reply.answer),
    });
    if (!attempt.ok) return attempt;
    verdicts.push(attempt.value);
  }
  const verdict = verdicts.every((part) => part.verdict === 'PASS') ? 'PASS' : 'FAIL';
  return { ok: true, value: { verdict, findings: verdicts.flatMap((part) => part.findings) } };
}

// One seat's verdict on something that may be too large for its window: it is read in parts, and passes only if
// every part does.
import type { Run } from '../engine/run.ts';
import type { Changeset } from '../protocol/changeset.ts';
import { sendBack } from '../replies/reading.ts';
import { type Claim, readVerdict, type Verdict } from '../replies/verdict.ts';
import { type Attempt, ask, type Question } from './ask.ts';
import { Desk } from './desk.ts';
import { inParts, type Section } from './exhibit.ts';

export interface ReviewOrder
  extends Pick<Question<Verdict>, 'seat' | 'role' | 'package' | 'system' | 'images'> {
  sections: Section[];
  staged: Changeset;
  /** A FAIL that points at nothing is sent back once, for where nobody else will read its prose. */
  wantsQuotes?: boolean;
  /** Told what each part found, which is worth having even if the seat is lost in a later one. */
  keep?(findings: Claim[]): void;
  promptFor(part: string, place?: [index: number, total: number]): string;
}

const USUAL_WINDOW_TOKENS = 128_000;
/** Half of the window, at a cautious three characters a token; the rest is for reading around and thinking. */
const CHARS_PER_WINDOW_TOKEN = 1.5;
const SMALLEST_PART = 2000;
const UNQUOTED =
  'Your FAIL has no finding with a path and a quote, so it cannot block. Give it again as one JSON object, with each fault in "findings".';

/** How many characters a prompt to the seat may hold. */
export function roomOf(run: Run, seat: string): number {
  return (run.roster.find(({ id }) => id === seat)?.window ?? USUAL_WINDOW_TOKENS) * CHARS_PER_WINDOW_TOKEN;
}

/** What the seat is shown, one call for each. */
export function partsOf(run: Run, { seat, system, sections, promptFor }: ReviewOrder): string[] {
  const room = roomOf(run, seat) - system.length - promptFor('').length;
  return inParts(sections, Math.max(SMALLEST_PART, room));
}

export async function verdictInParts(run: Run, order: ReviewOrder): Promise<Attempt<Verdict>> {
  const { sections, staged, promptFor, images, wantsQuotes, keep, ...call } = order;
  const parts = partsOf(run, order);

  const verdicts: Verdict[] = [];
  for (const [index, part] of parts.entries()) {
    let replies = 0;
    const attempt = await ask(run.scope(`part:${index + 1}`), {
      ...call,
      prompt: promptFor(part, parts.length > 1 ? [index + 1, parts.length] : undefined),
      images: index === 0 && images?.length ? images : undefined,
      desk: new Desk(staged),
      corrections: 1,
      read(reply) {
        const read = readVerdict(reply.answer);
        const mayAsk = ++replies === 1 && wantsQuotes;
        return mayAsk && read.ok && pointsAtNothing(read.value) ? sendBack(UNQUOTED) : read;
      },
    });
    if (!attempt.ok) return attempt;
    verdicts.push(attempt.value);
    keep?.(attempt.value.findings);
  }
  const verdict = verdicts.every((part) => part.verdict === 'PASS') ? 'PASS' : 'FAIL';
  return { ok: true, value: { verdict, findings: verdicts.flatMap((part) => part.findings) } };
}

function pointsAtNothing({ verdict, findings }: Verdict): boolean {
  return verdict === 'FAIL' && findings.every(({ path, quote }) => !path && !quote);
}

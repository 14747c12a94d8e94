// One verdict on a piece of work, from a seat that did not write it.
import type { Run } from '../engine/run.ts';
import { type Involvement, reviewersFor } from '../policy/independence.ts';
import { combine } from '../protocol/changeset.ts';
import type { Finding } from '../protocol/check.ts';
import { readVerdict, type Verdict } from '../replies/verdict.ts';
import { type Attempt, ask } from './ask.ts';
import { briefing } from './briefing.ts';
import { Desk } from './desk.ts';
import { changesOf } from './draft.ts';
import { exhibit, inParts } from './exhibit.ts';
import { ground } from './grounding.ts';
import { firstOf, noteDropouts, type SeatMiss } from './handover.ts';
import { reproduce } from './reproduce.ts';
import { picturedPages, reviewerPrompt, reviewerSystem } from './review-prompts.ts';
import type { Verified } from './verify.ts';

export type Opinion =
  { verdict: 'PASS' | 'FAIL'; seat: string; findings: Finding[] } | { verdict: 'none'; misses: SeatMiss[] };

const USUAL_WINDOW_TOKENS = 128_000;
/** Half of the window, at a cautious three characters a token; the rest is for reading around and thinking. */
const CHARS_PER_WINDOW_TOKEN = 1.5;
const SMALLEST_PART = 2000;
/** Each may cost the person a card. */
const MAX_PROOFS = 3;

/** With `disputed`, the seat is asked whether another reviewer's findings hold. */
export async function review(
  run: Run,
  work: Verified,
  who: Involvement,
  disputed?: Finding[],
): Promise<Opinion> {
  const outcome = await firstOf(run, {
    role: 'reviewer',
    seats: reviewersFor(run, who),
    attempt: (scope, seat) => readAll(scope, seat, work, disputed),
  });
  noteDropouts(run, 'reviewer', outcome.misses);
  if (!outcome.ok) return { verdict: 'none', misses: outcome.misses };

  const { seat, value } = outcome;
  const proven = value.findings
    .filter(({ test, severity }) => test && severity !== 'P3')
    .slice(0, MAX_PROOFS);
  const findings = await Promise.all(
    value.findings.map(async (claim, index) => {
      const finding = await ground(run, work, claim, seat);
      return proven.includes(claim) ? reproduce(run.scope(`finding:${index + 1}`), work, finding) : finding;
    }),
  );
  const given = { seat, verdict: value.verdict, findings };
  run.note('verdict', {
    type: 'review.given',
    package: work.package,
    changeset: changesOf(work.drafts).hash,
    ...given,
  });
  return given;
}

/** Work too large for the seat's window is read in parts, and passes only if every part does. */
async function readAll(
  run: Run,
  seat: string,
  work: Verified,
  disputed?: Finding[],
): Promise<Attempt<Verdict>> {
  const [project, sections] = await Promise.all([briefing(run), exhibit(run, work.drafts)]);
  const system = reviewerSystem(project);
  const promptFor = (part: string, place?: [number, number]): string =>
    reviewerPrompt({ project, request: run.request.prompt, work, disputed, part, place });
  const window = run.roster.find(({ id }) => id === seat)?.window ?? USUAL_WINDOW_TOKENS;
  const room = window * CHARS_PER_WINDOW_TOKEN - system.length - promptFor('').length;
  const parts = inParts(sections, Math.max(SMALLEST_PART, room));

  const images = picturedPages(work).map(({ hash }) => ({ hash, mediaType: 'image/png' }));
  const verdicts: Verdict[] = [];
  for (const [index, part] of parts.entries()) {
    const attempt = await ask(run.scope(`part:${index + 1}`), {
      seat,
      role: 'reviewer',
      package: work.package,
      system,
      prompt: promptFor(part, parts.length > 1 ? [index + 1, parts.length] : undefined),
      images: index === 0 && images.length > 0 ? images : undefined,
      desk: new Desk(combine(work.inputs, changesOf(work.drafts))),
      corrections: 1,
      read: (reply) => readVerdict(reply.answer),
    });
    if (!attempt.ok) return attempt;
    verdicts.push(attempt.value);
  }
  const verdict = verdicts.every((part) => part.verdict === 'PASS') ? 'PASS' : 'FAIL';
  return { ok: true, value: { verdict, findings: verdicts.flatMap((part) => part.findings) } };
}

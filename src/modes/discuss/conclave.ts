// Equals post a position, a confidence and whether they are done, round after round, until enough are done or a
// backstop ends it. Weak agreement earns a synthesis round, and a judge's rating of the agreement.
import { runAgent } from '../../agent/run-agent.ts';
import { AgentSession } from '../../agent/session.ts';
import { noteDropouts, trySeats } from '../../agent/try-seats.ts';
import type { Run } from '../../engine/run.ts';
import { panelOf, seatsFor, startingWith } from '../../policy/roles.ts';
import { isWidelySpread } from '../../protocol/run/deliberation.ts';
import { USUAL_ROUNDS } from '../../protocol/run/modes.ts';
import { paragraphs, tagged } from '../../protocol/text/markup.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { charter } from '../../workflow/deliberation/charter.ts';
import { synthesise } from '../../workflow/deliberation/conclusion.ts';
import { debateRound, gistOf, shareDone, showTakes } from '../../workflow/deliberation/debate.ts';
import { type Opinion, takeOf } from '../../workflow/deliberation/opinions.ts';
import { rounds } from '../../workflow/deliberation/rounds.ts';
import type { Outcome } from '../../workflow/finish.ts';
import { RATING, readRating, SYNTHESIS_ROUND } from './conclave-prompts.ts';

const WEAK_CONFIDENCE = 0.6;

export async function conclave(run: Run): Promise<Outcome> {
  const { rounds: block = USUAL_ROUNDS, threshold = 1 } = run.request.options;
  const invited = panelOf(run);
  const { last, ended, played } = await rounds<Opinion[]>(run, {
    block,
    callsPerRound: invited.length,
    play: (scope, round, last) => debateRound(scope, { round, invited, last }),
    ended: (opinions) => (shareDone(opinions) >= threshold ? 'settled' : undefined),
    gist: gistOf,
  });
  const deliberation = { name: 'Conclave', invited, ended };
  const canAffordMore = ended !== 'cost' && ended !== 'time';
  if (last.length < 2 || !canAffordMore || (ended === 'settled' && isStrong(last)))
    return synthesise(run, { ...deliberation, opinions: last });

  const opinions = await debateRound(run.scope('synthesis'), {
    round: played + 1,
    invited,
    last,
    purpose: SYNTHESIS_ROUND,
  });
  const remark = await rateAgreement(run.scope('rating'), opinions);
  return synthesise(run, { ...deliberation, opinions, remark, evidence: remark });
}

function isStrong(opinions: Opinion[]): boolean {
  return (
    !isWidelySpread(opinions.map(takeOf)) &&
    opinions.every(({ stance }) => (stance.confidence ?? 0) >= WEAK_CONFIDENCE)
  );
}

/** By a seat outside the conclave where there is one, and otherwise not by the chair. */
async function rateAgreement(run: Run, opinions: Opinion[]): Promise<string | undefined> {
  const outsiders = run.roster
    .map(({ id }) => id)
    .filter((id) => !opinions.some(({ draft }) => draft.seat === id));
  const system = paragraphs(await charter(run), RATING);
  const prompt = paragraphs(tagged('request', run.request.prompt), showTakes(opinions));
  const rated = await trySeats(run, {
    role: 'judge',
    seats: startingWith(run, run.roles.judge, ...outsiders, ...seatsFor(run, 'synthesizer').slice(1)).slice(
      0,
      2,
    ),
    attempt: (scope, seat) =>
      runAgent(scope, {
        seat,
        role: 'judge',
        system,
        prompt,
        session: new AgentSession(NO_CHANGES),
        corrections: 1,
        read: (reply) => readRating(reply.answer),
      }),
  });
  noteDropouts(run, 'judge', rated.misses);
  return rated.ok ? `${rated.seat} rates the agreement as ${rated.value}` : undefined;
}

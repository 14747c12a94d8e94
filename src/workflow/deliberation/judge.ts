// Blind ranking: judges see the work without its authors, and code counts their ballots.
import { panel } from '../../agent/panel.ts';
import { projectContext } from '../../agent/project-context.ts';
import { runAgent } from '../../agent/run-agent.ts';
import { AgentSession } from '../../agent/session.ts';
import type { Attempt } from '../../agent/task.ts';
import type { Run } from '../../engine/run.ts';
import { countBallots, type Entrant, seatJudges } from '../../policy/ballots.ts';
import type { Ballot, Contest } from '../../protocol/run/deliberation.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import type { GateResult } from '../../protocol/work/check.ts';
import { readBallot } from '../../replies/decisions/ballot.ts';
import { BALLOT_TOOL } from '../../replies/decisions/tools.ts';
import { authorsOf, type Draft, versionOf } from '../draft.ts';
import { guidanceOf } from '../guidance.ts';
import { renderForReview, showSections } from '../review/render-for-review.ts';
import { judgePrompt, judgeSystem } from './judge-prompts.ts';

export interface Candidate {
  draft: Draft;
  gates: GateResult[];
  /** Why it is out of the running, if it is. Judges never see it. */
  out?: string;
}

/** `excluded` are seats that have just failed, and are not worth asking. */
export async function judge(run: Run, candidates: Candidate[], excluded: string[]): Promise<Contest> {
  const entrants = entrantsOf(candidates);
  const sittings = seatJudges(run, entrants, excluded).slice(0, run.limits.fanout);
  const answers = await panel(run, {
    role: 'judge',
    seats: sittings.map((deliberation) => deliberation.judge),
    attempt: (scope, seat, place) => castBallot(scope, seat, sittings[place]?.shown ?? [], candidates),
  });
  const ballots = answers.map(({ value }) => value);
  const contest = {
    entries: candidates.map(({ draft, out }) => ({ seat: draft.seat, out })),
    ballots,
    standing: countBallots(
      entrants.map(({ entry }) => entry),
      ballots,
    ),
  };
  run.note('counted', { type: 'ballots.counted', contest });
  return contest;
}

/** Identical work enters once: there is nothing to choose between. */
function entrantsOf(candidates: Candidate[]): Entrant[] {
  const entrants = new Map<string, Entrant>();
  for (const [entry, { draft, out }] of candidates.entries()) {
    if (out) continue;
    const version = versionOf(draft);
    const twin = entrants.get(version) ?? { entry, version, authors: [] };
    entrants.set(version, { ...twin, authors: [...twin.authors, ...authorsOf([draft])] });
  }
  return [...entrants.values()];
}

async function castBallot(
  run: Run,
  seat: string,
  shown: number[],
  candidates: Candidate[],
): Promise<Attempt<Ballot>> {
  const project = await projectContext(run);
  const exhibits = await Promise.all(
    shown
      .flatMap((entry) => candidates[entry] ?? [])
      .map(async ({ draft, gates }) => ({
        gates,
        work: showSections(await renderForReview(run, [draft])),
      })),
  );
  const attempt = await runAgent(run, {
    seat,
    role: 'judge',
    system: judgeSystem(project),
    decision: BALLOT_TOOL,
    prompt: judgePrompt(
      project,
      run.request.prompt,
      guidanceOf(...candidates.map(({ draft }) => draft)),
      exhibits,
    ),
    session: new AgentSession(NO_CHANGES),
    corrections: 1,
    read: (reply) => readBallot(reply.answer, shown.length),
  });
  if (!attempt.ok) return attempt;
  const { ranking, reason, faults } = attempt.value;
  const entryAt = (place: number): number => shown[place] ?? -1;
  return {
    ok: true,
    value: {
      judge: seat,
      shown,
      ranking: ranking.map(entryAt),
      reason,
      faults: faults.map(({ place, text }) => ({ entry: entryAt(place), text })),
    },
  };
}

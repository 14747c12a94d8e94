// Several whole candidates. Code runs them first, and blind judges rank those that survive.
import { panel } from '../../agent/panel.ts';
import type { Run } from '../../engine/run.ts';
import { authorsFor, panelSize } from '../../policy/roles.ts';
import type { Contest } from '../../protocol/run/deliberation.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { writeAs } from '../../workflow/author/write.ts';
import { gateFaults } from '../../workflow/checks/faults.ts';
import { routeFaults } from '../../workflow/checks/route-faults.ts';
import { type GatedWork, passesGates, runGates } from '../../workflow/checks/run-gates.ts';
import { type Candidate, judge } from '../../workflow/deliberation/judge.ts';
import type { Draft, Work } from '../../workflow/draft.ts';
import type { Outcome } from '../../workflow/finish.ts';
import { candidateBrief, NO_FILES, summary } from './best-of-n-prompts.ts';

export async function bestOfN(run: Run): Promise<Outcome> {
  const { options } = run.request;
  const authors = options.authors?.filter((seat) => run.roster.some(({ id }) => id === seat)) ?? [];
  const pool = authors.length > 0 ? authors : authorsFor(run);
  const size = Math.max(2, panelSize(run));
  const seats = Array.from({ length: size }, (_, place) => pool[place % pool.length] ?? []).flat();

  const answers = await panel(run.scope('candidates'), {
    role: 'author',
    seats,
    essential: true,
    async attempt(scope, seat, place, guidance) {
      const brief = candidateBrief(Math.floor(place / pool.length));
      const written = await writeAs(scope, seat, {
        assignment: { role: 'author', brief },
        inputs: NO_CHANGES,
        guidance,
      });
      return written.ok ? { ok: true, value: await enter(scope, written.value) } : written;
    },
  });
  const entered = answers.map(({ value }) => value);
  // Changing nothing fails no gate. Where half took the request for a change, that must not win by default.
  const isForFiles = entered.filter(writes).length * 2 >= entered.length;
  const hasNoRival = isForFiles && entered.filter(writes).every(({ out }) => out);
  const candidates = entered.map((one) => (hasNoRival && !writes(one) ? { ...one, out: NO_FILES } : one));
  const silent = seats.filter((seat) => !answers.some((answer) => answer.seat === seat));
  const contest = await judge(run.scope('judges'), candidates, silent);

  const unbuilt: number[] = [];
  for (const entry of contest.standing) {
    const candidate = candidates[entry];
    if (!candidate || (isForFiles && unbuilt.length > 0 && !writes(candidate))) continue;
    const winner = await runGates(run, alone([candidate.draft]));
    if (passesGates(winner)) {
      const { drafts } = await finishingPass(run.scope('finishing'), winner, contest, entry);
      return { drafts, above: summary(contest, entry, unbuilt) };
    }
    unbuilt.push(entry);
  }
  // None can stand as it is, so the nearest goes on to be repaired.
  const nearest = candidates
    .filter((candidate) => !isForFiles || writes(candidate))
    .toSorted((a, b) => gateFaults(a.gates).length - gateFaults(b.gates).length)
    .slice(0, 1);
  return { drafts: nearest.map(({ draft }) => draft), above: summary(contest, undefined, unbuilt) };
}

function writes({ draft }: Candidate): boolean {
  return draft.changeset.entries.length > 0 || draft.builds !== undefined;
}

function alone(drafts: Draft[]): Work {
  return { drafts, inputs: NO_CHANGES };
}

/** Only the winner is built, so that nobody is asked to approve a loser's command. */
async function enter(run: Run, draft: Draft): Promise<Candidate> {
  const { gates } = await runGates(run, alone([draft]), { build: false });
  return { draft, gates, out: gateFaults(gates)[0]?.text };
}

async function finishingPass(
  run: Run,
  winner: GatedWork,
  { ballots }: Contest,
  entry: number,
): Promise<GatedWork> {
  const faults = ballots.flatMap((ballot) => ballot.faults.filter((fault) => fault.entry === entry));
  if (faults.length === 0 || run.repairs === 0) return winner;
  const mended = await routeFaults(
    run,
    winner,
    faults.map(({ text }) => ({ text: `A judge found: ${text}` })),
  );
  const finished = mended && (await runGates(run, mended));
  return finished && passesGates(finished) ? finished : winner;
}

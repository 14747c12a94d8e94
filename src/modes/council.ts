// Independent takes, optional blind peer review, then a chair's synthesis with the dissent kept.
import type { Run } from '../engine/run.ts';
import type { Draft } from '../moves/draft.ts';
import type { Outcome } from '../moves/finish.ts';
import { judge } from '../moves/judge.ts';
import { panel } from '../moves/panel.ts';
import { rounds } from '../moves/rounds.ts';
import { write, writeAs } from '../moves/write.ts';
import { panelSize, seatsFor, startingWith } from '../policy/roles.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';
import { takeSignal } from '../replies/signal.ts';
import {
  ASK_FOR_DISSENT,
  attendance,
  chairBrief,
  memberBrief,
  positions,
  record,
} from './council-prompts.ts';

interface Round {
  takes: Draft[];
  agreed: boolean;
}

export async function council(run: Run): Promise<Outcome> {
  const { options } = run.request;
  const invited = seatsFor(run, 'lead').slice(0, panelSize(run));
  const block = options.rounds ?? 1;
  const { takes } = await rounds<Round>(run, {
    block,
    play: (scope, round, last) => hear(scope, round, invited, last?.takes),
    settled: ({ takes, agreed }) => block === 1 || agreed || takes.length < 2,
    describe: (last) => positions(last.takes),
  });
  const absent = invited.filter((seat) => !takes.some((take) => take.seat === seat));
  if (takes.length < 2) return { drafts: takes, above: attendance(takes, absent) };

  const peers = options.peerReview
    ? await judge(
        run.scope('peers'),
        takes.map((draft) => ({ draft, gates: [] })),
        absent,
      )
    : undefined;
  const assignment = { role: 'synthesizer' as const, brief: chairBrief(takes, peers) };
  const chairs = startingWith(run, ...seatsFor(run, 'synthesizer').filter((seat) => !absent.includes(seat)));
  const written = await write(run.scope('chair'), chairs, {
    assignment: { ...assignment, brief: `${assignment.brief}\n\n${ASK_FOR_DISSENT}` },
    inputs: NO_CHANGES,
  });
  const { text, value: dissent } = takeSignal(written.answer, 'DISSENT');
  return {
    drafts: [{ ...written, assignment, answer: text }],
    above: attendance(takes, absent, written.seat),
    below: record(takes, dissent),
  };
}

/** A member that drops out of a later round keeps the take that it last gave. */
async function hear(run: Run, round: number, invited: string[], last: Draft[] | undefined): Promise<Round> {
  const answers = await panel(run, {
    role: 'panelist',
    seats: last?.map(({ seat }) => seat) ?? invited,
    essential: !last,
    attempt: (scope, seat) =>
      writeAs(scope, seat, {
        assignment: { role: 'panelist', brief: memberBrief(seat, last), outputs: [] },
        inputs: NO_CHANGES,
      }),
  });
  const signals = answers.map(({ value: draft }) => ({ draft, ...takeSignal(draft.answer, 'AGREED') }));
  const fresh = signals.map(({ draft, text }) => ({ ...draft, answer: text }));
  const takes = last?.map((earlier) => fresh.find(({ seat }) => seat === earlier.seat) ?? earlier) ?? fresh;
  run.note('heard', {
    type: 'panel.heard',
    round,
    takes: takes.map(({ seat, answer }) => ({ seat, text: answer })),
  });
  return {
    takes,
    agreed: last !== undefined && signals.every(({ value }) => value?.toLowerCase() === 'yes'),
  };
}

// How each model has done, counted from the logs. Every figure carries the size of its sample.
import * as z from 'zod';
import { blindScores, type Conversation, hasEntry, hatsOf } from '../run/conversation.ts';
import type { EventOf, RunEvent } from '../run/events.ts';
import type { SeatInfo } from '../seats.ts';

/** `value` is a mean over `n` cases; for something that either happens or not, that is a share. */
const Figure = z.object({ value: z.number(), n: z.number() });
type Figure = z.infer<typeof Figure>;

export const MEASURES = {
  blind: 'Blind pairings won',
  council: 'Blind council score',
  wins: 'Contests won',
  gates: 'Gates passed first try',
  findings: 'Findings confirmed',
  approvals: 'Changes approved',
  seconds: 'Seconds a call',
  usd: 'Cost a call',
} as const;
type Measure = keyof typeof MEASURES;

export const Score = z.object({
  model: z.string(),
  figures: z.partialRecord(z.enum(Object.keys(MEASURES) as Measure[]), Figure),
});
export type Score = z.infer<typeof Score>;

type Case = [seat: string | undefined, measure: Measure, value: number | boolean];

export class Scoreboard {
  private readonly models = new Map<string, Score['figures']>();

  /** Demonstrations say nothing about any model, and are left out. */
  add(events: readonly RunEvent[]): void {
    const [start] = events;
    if (start?.type !== 'run.started' || start.roster.some(({ kind }) => kind === 'mock')) return;
    for (const [id, measure, value] of casesIn(events)) {
      const seat = start.roster.find((member) => member.id === id);
      if (seat) this.count(seat, measure, Number(value));
    }
  }

  /** While a council can still be scored, its scores would show here who wears which hat. One hat hides nobody. */
  addCouncil(council: Conversation): void {
    const hats = hatsOf(council);
    const isOver = hasEntry(council, 'revealed') || hasEntry(council, 'closed');
    if (!isOver || hats.length < 2 || hats.some(({ seat }) => seat.kind === 'mock')) return;
    for (const { hat, seat } of hats) {
      const given = blindScores(council).get(hat);
      if (given) this.count(seat, 'council', given.score);
    }
  }

  get scores(): Score[] {
    return [...this.models]
      .map(([model, figures]) => ({ model, figures }))
      .sort((a, b) => (a.model < b.model ? -1 : 1));
  }

  private count({ id, model = id }: SeatInfo, measure: Measure, value: number): void {
    const figures = this.models.get(model) ?? {};
    const { value: mean, n } = figures[measure] ?? { value: 0, n: 0 };
    this.models.set(model, { ...figures, [measure]: { value: (mean * n + value) / (n + 1), n: n + 1 } });
  }
}

export function describeFigure(measure: string, figure: Figure | undefined): string {
  if (!figure) return '-';
  const value =
    measure === 'usd'
      ? `$${figure.value.toFixed(4)}`
      : measure === 'seconds' || measure === 'council'
        ? figure.value.toFixed(1)
        : `${Math.round(figure.value * 100)}%`;
  return `${value} (n=${figure.n})`;
}

function* casesIn(events: readonly RunEvent[]): Generator<Case> {
  const gated = new Set<string>();
  const offers = new Set<string>();
  const failed = new Map<string, EventOf<'review.given'>>();
  let authors: string[] = [];
  for (const event of events) {
    if (event.type === 'call.finished' && !event.failure && !event.usage.reused) {
      yield [event.seat, 'seconds', event.ms / 1000];
      if (event.usage.usd !== undefined) yield [event.seat, 'usd', event.usage.usd];
    } else if (event.type === 'ballots.counted') {
      yield* contestCases(event);
    } else if (event.type === 'gates.ran') {
      // In a goal, the whole is gated after its parts, and is nobody's first try.
      const author =
        event.authors?.length === 1 &&
        !gated.has(`${event.authors[0]} ${event.package}`) &&
        (event.package || !gated.has('goal')) &&
        event.authors[0];
      const judged = event.results.filter(({ outcome }) => outcome !== 'not_checked');
      if (author && judged.length > 0)
        yield [author, 'gates', judged.every(({ outcome }) => outcome === 'passed')];
      gated.add(`${author} ${event.package}`).add(event.package ? 'goal' : '');
    } else if (event.type === 'review.given') {
      const first = failed.get(`${event.package} ${event.changeset}`);
      for (const { reproduced } of event.findings)
        if (reproduced !== undefined) yield [event.seat, 'findings', reproduced];
      const isTried = first?.findings.some(({ reproduced }) => reproduced !== undefined);
      if (first && first.seat !== event.seat && !isTried)
        yield [first.seat, 'findings', event.verdict === 'FAIL'];
      if (!first && event.verdict === 'FAIL') failed.set(`${event.package} ${event.changeset}`, event);
    } else if (event.type === 'result.ready') {
      authors = event.result.authors;
    } else if (event.type === 'request.opened' && event.request.changeset) {
      offers.add(event.request.id);
    }
  }
  const decisions = events.flatMap((event) =>
    event.type === 'request.decided' && offers.has(event.id) ? [event.decision.verdict] : [],
  );
  const last = decisions.findLast((verdict) => verdict === 'approve' || verdict === 'deny');
  if (last) for (const author of authors) yield [author, 'approvals', last === 'approve'];
}

function* contestCases({
  contest: { entries, ballots, standing },
}: EventOf<'ballots.counted'>): Generator<Case> {
  if (ballots.length === 0) return;
  for (const [entry, { seat }] of entries.entries()) yield [seat, 'wins', entry === standing[0]];
  for (const { ranking } of ballots) {
    for (const [place, entry] of ranking.entries()) {
      for (const rival of ranking.keys())
        if (rival !== place) yield [entries[entry]?.seat, 'blind', place < rival];
    }
  }
}

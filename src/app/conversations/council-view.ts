// A blind council as its conductor may see it: by hat, with nothing that names a seat until the reveal.
import { blindProblem, withoutSelf } from '../../policy/hats.ts';
import type { CouncilStatus, HatAnswer, HatStatus } from '../../protocol/operations/conversations.ts';
import { GangError, type Problem } from '../../protocol/problem.ts';
import {
  blindScores,
  type Conversation,
  type Hat,
  hasEntry,
  hatsOf,
  runsOf,
} from '../../protocol/run/conversation.ts';
import type { Take } from '../../protocol/run/deliberation.ts';
import type { RunReport } from '../../protocol/run/report.ts';
import { listOf } from '../../protocol/text/words.ts';
import type { Context } from '../context.ts';
import { endedWithProcess } from './turns.ts';

interface Turn {
  question: string;
  take?: Take;
  /** Why there is no take, once none is coming. */
  error?: Problem;
  calls: number;
  costs: number[];
}

const DELETED: Problem = { code: 'not_found', message: 'Its run was deleted.', hint: 'Start a new council.' };
const WAITING: Problem = {
  code: 'not_open',
  message: 'It has not answered, because a command that a hat asked for waits for the user.',
  hint: "Tell the user, who finds it in the editor's Runs view or with `gang8 pending`. Then poll again.",
};
/** These say nothing of the seat. */
const ANONYMOUS = [DELETED, WAITING];

export class CouncilView {
  readonly revealed: boolean;

  constructor(
    private readonly context: Context,
    readonly council: Conversation,
  ) {
    this.revealed = hasEntry(council, 'revealed');
  }

  hat(name: string): Hat {
    const hats = hatsOf(this.council);
    const found = hats.find(({ hat }) => hat === name.trim().toLowerCase().replace(/ hat$/, ''));
    if (found) return found;
    const hint = `Its hats are ${listOf(hats.map(({ hat }) => hat))}.`;
    throw new GangError('usage', `This council has no hat "${name}".`, hint);
  }

  status(): CouncilStatus {
    const { council, revealed, context } = this;
    const hats = hatsOf(council).map((hat) => this.hatStatus(hat, this.turnsOf(hat)));
    const states = runsOf(council)
      .filter((run) => context.store.has(run))
      .map((run) => context.history.state(run));
    const total = (field: 'calls' | 'usd' | 'priced_calls'): number =>
      states.reduce((sum, { usage }) => sum + (usage[field] ?? 0), 0);
    const priced = total('priced_calls');
    return {
      council: council.id,
      done: hats.every(({ state }) => state !== 'working'),
      revealed,
      closed: hasEntry(council, 'closed'),
      demonstration: hatsOf(council).some(({ seat }) => seat.kind === 'mock'),
      hats,
      absent: states[0]?.start.absent ?? [],
      usage: { calls: total('calls'), usd: priced > 0 ? total('usd') : null, priced_calls: priced },
      runs: revealed ? runsOf(council) : undefined,
    };
  }

  /** Its reply in that run; by default its last. */
  answer(hat: Hat, run = ''): HatAnswer {
    const turns = this.turnsOf(hat).slice(0, runsOf(this.council, hat.hat).indexOf(run) + 1 || undefined);
    const textOf = (take: Take | undefined): string | null =>
      take ? (this.revealed ? take.text : withoutSelf(take.text, hat.seat)) : null;
    const { take } = turns.at(-1) ?? {};
    return {
      council: this.council.id,
      ...this.hatStatus(hat, turns),
      answer: textOf(take),
      confidence: take?.confidence ?? null,
      earlier: turns.slice(0, -1).map((turn) => ({ question: turn.question, answer: textOf(turn.take) })),
    };
  }

  hasSpoken(hat: Hat): boolean {
    return this.turnsOf(hat).some(({ take }) => take);
  }

  turnsOf({ hat, seat }: Hat): Turn[] {
    const { store, history } = this.context;
    return runsOf(this.council, hat).map((run) => {
      if (!store.has(run)) return { question: '', error: DELETED, calls: 0, costs: [] };
      // In this order, so that a run which ends between the two looks is not taken for one that gave nothing.
      const report = history.report(run);
      const events = history.events(run);
      const takes = events.flatMap((event) => (event.type === 'panel.heard' ? event.takes : []));
      const take = takes.find((said) => said.seat === seat.id);
      const own = events.filter((event) => 'seat' in event && event.seat === seat.id);
      return {
        question: report.prompt,
        take,
        error: take ? undefined : failureOf(report, seat.id, this.context),
        calls: own.filter(({ type }) => type === 'call.started').length,
        costs: own.flatMap((event) => (event.type === 'call.finished' ? (event.usage.usd ?? []) : [])),
      };
    });
  }

  private hatStatus({ hat, seat }: Hat, turns: Turn[]): HatStatus {
    const { take, error } = turns.at(-1) ?? {};
    const costs = turns.flatMap((turn) => turn.costs);
    const usd = costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null;
    return {
      hat,
      state: take ? 'answered' : error ? 'failed' : 'working',
      error:
        error && !this.revealed && !ANONYMOUS.includes(error) ? blindProblem(error.code) : (error ?? null),
      calls: turns.reduce((sum, { calls }) => sum + calls, 0),
      score: blindScores(this.council).get(hat)?.score ?? null,
      ...(this.revealed && { seat: seat.id, model: seat.model, family: seat.family, usd }),
    };
  }
}

/** A run that ended with its process goes on at the next poll. */
function failureOf(
  { run, degraded, status, pending, error }: RunReport,
  seat: string,
  context: Context,
): Problem | undefined {
  const dropout = degraded.find((dropped) => dropped.seat === seat);
  if (dropout)
    return { code: 'failed', message: dropout.reason, hint: 'Run `gang8 doctor` to see what it needs.' };
  if (status === 'running' || endedWithProcess(run, context)) return undefined;
  return error ?? (pending?.card ? WAITING : blindProblem('failed'));
}

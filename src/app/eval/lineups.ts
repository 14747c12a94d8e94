// What the names of line-ups stand for.
import { reviewersFor } from '../../policy/independence.ts';
import type { Lineup } from '../../protocol/eval/records.ts';
import { fingerprint } from '../../protocol/hash.ts';
import { GangError } from '../../protocol/problem.ts';
import { canWork, type SeatStatus } from '../../protocol/seats.ts';
import { listOf, unique } from '../../protocol/text/words.ts';
import { readSelection } from '../../store/evaluations.ts';
import { listTeams, loadTeam } from '../config/teams.ts';
import type { Context } from '../context.ts';
import type { Setup } from '../roster/setup.ts';

/** Those that end in a change. */
const MODES = [
  'focused',
  'auto',
  'goal',
  'best-of-n',
  'consensus',
  'refine',
  'consult',
  'council',
  'conclave',
  'resolve',
];

export class Lineups {
  private readonly healthy: SeatStatus[];

  constructor(
    private readonly context: Context,
    private readonly setup: Setup,
    readonly seats: SeatStatus[],
    private readonly label?: string,
  ) {
    // An outage must not turn an unfinished evaluation into one of other line-ups.
    const tried = readSelection(context.store)?.lineups.flatMap((lineup) => lineup.seats) ?? [];
    this.healthy = seats.filter((seat) => canWork(seat) || (seat.enabled && tried.includes(seat.id)));
  }

  async named(names: string[]): Promise<Lineup[]> {
    const wanted = names.length > 0 ? names.map((name) => name.trim()) : this.usual();
    const lineups = await Promise.all(wanted.map((name) => this.resolve(name)));
    return lineups.filter(({ id }, at) => lineups.findIndex((other) => other.id === id) === at);
  }

  ofSeats(lead: string, checker?: string): Lineup {
    const ids = checker ? [lead, checker] : [lead];
    return { ...this.base(ids.join('+'), ids), lead, checker, alone: checker && this.ofSeats(lead).id };
  }

  /** Whether its seats are configured as they were when it was tried. */
  isSeated({ id, lead, checker }: Lineup): boolean {
    return lead !== undefined && this.ofSeats(lead, checker).id === id;
  }

  usual(): string[] {
    const lead = (this.healthy.find(({ roles }) => roles.includes('lead')) ?? this.healthy[0])?.id;
    const [checker] = reviewersFor(
      { roster: this.healthy, roles: this.setup.config.roles },
      { authors: lead ? [lead] : [] },
    );
    return [...this.healthy.map(({ id }) => id), ...(lead && checker ? [`${lead}+${checker}`] : [])];
  }

  private async resolve(name: string): Promise<Lineup> {
    const known = this.seats.map(({ id }) => id);
    const [lead = '', checker, ...more] = name.split('+').map((id) => id.trim());
    if (lead === checker)
      throw new GangError(
        'usage',
        `In "${name}", a seat would check its own work.`,
        'Name another seat after the +.',
      );
    if (more.length === 0 && known.includes(lead) && (checker === undefined || known.includes(checker)))
      return this.ofSeats(lead, checker);
    const all = this.healthy.map(({ id }) => id);
    const { roles, modes } = this.setup.config;
    if (MODES.includes(name)) return { ...this.base(name, all, [roles, modes]), mode: name };
    const teams = (await listTeams(this.context)).map((team) => team.name);
    if (teams.includes(name))
      return { ...this.base(name, all, [roles, await loadTeam(this.context, name)]), team: name };
    const choices = [
      `a seat (${listOf(known, 'or')})`,
      'two seats as a+b',
      `a mode (${listOf(MODES, 'or')})`,
    ];
    throw new GangError(
      'usage',
      `There is no line-up "${name}".`,
      `Name ${listOf([...choices, 'a team'], 'or')}.`,
    );
  }

  private base(
    name: string,
    ids: string[],
    shape?: unknown,
  ): Pick<Lineup, 'id' | 'lineup' | 'seats' | 'models' | 'demonstration'> {
    const seats = ids.map((id) => {
      // How a seat is reached and paid for does not change what it writes.
      const { enabled, concurrency, timeout, timeouts, price, billing, ...config } = Object(
        this.setup.lineup.get(id),
      );
      return { id, config, model: this.seats.find((seat) => seat.id === id)?.model };
    });
    return {
      id: fingerprint([name, seats, shape, this.label]).slice(0, 16),
      lineup: this.label ? `${name} [${this.label}]` : name,
      seats: ids,
      demonstration: seats.some(({ config }) => config.kind === 'mock') || undefined,
      models: unique(seats.map(({ id, model }) => model ?? id)),
    };
  }
}

// The seats and settings in force, read afresh for each use so that an edit to the config needs no restart.
import type { Config } from '../protocol/config.ts';
import type { RunStart } from '../protocol/events.ts';
import { bullets } from '../protocol/markup.ts';
import { GangError } from '../protocol/problem.ts';
import { isUsable, type SeatStatus } from '../protocol/seats.ts';
import { listOf, unique } from '../protocol/words.ts';
import type { Governor } from '../seats/governor.ts';
import { type Lineup, lineUp } from '../seats/lineup.ts';
import { loadConfig } from './config-file.ts';
import type { Host } from './host.ts';
import { type ConfigPlace, configPlace } from './places.ts';

export interface Setup {
  place: ConfigPlace;
  config: Config;
  backend: RunStart['backend'];
  lineup: Lineup;
}

/** With `start`, the setup that a run began under: a demonstration never turns real, nor a real run mock. */
export async function loadSetup(host: Host, start?: RunStart): Promise<Setup> {
  const place = configPlace({ configPath: host.configPath || start?.config, env: host.env });
  const backend = start?.backend ?? host.backend ?? 'configured';
  const config = await loadConfig(place, host.env);
  return { place, config, backend, lineup: await lineUp(config, backend) };
}

export async function seatStatuses({ config, lineup }: Setup, governor: Governor): Promise<SeatStatus[]> {
  const seats = await Promise.all(
    [...lineup].map(async ([id, seat]) => ({
      ...governor.describe(id, seat),
      enabled: seat.enabled ?? true,
      health: await governor.health(seat),
    })),
  );
  const live = seats.filter(({ enabled, health }) => enabled && isUsable(health));
  const lead = live.find(({ id }) => id === config.roles.lead) ?? live[0];
  return seats.map((seat) => ({ ...seat, lead: seat === lead }));
}

/** The seats that a new run keeps. Naming a seat for one run overrides its being disabled. */
export async function chooseRoster(
  setup: Setup,
  governor: Governor,
  named?: string[],
): Promise<Pick<RunStart, 'roster' | 'absent'>> {
  const all = await seatStatuses(setup, governor);
  const find = (id: string): SeatStatus => {
    const seat = all.find((candidate) => candidate.id === id);
    if (!seat)
      throw new GangError(
        'usage',
        `There is no seat named "${id}".`,
        `Choose from ${listOf(all.map((known) => known.id))}.`,
      );
    return seat;
  };
  const wanted = named?.length ? unique(named).map(find) : all.filter(({ enabled }) => enabled);
  const roster = wanted
    .filter(({ health }) => isUsable(health))
    .map(({ enabled, lead, health, ...seat }) => seat);
  const reasonOf = ({ health }: SeatStatus): string => health.detail ?? health.state;

  if (roster.length === 0) {
    const reasons = all.map(
      (seat) => `${seat.id}: ${wanted.includes(seat) ? reasonOf(seat) : 'It is not enabled.'}`,
    );
    const hint = `Run \`gang8 seats\`, and set one up in ${setup.place.file}. For an offline demonstration, use the mock backend.`;
    throw new GangError('no_seat', `No seat can answer.\n${bullets(reasons)}`.trim(), hint);
  }
  const expected = named?.length ? named : Object.values(setup.config.roles);
  const absent = wanted.filter(({ id, health }) => !isUsable(health) && expected.includes(id));
  return { roster, absent: absent.map((seat) => ({ seat: seat.id, reason: reasonOf(seat) })) };
}

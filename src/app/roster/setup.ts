// The seats and settings in force, read afresh for each use so that an edit to the config needs no restart.
import { dirname } from 'node:path';
import type { Config } from '../../protocol/config/config.ts';
import type { SeatConfig } from '../../protocol/config/seat.ts';
import { GangError } from '../../protocol/problem.ts';
import type { RunStart } from '../../protocol/run/events.ts';
import { canWork, isUsable, Role, SeatInfo, type SeatStatus } from '../../protocol/seats.ts';
import { bullets } from '../../protocol/text/markup.ts';
import { listOf, unique } from '../../protocol/text/words.ts';
import { type Lineup, lineUp } from '../../seats/lineup.ts';
import type { SharedSeatPool } from '../../seats/pool.ts';
import { loadConfig } from '../config/file.ts';
import { type ConfigPlace, configPlace, expandPath } from '../config/places.ts';
import type { Host } from '../host.ts';
import { siteOf } from './site.ts';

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
  for (const seat of Object.values(config.bench)) {
    if ('command' in seat && seat.command?.[0]?.match(/[/\\]/))
      seat.command[0] = expandPath(seat.command[0], host.env, dirname(place.file));
  }
  return { place, config, backend, lineup: await lineUp(config, backend, siteOf(host)) };
}

/** `wanted` limits which seats are looked at, since a look may start a program or contact a provider. */
export async function seatStatuses(
  { config, lineup }: Setup,
  pool: SharedSeatPool,
  wanted: (id: string, enabled: boolean) => boolean = () => true,
): Promise<SeatStatus[]> {
  const seats = await Promise.all(
    [...lineup].map(async ([id, seat]) => {
      const { enabled = true } = seat;
      const profile = await pool.profile(id, seat, lineup, wanted(id, enabled) ? 'fresh' : 'none');
      const roles = Role.options.filter((role) => config.roles[role] === id);
      const [health, price] = await Promise.all([profile.health(), profile.price(profile.info.model)]);
      return { ...(await profile.describe()), enabled, roles, health, price, keyName: pool.keyNameOf(seat) };
    }),
  );
  const live = seats.filter(canWork);
  const lead = live.find(({ id }) => id === config.roles.lead) ?? live[0];
  const eldest = (family: string): string | undefined =>
    (lead?.family === family ? lead : live.find((seat) => seat.family === family))?.id;
  return seats.map((seat) => ({
    ...seat,
    lead: seat === lead,
    sameFamilyAs: live.includes(seat) && eldest(seat.family) !== seat.id ? eldest(seat.family) : undefined,
  }));
}

/** The seats that a new run keeps. Naming a seat for one run overrides its being disabled. */
export async function chooseRoster(
  setup: Setup,
  pool: SharedSeatPool,
  named?: string[],
): Promise<Pick<RunStart, 'roster' | 'absent' | 'lowQuota'>> {
  for (const id of named ?? []) seatNamed(setup.lineup, id);
  const isWanted = (id: string, enabled: boolean): boolean => (named?.length ? named.includes(id) : enabled);
  const all = await seatStatuses(setup, pool, isWanted);
  const order = named?.length ? unique(named) : [...setup.lineup.keys()];
  const wanted = order.flatMap((name) =>
    all.filter(({ id, enabled }) => id === name && isWanted(id, enabled)),
  );
  const roster = wanted.filter(({ health }) => isUsable(health)).map((seat) => SeatInfo.parse(seat));
  const reasonOf = ({ health }: SeatStatus): string => health.detail ?? health.state;

  if (roster.length === 0) {
    const why = (seat: SeatStatus): string => (wanted.includes(seat) ? reasonOf(seat) : 'It is not enabled.');
    const asked = named?.length ? wanted : all;
    const reasons = unique(asked.map(why)).map(
      (reason) => `${asked.flatMap((seat) => (why(seat) === reason ? seat.id : [])).join(', ')}: ${reason}`,
    );
    const hint = `Run \`gang8 seats\` or \`gang8 setup\`, or set one up in ${setup.place.file}. For an offline demonstration, use --backend mock.`;
    throw new GangError('no_seat', `No seat can answer.\n${bullets(reasons)}`.trim(), hint);
  }
  const expected = named?.length ? named : Object.values(setup.config.roles);
  const absent = wanted.filter(({ id, health }) => !isUsable(health) && expected.includes(id));
  return {
    roster,
    absent: absent.map((seat) => ({ seat: seat.id, reason: reasonOf(seat) })),
    lowQuota: isLowQuota(setup.config, wanted) || undefined,
  };
}

/** By itself it comes on once half of the seats that could work are out of quota, or nearly so. */
export function isLowQuota({ lowQuota }: Config, seats: SeatStatus[]): boolean {
  if (lowQuota !== 'auto') return lowQuota;
  const short = seats.filter(({ health }) => health.low || health.state === 'out_of_quota').length;
  return short > 0 && short >= seats.filter(({ health }) => isUsable(health) && !health.low).length;
}

/** A person who resumes a run has often just mended a seat, so what its calls showed is set aside. */
export async function giveAnotherChance(
  { lineup }: Setup,
  pool: SharedSeatPool,
  roster: { id: string }[],
): Promise<void> {
  for (const [id, seat] of lineup) {
    if (roster.some((member) => member.id === id))
      await (await pool.profile(id, seat, lineup, 'none')).forget();
  }
}

export function seatNamed(lineup: Lineup, id: string): SeatConfig {
  const seat = lineup.get(id);
  if (seat) return seat;
  const hint =
    lineup.size > 0 ? `Choose from ${listOf([...lineup.keys()])}.` : 'Add one with `gang8 seats add`.';
  throw new GangError('usage', `There is no seat named "${id}".`, hint);
}

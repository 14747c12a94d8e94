// Set-up: finds what this machine has, tries it, and proposes rosters of what worked.
import { existsSync } from 'node:fs';
import { Config } from '../../protocol/config/config.ts';
import type { Roster } from '../../protocol/operations/seats.ts';
import type { OutputOf, ParsedInputOf } from '../../protocol/operations/table.ts';
import { GangError } from '../../protocol/problem.ts';
import { type Billing, isUsable, type SeatStatus } from '../../protocol/seats.ts';
import { discover, freeOnOpenRouter } from '../../seats/discovery.ts';
import { adjusted } from '../../seats/lineup.ts';
import type { SharedSeatPool } from '../../seats/pool.ts';
import { loadConfig } from '../config/file.ts';
import { configPlace } from '../config/places.ts';
import type { Host } from '../host.ts';
import { checkerFor, choicesOf, firstToAnswer } from './checker.ts';
import { seatNamed, seatStatuses } from './setup.ts';
import { siteOf } from './site.ts';

/** What is paid for already comes first, and a local model, which is usually the weakest, last. */
const PREFERENCE: (Billing | undefined)[] = ['subscription', undefined, 'api', 'local'];

/** Free seats join the recommended roster only to make up an author, a reviewer and a second opinion. */
const ENOUGH = 3;

export async function propose(
  host: Host,
  pool: SharedSeatPool,
  { probe, free }: ParsedInputOf<'seat.propose'>,
): Promise<OutputOf<'seat.propose'>> {
  if (host.backend === 'mock')
    throw new GangError('usage', 'The mock backend has nothing to set up.', 'Use the configured backend.');
  const place = configPlace(host);
  const config = existsSync(place.file) ? await loadConfig(place, host.env) : Config.parse({});
  const site = siteOf(host);
  const found = { ...(await discover(site, true)), ...(await freeOnOpenRouter(site)) };
  const lineup = new Map([...Object.entries(config.seats ?? {})]);
  for (const [id, seat] of adjusted(found, config.bench)) if (!lineup.has(id)) lineup.set(id, seat);
  const setup = { place, config, backend: 'configured' as const, lineup };

  const before = await seatStatuses(setup, pool);
  const toTry = before.filter((seat) => probe && seat.enabled && (!free || isFree(seat)));
  const probes = await Promise.all(toTry.map(({ id }) => pool.probe(id, seatNamed(lineup, id), lineup)));
  const seats = probe ? await seatStatuses(setup, pool) : before;
  const working = seats.filter(
    ({ id, enabled, health }) =>
      enabled && isUsable(health) && probes.every(({ seat, ok }) => ok || seat !== id),
  );

  const isListed = ({ id }: SeatStatus): boolean =>
    Object.hasOwn(config.seats ?? {}, id) || Boolean(config.bench[id]?.kind);
  const rank = (seat: SeatStatus): number => {
    if (isListed(seat)) return -1;
    return isFree(seat) ? PREFERENCE.length : PREFERENCE.indexOf(seat.billing);
  };
  // A second seat of one family adds cost, and no second opinion.
  const recommended = working
    .toSorted((a, b) => rank(a) - rank(b))
    .filter(
      (seat, index, all) => isListed(seat) || all.findIndex(({ family }) => family === seat.family) === index,
    )
    .filter((seat, index) => isListed(seat) || !isFree(seat) || index < ENOUGH);
  const roster = (name: Roster['name'], members: SeatStatus[]): Roster[] =>
    members.length > 0
      ? [{ name, seats: members.map(({ id }) => ({ id, settings: { ...found[id] } })) }]
      : [];
  const rosters = [
    ...roster('recommended', free ? [] : recommended),
    ...roster('free', working.filter(isFree)),
  ];
  const [alone, ...others] = rosters;
  const checker = free ? undefined : await checkerFor(recommended, lineup, pool);
  if (!alone || !checker) return { seats, probes, rosters };

  const choices = choicesOf(checker, probes.find(({ seat }) => seat === checker.beside.id)?.model);
  const tried = probe
    ? await firstToAnswer(checker.id, choices, lineup, pool)
    : { settings: choices[0], probes: [] };
  const second = tried.settings && {
    id: checker.id,
    settings: tried.settings,
    sameFamilyAs: checker.beside.id,
  };
  return {
    seats,
    probes: [...probes, ...tried.probes.slice(-1)],
    rosters: second
      ? [{ ...alone, seats: [...alone.seats, second] }, { ...alone, name: 'single' }, ...others]
      : rosters,
  };
}

function isFree({ billing, model }: SeatStatus): boolean {
  return billing === 'local' || Boolean(model?.endsWith(':free'));
}

// A second model on someone's only subscription, so that their work is checked at all.
import { SeatConfig } from '../../protocol/config/seat.ts';
import { canWork, type Probe, type SeatStatus } from '../../protocol/seats.ts';
import type { Lineup } from '../../seats/lineup.ts';
import { meets } from '../../seats/model-names.ts';
import type { SharedSeatPool } from '../../seats/pool.ts';
import { seatNamed } from './setup.ts';

/** How the subscription is reached. The other keys of a seat are about its model. */
const ROUTE = ['kind', 'command', 'baseUrl', 'passEnv', 'family', 'billing', 'tools', 'warm'];

export interface Checker {
  id: string;
  /** The seat whose work it would check. */
  beside: SeatStatus;
  models: string[];
  route: Record<string, unknown>;
}

/** Undefined unless exactly one of these seats can work, on a subscription that has other models. */
export async function checkerFor(
  seats: SeatStatus[],
  lineup: Lineup,
  pool: SharedSeatPool,
): Promise<Checker | undefined> {
  const [beside, another] = seats.filter(canWork);
  const id = `${beside?.id.slice(0, 56)}-checker`;
  // One that is there already has been turned off, or needs mending.
  if (another || beside?.billing !== 'subscription' || lineup.has(id)) return undefined;
  const config = seatNamed(lineup, beside.id);
  const models = (await pool.profile(beside.id, config, lineup, 'none')).is.traits.planModels;
  const route = Object.fromEntries(Object.entries(config).filter(([key]) => ROUTE.includes(key)));
  return models && { id, beside, models, route };
}

/** Its settings with each model other than the one that does the work, best first. */
export function choicesOf({ beside, models, route }: Checker, answered?: string): SeatConfig[] {
  const own = answered ?? beside.model ?? models[0] ?? '';
  return models.filter((model) => !meets(own, model)).map((model) => SeatConfig.parse({ ...route, model }));
}

/** The first choice that answers, since plans differ in what they include. */
export async function firstToAnswer(
  id: string,
  choices: SeatConfig[],
  lineup: Lineup,
  pool: SharedSeatPool,
): Promise<{ settings?: SeatConfig; probes: Probe[] }> {
  const probes: Probe[] = [];
  for (const settings of choices) {
    const probe = await pool.probe(id, settings, lineup);
    probes.push(probe);
    if (probe.ok) return { settings, probes };
  }
  return { probes };
}

// Which seats there are: those that the config lists, or else those that can be found.
import type { Config } from '../protocol/config/config.ts';
import type { SeatConfig } from '../protocol/config/seat.ts';
import type { RunStart } from '../protocol/run/events.ts';
import type { Site } from './discovery.ts';
import { discover } from './discovery.ts';
import { MOCK_SEATS } from './mock/mock.ts';

export type Lineup = Map<string, SeatConfig>;

export async function lineUp(config: Config, backend: RunStart['backend'], site: Site): Promise<Lineup> {
  if (backend === 'mock') {
    // A demonstration never turns real, whatever the bench says.
    const changes = Object.entries(config.bench).filter(([, { kind }]) => !kind);
    return adjusted(MOCK_SEATS, Object.fromEntries(changes));
  }
  const wantsPrices = Object.values(config.bench).some(
    (seat) => seat.kind || ('apiKeyEnv' in seat && seat.apiKeyEnv),
  );
  const lineup = config.seats
    ? new Map(Object.entries(config.seats))
    : adjusted(await discover(site, wantsPrices), config.bench);
  return new Map([...lineup].map(([id, seat]) => [id, { cache: config.cache, ...seat }]));
}

export function adjusted(found: Record<string, SeatConfig>, bench: Config['bench']): Lineup {
  const lineup: Lineup = new Map(Object.entries(found));
  for (const [id, change] of Object.entries(bench)) {
    const seat = lineup.get(id);
    if (change.kind) lineup.set(id, change);
    else if (seat) lineup.set(id, { ...seat, ...change, kind: seat.kind } as SeatConfig);
  }
  return lineup;
}

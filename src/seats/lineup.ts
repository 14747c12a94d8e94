// Which seats there are: those that the config lists, or else those that can be found.
import type { Config } from '../protocol/config.ts';
import type { RunStart } from '../protocol/events.ts';
import type { SeatConfig } from '../protocol/seat-config.ts';
import { MOCK_SEATS } from './kinds/mock.ts';

export type Lineup = Map<string, SeatConfig>;

const USUAL_SEATS: Record<string, SeatConfig> = { claude: { kind: 'claude' } };

export async function lineUp(config: Config, backend: RunStart['backend']): Promise<Lineup> {
  if (backend === 'configured' && config.seats) return new Map(Object.entries(config.seats));
  const found = backend === 'mock' ? MOCK_SEATS : USUAL_SEATS;
  return new Map(Object.entries(found).map(([id, seat]) => [id, { ...seat, ...config.bench[id] }]));
}

// gang8 seats.
import type { Command } from 'commander';
import { bullets, paragraphs } from '../../../protocol/markup.ts';
import type { SeatStatus } from '../../../protocol/seats.ts';
import type { Session } from '../session.ts';
import { inert, table } from '../style.ts';

export function addSeatCommands(program: Command, session: Session): void {
  program
    .command('seats')
    .description('list the seats and their health, without a paid call')
    .action(async () => {
      const listing = await session.call('seat.list', {});
      session.print(listing, () => paragraphs(showSeats(listing.seats), `Config: ${listing.config}`));
    });
}

function showSeats(seats: SeatStatus[]): string {
  const rows = seats.map(({ id, kind, family, model, enabled, lead, health }) => [
    lead ? `${id} (lead)` : id,
    kind,
    family,
    model ?? '-',
    enabled ? health.state.replaceAll('_', ' ') : 'disabled',
  ]);
  const advice = seats
    .filter(({ enabled, health }) => enabled && health.detail)
    .map(({ id, health }) => `${id}: ${health.detail}`);
  return paragraphs(table([['SEAT', 'KIND', 'FAMILY', 'MODEL', 'HEALTH'], ...rows]), inert(bullets(advice)));
}

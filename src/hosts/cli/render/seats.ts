// Seats and probes as a person reads them at a terminal.
import { describeCalling, describeFallback, describeRoundTrip } from '../../../protocol/display/calling.ts';
import type { Probe, SeatStatus } from '../../../protocol/seats.ts';
import { bullets, paragraphs } from '../../../protocol/text/markup.ts';
import { duration, unique } from '../../../protocol/text/words.ts';
import { describeCall } from '../../../protocol/usage/usage.ts';
import { inert, table } from './style.ts';

export function showSeats(seats: SeatStatus[]): string {
  const rows = seats.map(({ id, kind, family, model, billing, tools, enabled, lead, health }) => [
    lead ? `${id} (lead)` : id,
    kind,
    family,
    model ?? '-',
    billing ?? '-',
    describeCalling({ tools }),
    enabled ? `${health.state.replaceAll('_', ' ')}${health.low ? ', low on quota' : ''}` : 'disabled',
  ]);
  const notes = seats
    .filter(({ enabled }) => enabled)
    .flatMap((seat): Note[] => [
      [seat.id, seat.health.detail],
      [seat.id, describeFallback(seat)],
      [seat.id, seat.sameFamilyAs && `Same family as ${seat.sameFamilyAs}, which makes a weaker check.`],
    ]);
  return paragraphs(
    table([['SEAT', 'KIND', 'FAMILY', 'MODEL', 'BILLING', 'USES', 'HEALTH'], ...rows]),
    showNotes(notes),
  );
}

export function showProbes(probes: Probe[]): string {
  const rows = probes.map((probe) => {
    const { seat, ok, ms, model = '-', usage } = probe;
    return ok
      ? [seat, 'answered', describeRoundTrip(probe), model, duration(ms), describeCall(usage)]
      : [seat, 'failed'];
  });
  return paragraphs(
    table([['SEAT', 'PROBE', 'TOOL', 'MODEL', 'TIME', 'USAGE'], ...rows]),
    showNotes(probes.map(({ seat, detail }) => [seat, detail])),
  );
}

type Note = [seat: string, text: string | undefined];

/** Seats that need the same thing share a line. */
function showNotes(notes: Note[]): string {
  const seatsOf = (text: string): string[] => notes.filter((note) => note[1] === text).map(([seat]) => seat);
  const texts = unique(notes.flatMap(([, text]) => text ?? []));
  return inert(bullets(texts.map((text) => `${seatsOf(text).join(', ')}: ${text}`)));
}

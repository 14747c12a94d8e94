// Masks megabytes of output without holding up the editor.
import type { Masker } from '../../protocol/text/secrets.ts';
import { inTurns } from '../tree/in-turns.ts';

const LINES_AT_ONCE = 500;

export async function maskWhole(masker: Masker, text: string, signal: AbortSignal): Promise<string> {
  const lines = text.split('\n');
  const starts = Array.from({ length: Math.ceil(lines.length / LINES_AT_ONCE) }, (_, n) => n * LINES_AT_ONCE);
  const masked: string[] = [];
  await inTurns(starts, signal, (start) => {
    // The line before or after may be what gives a credential away. Masking keeps the lines.
    const before = Math.min(start, 1);
    const piece = lines.slice(start - before, start + LINES_AT_ONCE + 1).join('\n');
    masked.push(
      ...masker
        .mask(piece)
        .split('\n')
        .slice(before, before + LINES_AT_ONCE),
    );
  });
  return masked.join('\n');
}

// Text for a terminal.
import { styleText } from 'node:util';

export type Format = Parameters<typeof styleText>[0];

export function hasColour(stream: { isTTY?: boolean } = process.stdout): boolean {
  return stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

/** `stream` is where the text is going. */
export function paint(format: Format, text: string, stream?: { isTTY?: boolean }): string {
  return hasColour(stream) ? styleText(format, text, { validateStream: false }) : text;
}

/** Control characters from a seat or a file could redraw the screen, and hide a line from the person approving it. */
export function inert(text: string): string {
  return text
    .replace(/\r\n/g, '\n')
    .replace(
      /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
    );
}

export function table(rows: string[][]): string {
  const widths =
    rows[0]?.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0)) ??
    [];
  const lines = rows.map((row) =>
    inert(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    ),
  );
  return lines.map((line, index) => (index === 0 ? paint('dim', line) : line)).join('\n');
}

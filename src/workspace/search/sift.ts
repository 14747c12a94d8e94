// Reads files plainly, to name those that may hold a text.
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { MAX } from '../../protocol/size-limits.ts';
import { escapeRegExp } from '../../protocol/text/escapes.ts';

const buffer = Buffer.allocUnsafe(65_536);
const hasByteOrderMark = (raw: string): boolean => /^(\xff\xfe|\0{0,2}\xfe\xff)/.test(raw);

/** Tells whether a file may hold one of `texts`, which are in lower case. */
export function mayHold(texts: string[]): (file: string) => boolean {
  const others = texts.filter((text) => /[^\0-\x7f]/.test(text));
  const escaped = texts.filter((text) => !others.includes(text)).map(escapeRegExp);
  const ascii = escaped.length > 0 ? new RegExp(escaped.join('|'), 'i') : undefined;
  return (file) => {
    const raw = readRaw(file);
    // ASCII is itself in every encoding but UTF-16 and UTF-32, which have a mark.
    if (hasByteOrderMark(raw) || ascii?.test(raw)) return true;
    if (others.length === 0 || !/[\x80-\xff]/.test(raw)) return false;
    const decoded = Buffer.from(raw, 'latin1').toString().toLowerCase();
    return decoded.includes('\ufffd') || others.some((text) => decoded.includes(text));
  };
}

/** Each byte as one character. Empty for a file that is binary, unreadable or too large to be shown. */
function readRaw(file: string): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    let raw = '';
    for (let length = buffer.length; length >= 4096 && raw.length <= MAX.fileBytes; ) {
      length = readSync(descriptor, buffer, 0, buffer.length, null);
      const piece = buffer.toString('latin1', 0, length);
      if (raw === '' && hasByteOrderMark(piece)) return piece;
      if (piece.includes('\0')) return '';
      raw += piece;
    }
    return raw.length > MAX.fileBytes ? '' : raw;
  } catch {
    return '';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

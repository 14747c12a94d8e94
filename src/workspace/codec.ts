// Text in the encodings that projects really hold. A file goes back in the encoding it came in, or not at all.
import { isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import type { Codec } from '../engine/ports/project.ts';

interface Form {
  encoding: string;
  mark: Buffer;
}

const NO_MARK = Buffer.alloc(0);
const UTF8: Form = { encoding: 'utf-8', mark: NO_MARK };
const MARKED: Form[] = [
  { encoding: 'utf-8', mark: Buffer.from([0xef, 0xbb, 0xbf]) },
  { encoding: 'utf-16le', mark: Buffer.from([0xff, 0xfe]) },
  { encoding: 'utf-16be', mark: Buffer.from([0xfe, 0xff]) },
];

export const codec: Codec = {
  decode(bytes) {
    const form = formOf(bytes);
    return form ? read(bytes, form) : null;
  },

  encode(text, original) {
    const form = (original && formOf(original)) ?? UTF8;
    const bytes = write(text, form);
    if (read(bytes, form) === text) return { ok: true, bytes };
    const lost = [...new Set(text)].find((character) => read(write(character, form), form) !== character);
    return {
      ok: false,
      reason: `The file is stored as ${form.encoding}, which cannot hold ${JSON.stringify(lost)}. Use an escape sequence or other characters.`,
    };
  },
};

/** The first likely encoding that gives back exactly these bytes; none for a binary file. */
function formOf(bytes: Uint8Array): Form | undefined {
  const keepsBytes = (form: Form): boolean => write(read(bytes, form), form).equals(bytes);
  const marked = MARKED.find(({ mark }) => mark.equals(bytes.subarray(0, mark.length)));
  if (marked && keepsBytes(marked)) return marked;
  if (bytes.includes(0)) return undefined;
  if (isUtf8(bytes)) return UTF8;
  const guesses = analyse(bytes.subarray(0, 65_536)).filter(({ confidence }) => confidence >= 50);
  return [...guesses.map(({ name }) => name), 'windows-1252', 'latin1']
    .filter((encoding) => iconv.encodingExists(encoding))
    .map((encoding) => ({ encoding, mark: NO_MARK }))
    .find(keepsBytes);
}

function read(bytes: Uint8Array, { encoding, mark }: Form): string {
  return iconv.decode(Buffer.from(bytes.subarray(mark.length)), encoding, { stripBOM: false });
}

function write(text: string, { encoding, mark }: Form): Buffer {
  return Buffer.concat([mark, iconv.encode(text, encoding, { addBOM: false })]);
}

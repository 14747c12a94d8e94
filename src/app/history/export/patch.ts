// A run's change as a patch from which `git apply` makes the very bytes that approval would.
import { deflateSync } from 'node:zlib';
import { unifiedDiff } from '../../../protocol/diff/unified-diff.ts';
import { gitBlobId } from '../../../protocol/hash.ts';
import type { Pieces, Stored } from './stored.ts';

const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BYTES_A_LINE = 52;
const NOTHING = Buffer.alloc(0);

/** Everything is handled as Latin-1, in which a character is a byte, so that no encoding is changed on the way. */
export async function* asPatch({ report, blobs, prefix }: Stored): Pieces {
  const raw = (path: string): string => Buffer.from(prefix + path).toString('latin1');
  for (const { path, from, ...rest } of report.files) {
    const file = { ...rest, path: raw(path), from: from && raw(from) };
    const before = file.base ? await blobs.get(file.base) : NOTHING;
    const after = file.next ? await blobs.get(file.next) : NOTHING;
    if (file.base === file.next || !(before.includes(0) || after.includes(0))) {
      yield Buffer.from(unifiedDiff(file, before.toString('latin1'), after.toString('latin1')), 'latin1');
      continue;
    }
    const ids = `${gitId(file.base, before)}..${gitId(file.next, after)}`;
    const heading = unifiedDiff(file, '', '');
    yield Buffer.from(
      `${heading}index ${ids}\nGIT binary patch\n${literal(after)}${literal(before)}`,
      'latin1',
    );
  }
}

function gitId(hash: string | null, bytes: Buffer): string {
  return hash ? gitBlobId(bytes) : '0'.repeat(40);
}

/** Deflated, in lines of base 85 that each begin with a letter for their length. */
function literal(bytes: Buffer): string {
  const packed = deflateSync(bytes);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < packed.length; start += BYTES_A_LINE) {
    const part = packed.subarray(start, start + BYTES_A_LINE);
    const padded = Buffer.concat([part], Math.ceil(part.length / 4) * 4);
    let line = BASE85.charAt(9 + part.length);
    for (let at = 0; at < padded.length; at += 4)
      for (let power = 4; power >= 0; power--)
        line += BASE85.charAt(Math.floor(padded.readUInt32BE(at) / 85 ** power) % 85);
    lines.push(line);
  }
  return `${lines.join('\n')}\n\n`;
}

// The config file as people save it: in any usual encoding, with any line ends, and indented with whatever looks blank.
import { readFile, stat } from 'node:fs/promises';
import { GangError, messageOf, systemCode } from '../protocol/problem.ts';
import { MAX, megabytes } from '../protocol/size-limits.ts';
import { codec } from '../workspace/codec.ts';
import type { ConfigPlace } from './places.ts';

export const CONFIG_HINT = 'Correct the config file and try again; docs/configuration.md lists every key.';

export async function readConfigText(place: ConfigPlace): Promise<{ bytes: Buffer; text: string }> {
  const bytes = await readBytes(place);
  const decoded = codec.decode(bytes) ?? unmarkedUtf16(bytes);
  if (decoded === null)
    throw new GangError('config', `${place.file} is not a text file.`, 'Save it as UTF-8.');
  const lines = decoded.replace(/^\ufeff+/, '').split(/\r\n?|\n/);
  // JSON has no indentation to speak of, so any mixture is harmless there.
  const spaced = /^\{/m.test(decoded) || !lines.some((line) => /^ +[^\s#]/.test(line));
  const text = lines.map((line, index) => tidy(line, spaced, `${place.file}:${index + 1}`)).join('\n');
  return { bytes, text };
}

async function readBytes({ file, named }: ConfigPlace): Promise<Buffer> {
  try {
    const { size } = await stat(file);
    if (size <= MAX.configBytes) return await readFile(file);
  } catch (error) {
    if (systemCode(error) === 'ENOENT' && !named) return Buffer.alloc(0);
    const cause = systemCode(error) === 'ENOENT' ? 'does not exist' : `cannot be read: ${messageOf(error)}`;
    const hint = 'Create it, or correct --config, gangOf8.configPath or GANG8_CONFIG.';
    throw new GangError('config', `The config file ${file} ${cause}.`, hint);
  }
  const message = `${file} is larger than the limit of ${megabytes(MAX.configBytes)} for a config.`;
  throw new GangError('config', message, 'Check that it is the right file.');
}

/** A config starts with an ASCII character, so the zero beside it tells the byte order. */
function unmarkedUtf16(bytes: Buffer): string | null {
  const mark = bytes[0] === 0 ? [0xfe, 0xff] : [0xff, 0xfe];
  const text =
    bytes[0] === 0 || bytes[1] === 0 ? codec.decode(Buffer.concat([Buffer.from(mark), bytes])) : null;
  return text?.includes('\0') ? null : text;
}

function tidy(written: string, tabsArePlain: boolean, place: string): string {
  const line = written.replaceAll('\u00a0', ' ');
  const refuse = (cause: string): GangError => new GangError('config', `${place}: ${cause}`, CONFIG_HINT);
  if (/^\s*\/\//.test(line)) return line.replace('//', '#');
  if (line.startsWith('```')) throw refuse('a Markdown fence was pasted with the config; remove it');
  if (/^\s*(#|$)/.test(line)) return line.trimStart() === '' ? '' : line;
  if (/(?:^|[\s[{,])[“”‘’„]/.test(line.replace(/"[^"]*"|'[^']*'|\s#.*/g, '')))
    throw refuse('a curly quote starts a value; use a straight one (")');
  if ((line.match(/^[\s-]*/)?.[0].split('-').length ?? 0) > MAX.nesting) throw refuse(tooDeep());

  const indent = /^[ \t]*/.exec(line)?.[0] ?? '';
  if (!indent.includes('\t')) return line;
  if (!tabsArePlain) throw refuse('this line is indented with a tab and others with spaces; use spaces');
  return indent.replaceAll('\t', '  ') + line.slice(indent.length);
}

export function tooDeep(): string {
  return `it is nested deeper than the limit of ${MAX.nesting}`;
}

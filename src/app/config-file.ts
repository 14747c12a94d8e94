// Reads and edits the config file. Every complaint names the file, the line and the key.
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import { type Document, isCollection, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { Config } from '../protocol/config.ts';
import { GangError, messageOf } from '../protocol/problem.ts';
import { MAX } from '../protocol/size-limits.ts';
import { codec } from '../workspace/codec.ts';
import { explain, lineOf, MAX_FAULTS, unknownSeats } from './config-faults.ts';
import { respell } from './config-spelling.ts';
import { CONFIG_HINT, readConfigText, tooDeep } from './config-text.ts';
import type { Host } from './host.ts';
import { type ConfigPlace, expandPath } from './places.ts';

interface Source {
  file: string;
  bytes: Buffer;
  document: Document;
  lines: LineCounter;
}

const UNESCAPED_WINDOWS_PATH = /^"(?:[A-Za-z]:|~|\.{1,2})\\(?!\\)/;

export async function loadConfig(place: ConfigPlace, env: Host['env']): Promise<Config> {
  const config = validate(await readSource(place));
  for (const seat of Object.values(config.seats ?? {})) {
    // Seats run in an empty folder, so a relative program can only mean one beside the config.
    if ('command' in seat && seat.command?.[0]?.match(/[/\\]/))
      seat.command[0] = expandPath(seat.command[0], env, dirname(place.file));
    // No shell runs it, so nothing else would expand a path among its arguments.
    if ('command' in seat && seat.command)
      seat.command = seat.command.map((word) => (/^~[/\\]/.test(word) ? expandPath(word, env) : word));
  }
  return config;
}

/** The config, beside what the file itself says and where. */
export async function inspectConfig(
  place: ConfigPlace,
): Promise<{ config: Config; written: unknown; lineOf(path: string[]): number }> {
  const source = await readSource(place);
  return {
    config: validate(source),
    written: valuesOf(source),
    lineOf: (path) => lineOf(source.document, source.lines, path),
  };
}

/** Changes the file and keeps its comments. An edit that would leave it invalid is not saved. */
export async function editConfig(place: ConfigPlace, edit: (document: Document) => void): Promise<void> {
  const source = await readSource(place);
  if (isScalar(source.document.contents)) source.document.contents = null;
  edit(source.document);
  validate(source);
  await mkdir(dirname(place.file), { recursive: true });
  const typed = source.document.toString({ lineWidth: 0 });
  const text = codec.decode(source.bytes)?.includes('\r\n') ? typed.replaceAll('\n', '\r\n') : typed;
  const encoded = codec.encode(text, source.bytes);
  await writeFile(place.file, encoded.ok ? Buffer.from(encoded.bytes) : text);
}

async function readSource(place: ConfigPlace): Promise<Source> {
  const { file } = place;
  const { bytes, text } = await readConfigText(place);
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const refuse = (offset: number, cause: string): GangError =>
    new GangError('config', `${file}:${lines.linePos(offset).line}: ${cause}`, CONFIG_HINT);
  visit(document, {
    Collection(_key, node, above) {
      if (above.filter(isCollection).length >= MAX.nesting) throw refuse(node.range?.[0] ?? 0, tooDeep());
    },
    Scalar(_key, { type, range }) {
      // Some such paths are valid YAML, with a tab for the \t of \tools.
      if (type === 'QUOTE_DOUBLE' && range && UNESCAPED_WINDOWS_PATH.test(text.slice(range[0], range[1])))
        throw refuse(
          range[0],
          'a backslash between double quotes starts an escape; double it, or use / or single quotes',
        );
    },
  });
  const [error] = document.errors;
  if (error) throw refuse(error.pos[0], error.code === 'RESOURCE_EXHAUSTION' ? tooDeep() : error.message);
  const source = { file, bytes, document, lines };
  if (!Config.safeParse(valuesOf(source)).success) respell(document);
  return source;
}

function validate(source: Source): Config {
  const parsed = Config.safeParse(valuesOf(source), { reportInput: true });
  const faults = parsed.success
    ? unknownSeats(parsed.data)
    : parsed.error.issues.slice(0, MAX_FAULTS).flatMap((issue) => explain(issue, source.document));
  if (parsed.success && faults.length === 0) return parsed.data;
  const told = faults.map(
    ({ path, message }) =>
      `${source.file}:${lineOf(source.document, source.lines, path)}: ${path.map(String).join('.') || 'the file'}: ${message}`,
  );
  throw new GangError('config', told.join('\n'), CONFIG_HINT);
}

/** A key with nothing after it, as when its entries are commented out, counts as absent. */
function valuesOf({ file, document }: Source): unknown {
  try {
    return document.toJS({ reviver: (_key, value) => value ?? undefined }) ?? {};
  } catch (error) {
    throw new GangError('config', `${file}: ${messageOf(error)}`, CONFIG_HINT);
  }
}

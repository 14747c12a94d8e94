// Reads and edits the config file. Every complaint names the file, the line and the key.
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { Config } from '../protocol/config.ts';
import { GangError, messageOf, systemCode } from '../protocol/problem.ts';
import { codec } from '../workspace/codec.ts';
import type { Host } from './host.ts';
import { type ConfigPlace, expandPath } from './places.ts';

const HINT = 'Correct the config file and try again; docs/configuration.md lists every key.';

interface Source {
  file: string;
  document: Document;
  lines: LineCounter;
}

export async function loadConfig(place: ConfigPlace, env: Host['env']): Promise<Config> {
  const config = validate(await readSource(place));
  for (const seat of Object.values(config.seats ?? {})) {
    // Seats run in an empty folder, so a relative program can only mean one beside the config.
    if ('command' in seat && seat.command?.[0]?.match(/[/\\]/))
      seat.command[0] = expandPath(seat.command[0], env, dirname(place.file));
  }
  return config;
}

/** Changes the file and keeps its comments. An edit that would leave it invalid is not saved. */
export async function editConfig(place: ConfigPlace, edit: (document: Document) => void): Promise<void> {
  const source = await readSource(place);
  if (isScalar(source.document.contents)) source.document.contents = null;
  edit(source.document);
  validate(source);
  await mkdir(dirname(place.file), { recursive: true });
  await writeFile(place.file, source.document.toString({ lineWidth: 0 }));
}

async function readSource({ file, named }: ConfigPlace): Promise<Source> {
  const bytes = await readFile(file).catch((error: unknown) => {
    if (systemCode(error) === 'ENOENT' && !named) return Buffer.alloc(0);
    const cause = systemCode(error) === 'ENOENT' ? 'does not exist' : `cannot be read: ${messageOf(error)}`;
    throw new GangError(
      'config',
      `The config file ${file} ${cause}.`,
      'Create it, or correct --config, gangOf8.configPath or GANG8_CONFIG.',
    );
  });
  const text = codec.decode(bytes);
  if (text === null) throw new GangError('config', `${file} is not a text file.`, HINT);

  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false });
  const [error] = document.errors;
  if (error)
    throw new GangError('config', `${file}:${lines.linePos(error.pos[0]).line}: ${error.message}`, HINT);
  return { file, document, lines };
}

function validate(source: Source): Config {
  const parsed = Config.safeParse(valuesOf(source), { reportInput: true });
  const faults = parsed.success ? unknownSeats(parsed.data) : parsed.error.issues.flatMap(explain);
  if (parsed.success && faults.length === 0) return parsed.data;
  const told = faults.map(
    ({ path, message }) =>
      `${source.file}:${lineOf(source, path)}: ${path.map(String).join('.') || 'the file'}: ${message}`,
  );
  throw new GangError('config', told.join('\n'), HINT);
}

/** A key with nothing after it, as when its entries are commented out, counts as absent. */
function valuesOf({ file, document }: Source): unknown {
  try {
    return document.toJS({ reviver: (_key, value) => value ?? undefined }) ?? {};
  } catch (error) {
    throw new GangError('config', `${file}: ${messageOf(error)}`, HINT);
  }
}

interface Fault {
  path: PropertyKey[];
  message: string;
}

function explain(issue: z.core.$ZodIssue): Fault[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ path: [...path, key], message: 'unknown key' }));
  if (issue.code === 'invalid_key')
    return [{ path, message: issue.issues[0]?.message ?? 'not a valid name' }];
  if (issue.input === undefined) return [{ path, message: 'this key is required' }];
  return [
    {
      path,
      message: issue.message.replace(/^Invalid (input: |discriminator value\. E)/, (_, what) =>
        what === 'input: ' ? '' : 'e',
      ),
    },
  ];
}

function unknownSeats({ seats, roles }: Config): Fault[] {
  return Object.entries(roles)
    .filter(([, seat]) => seats && !Object.hasOwn(seats, seat))
    .map(([role, seat]) => ({ path: ['roles', role], message: `there is no seat named ${seat}` }));
}

/** The line of the deepest key on the path that the file has. */
function lineOf({ document, lines }: Source, path: PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === String(key)) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const marker = pair?.key ?? node;
    offset = (isNode(marker) ? marker.range?.[0] : undefined) ?? offset;
  }
  return lines.linePos(offset).line;
}

// Gathers an operation's input from the path, the query, the headers and the body.
import { isUtf8 } from 'node:buffer';
import type { HonoRequest } from 'hono';
import * as z from 'zod';
import { bareOf, parseObject, refuseUnknownFields } from '../../protocol/operations/input.ts';
import { GangError } from '../../protocol/problem.ts';
import { MAX, megabytes } from '../../protocol/size-limits.ts';
import { givesFile, type Route } from './routes.ts';

type Fields = Record<string, unknown>;

export const TOO_LARGE = new GangError(
  'usage',
  `The body is larger than ${megabytes(MAX.bodyBytes)}.`,
  'Put the long part in a file of the project, and name that file.',
);
export const WORKSPACE = z.string().optional().describe('A named project; by default the one that is served');
const DOWNLOAD = z.boolean().optional().describe('Send the file itself, in place of JSON');

/** What the query may hold beside the operation's own fields. */
export function queryFieldsOf(route: Route): Route['fields'] {
  const own = route.method === 'post' ? {} : route.fields;
  return { ...own, workspace: WORKSPACE, ...(givesFile(route) && { download: DOWNLOAD }) };
}

export function readQuery(request: HonoRequest, fields: Route['fields']): Fields {
  const given = request.queries();
  refuseUnknownFields(z.object(fields), given);
  return Object.fromEntries(Object.entries(given).map(([name, texts]) => [name, typed(texts, fields[name])]));
}

export async function readInput(
  request: HonoRequest,
  route: Route,
): Promise<{ input: Fields; download: boolean }> {
  const { workspace, download, ...query } = readQuery(request, queryFieldsOf(route));
  // Whatever the content type says, since `curl -d` calls JSON a form.
  const body = route.method === 'post' ? parseObject(await readBody(request), 'The body') : {};
  refuseUnknownFields(z.object(route.fields), body);
  const idempotencyKey = 'idempotencyKey' in route.fields && request.header('idempotency-key');
  return {
    input: {
      ...query,
      ...body,
      ...(idempotencyKey && { idempotencyKey }),
      ...request.param(),
      ...route.fixed,
    },
    download: download === true,
  };
}

/** Counted as it arrives, since it need not declare its length. Hono's own limit needs the global Request replaced. */
async function readBody({ raw }: HonoRequest): Promise<string> {
  if (Number(raw.headers.get('content-length')) > MAX.bodyBytes) throw TOO_LARGE;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (raw.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    // The rest is read and dropped, so that the client gets to hear the refusal.
    if (size <= MAX.bodyBytes) chunks.push(chunk);
  }
  if (size > MAX.bodyBytes) throw TOO_LARGE;
  const body = Buffer.concat(chunks);
  if (isUtf8(body)) return body.toString();
  throw new GangError(
    'usage',
    'The body is not UTF-8.',
    'Send it in UTF-8. In Windows PowerShell, add "; charset=utf-8" to -ContentType.',
  );
}

/** Text that is not of its field's type is left as it is, for the schema to refuse. */
function typed(texts: string[], schema: z.ZodType | undefined): unknown {
  const [type, text = ''] = [schema && bareOf(schema).def.type, texts.at(-1)];
  if (type === 'array') return texts;
  if (type === 'boolean' && ['', 'true', 'false'].includes(text)) return text !== 'false';
  return type === 'number' && /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
}

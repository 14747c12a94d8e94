// Gathers an operation's input from the path, the query, the headers and the body.
import type { HonoRequest } from 'hono';
import * as z from 'zod';
import { bareOf, refuseUnknownFields } from '../../protocol/input.ts';
import { GangError, messageOf } from '../../protocol/problem.ts';
import { givesFile, type Route } from './routes.ts';

type Fields = Record<string, unknown>;

export const WORKSPACE = z.string().optional().describe('A named project; by default the one that is served');
export const DOWNLOAD = z.boolean().optional().describe('Send the file itself, in place of JSON');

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
  const body = route.method === 'post' ? await readBody(request) : {};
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

/** Whatever the content type says, since `curl -d` calls JSON a form. */
async function readBody(request: HonoRequest): Promise<Fields> {
  const text = await request.text();
  try {
    const body: unknown = text.trim() === '' ? {} : JSON.parse(text);
    if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body as Fields;
    throw new Error('it is some other value');
  } catch (error) {
    throw new GangError(
      'usage',
      `The body is not a JSON object: ${messageOf(error)}.`,
      'Correct it and try again.',
    );
  }
}

/** Text that is not of its field's type is left as it is, for the schema to refuse. */
function typed(texts: string[], schema: z.ZodType | undefined): unknown {
  const [type, text = ''] = [schema && bareOf(schema).def.type, texts.at(-1)];
  if (type === 'array') return texts;
  if (type === 'boolean' && ['', 'true', 'false'].includes(text)) return text !== 'false';
  return type === 'number' && /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
}

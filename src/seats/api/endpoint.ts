// What the HTTP kinds share: a free look at an endpoint, and a call whose reply is streamed.
import { STATUS_CODES } from 'node:http';
import { hostname } from 'node:os';
import { createParser } from 'eventsource-parser';
import type { SeatResult } from '../../engine/ports/seats.ts';
import type { Environment } from '../../process/environment.ts';
import { messageOf } from '../../protocol/problem.ts';
import { objectIn } from '../../protocol/text/json.ts';
import { failureKind, waitIn } from '../health/failures.ts';
import { type Checkup, type Exchange, failure } from '../transport.ts';

export interface Endpoint {
  url: string;
  headers?: Record<string, string>;
}

export interface StreamReader<Event> {
  /** Returns true on the event after which nothing more is due. */
  take(event: Event | '[DONE]'): boolean;
  /** A server may ignore `stream` and answer in one piece. */
  whole(body: Event): void;
  result(): SeatResult;
}

/** Without a status, it could not be reached. */
export interface Look<Body> {
  status?: number;
  body?: Body;
  error?: unknown;
}

/** An error in a body or a stream. OpenRouter keeps the provider's own words in `metadata`. */
export type Fault =
  | string
  | { message?: string; code?: string | number | null; type?: string; metadata?: { raw?: unknown } | null };

const LOOK_PATIENCE_MS = 4000;
const NO_ROUTE = 'serves no model';

export async function look<Body extends object>(
  { url, headers }: Endpoint,
  env: Environment,
  body?: object,
): Promise<Look<Body>> {
  try {
    const { send } = await import('./http.ts');
    const response = await send(url, { env, headers, body, signal: AbortSignal.timeout(LOOK_PATIENCE_MS) });
    return { status: response.statusCode, body: objectIn<Body>(await response.body.text()) };
  } catch (error) {
    return { error };
  }
}

/** What a look rules out. Many endpoints have no list of models, and those still work. */
export function trouble(url: string, { status, body, error }: Look<object>): Checkup | undefined {
  if (status === 401 && !/scope|permission/i.test(JSON.stringify(body ?? '')))
    return { state: 'logged_out', detail: `${new URL(url).host} wants a valid key (HTTP 401).` };
  if (status !== undefined && (status === 429 || (status >= 500 && status !== 501)))
    return { state: 'unknown', detail: `${describeStatus(url, status)} Try again in a while.` };
  if (status !== undefined) return undefined;
  if (/invalid \S+ header/.test(messageOf(error)))
    return {
      state: 'logged_out',
      detail: 'Its key holds a line break, or another character that cannot be sent.',
    };
  const isDown = isOnThisMachine(url) && (error as { code?: string }).code === 'ECONNREFUSED';
  return { state: isDown ? 'missing' : 'unknown', detail: unreachable(url, error) };
}

/** Without the server's own words, which may repeat the key. */
function describeStatus(url: string, status: number): string {
  return `${new URL(url).host} answered HTTP ${status}${STATUS_CODES[status] ? ` (${STATUS_CODES[status]})` : ''}.`;
}

export function isOnThisMachine(url: string): boolean {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);
}

export function trimmed(url: string): string {
  return url.replace(/\/+$/, '');
}

export async function stream<Event extends object>(
  { url, headers }: Endpoint,
  body: object,
  reader: StreamReader<Event>,
  { env, signal, connected }: Exchange,
): Promise<SeatResult> {
  const { send } = await import('./http.ts');
  let begun = false;
  try {
    const response = await send(url, { env, signal, headers, body });
    if (response.statusCode !== 200)
      return refusal(url, response.statusCode, response.headers, await response.body.text());
    begun = true;
    let unframed: string | undefined = '';
    let over = false;
    // Only a server that sends keep-alives can be expected to go on sending bytes.
    let pings = false;
    const parser = createParser({
      onComment: () => {
        pings = true;
      },
      onEvent: ({ event: name, data }) => {
        unframed = undefined;
        pings ||= name === 'ping';
        const event = data.trim() === '[DONE]' ? '[DONE]' : objectIn<Event>(data);
        if (!event && data.trim() && name !== 'ping') throw new Error('a piece of it is not JSON');
        if (event && !over) over = reader.take(event);
      },
    });
    // Ollama sends one JSON object a line, and each is framed as an event.
    const isLines = String(response.headers['content-type']).includes('ndjson');
    if (isLines) parser.feed('data: ');
    const decoder = new TextDecoder();
    for await (const bytes of response.body) {
      const text = decoder.decode(bytes, { stream: true });
      if (unframed !== undefined) unframed += text;
      parser.feed(isLines ? text.replaceAll('\n', '\n\ndata: ') : text);
      if (over) return reader.result();
      if (pings) connected();
    }
    parser.feed('\n\n');
    const whole = objectIn<Event>(unframed ?? '');
    if (whole) reader.whole(whole);
    else if (unframed?.trimStart().startsWith('<'))
      return wrongAddress(url, "sent a web page, not a model's reply");
    return reader.result();
  } catch (error) {
    if (!begun) return failure('network', unreachable(url, error));
    const result = reader.result();
    // The model may have finished before the connection went, and asking again would pay for that twice.
    if (result.ok || result.failure.kind !== 'network') return result;
    return { ...result, ...failure('network', `The stream broke off: ${messageOf(error)}`) };
  }
}

/** The failure for an error inside a stream. */
export function reported(fault: Fault): SeatResult {
  const { code, type } = typeof fault === 'string' ? {} : fault;
  const message = wordsOf(fault) ?? 'The provider reported an error.';
  const kind = failureKind(Number(code) || undefined, `${message} ${code} ${type}`);
  return failure(kind, message, waitIn(message));
}

function wordsOf(fault: Fault | undefined): string | undefined {
  if (typeof fault === 'string') return fault;
  const raw = fault?.metadata?.raw;
  return typeof raw === 'string' ? `${fault?.message}: ${raw}` : fault?.message;
}

function refusal(url: string, status: number, headers: Record<string, unknown>, text: string): SeatResult {
  // Gemini puts its error in a list.
  const [{ error } = {}] = [objectIn<{ error?: Fault }>(text) ?? {}].flat().filter(Boolean);
  const said = wordsOf(error) ?? text;
  if (status >= 300 && status < 400)
    return wrongAddress(url, `points to ${headers.location ?? 'another address'} (HTTP ${status})`);
  const isOfModel = !text.trimStart().startsWith('<') && /model|no endpoints/i.test(text);
  if ((status === 404 || status === 405) && !isOfModel)
    return wrongAddress(url, `${NO_ROUTE} (HTTP ${status}${error ? `: ${said}` : ''})`);
  const after = String(headers['retry-after'] ?? '');
  const wait = Number(headers['retry-after-ms']) || Number(after) * 1000 || Date.parse(after) - Date.now();
  const kind = failureKind(status, text);
  // Gemini names a few seconds even when it is the day's quota that is spent.
  const asked = kind === 'quota' ? undefined : waitIn(text);
  return failure(kind, `HTTP ${status}: ${said}`, wait > 0 ? wait : asked);
}

export function hasNoRoute(result: SeatResult): boolean {
  return !result.ok && result.failure.message.includes(NO_ROUTE);
}

function wrongAddress(url: string, sign: string): SeatResult {
  const { origin, pathname } = new URL(url);
  return failure(
    'rejected',
    `${origin}${pathname} ${sign}. Check "baseUrl", which often ends in /v1, and whether the network wants you to sign in.`,
  );
}

function unreachable(url: string, error: unknown): string {
  const cause = messageOf(error) || String((error as { code?: string }).code);
  const { origin } = new URL(url);
  if (/certificate/i.test(cause))
    return `${origin} is not trusted: ${cause}. Name your certificate authority's file in NODE_EXTRA_CA_CERTS.`;
  // In a remote window, "localhost" is not the laptop.
  if (isOnThisMachine(url))
    return `${origin} on ${hostname()} could not be reached: ${cause}. Start the server there, or correct "baseUrl".`;
  return `${origin} could not be reached: ${cause}. Check the network and the proxy.`;
}

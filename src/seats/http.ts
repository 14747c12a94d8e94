// HTTP for seats. It uses undici directly, because the editor's fetch cuts a slow call at five minutes.
import { Agent, type Dispatcher, request } from 'undici';

// The governor limits silence, so the client must not.
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

export function post(
  url: string,
  signal: AbortSignal,
  headers: Record<string, string>,
  body: unknown,
): Promise<Dispatcher.ResponseData> {
  return request(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
    signal,
    dispatcher,
  });
}

// Answers a page's requests from the staged project. Nothing listens on a port, and nothing else is reached.
import { posix } from 'node:path';
import type { View } from '../../engine/ports/view.ts';

/** A name that can never resolve. It is https so that the page may use all that a real site could. */
export const ORIGIN = 'https://page.invalid';

export interface Request {
  requestId: string;
  resourceType: string;
  request: { url: string; method: string };
}

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.htm': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

export function urlOf(path: string): string {
  return `${ORIGIN}/${path.split('/').map(encodeURIComponent).join('/')}`;
}

export function pathOf(url: string): string | undefined {
  if (!url.startsWith(`${ORIGIN}/`)) return undefined;
  return new URL(url).pathname
    .slice(1)
    .replace(/(%[0-9a-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll('%', ''), 'hex').toString());
}

export class Site {
  /** Scripts and style sheets of the project that the page asked for in vain. */
  readonly missing = new Set<string>();
  /** Code and data that only a network or a server could have given it. */
  readonly unreachable = new Set<string>();
  private opened = false;

  constructor(
    private readonly view: View,
    private readonly page: string,
    private readonly html: string,
  ) {}

  /** The DevTools message that settles the request. */
  async answer({ requestId, resourceType, request }: Request): Promise<[method: string, params: object]> {
    const respond = (
      responseCode: number,
      bytes: Uint8Array = Buffer.alloc(0),
      type?: string,
    ): [string, object] => [
      'Fetch.fulfillRequest',
      {
        requestId,
        responseCode,
        body: Buffer.from(bytes).toString('base64'),
        responseHeaders: type ? [{ name: 'content-type', value: type }] : [],
      },
    ];
    // "No content" keeps the page where it is when a link or a form would leave it.
    if (resourceType === 'Document' && this.opened) return respond(204);
    this.opened = true;

    const path = pathOf(request.url);
    const isCode = resourceType === 'Script';
    const isData = resourceType === 'XHR' || resourceType === 'Fetch';
    if (path === undefined) {
      if (isCode || isData) this.unreachable.add(new URL(request.url).host);
      return ['Fetch.failRequest', { requestId, errorReason: 'InternetDisconnected' }];
    }
    // A path from the site's root may mean the page's own folder.
    for (const candidate of [path, posix.join(posix.dirname(this.page), path)]) {
      const read = await this.view.read(candidate);
      if (read.kind === 'file')
        return respond(200, read.bytes, TYPES[posix.extname(candidate).toLowerCase()]);
    }
    const fromServer = isData || this.html.includes(`"/${path}`) || this.html.includes(`'/${path}`);
    if (fromServer && (isCode || isData)) this.unreachable.add(`a server for /${path}`);
    else if (!fromServer && (isCode || resourceType === 'Stylesheet')) this.missing.add(path);
    return respond(404);
  }
}

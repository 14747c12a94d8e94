// Listens, for the terminal or for the editor.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { getRequestListener } from '@hono/node-server';
import type { App } from '../../app/app.ts';
import { PERSON } from '../../app/host.ts';
import type { Authority } from '../../protocol/operations.ts';
import { GangError, messageOf, systemCode } from '../../protocol/problem.ts';
import { createApi } from './api.ts';

export interface ServerOptions {
  /** The project that is served. */
  app(): Promise<App>;
  /** The coordinator of another folder, for a request that names a workspace. The caller closes it. */
  open(folder: string): Promise<App>;
  /** 0 picks a free one. */
  port: number;
  /** By default a new one. */
  token?: string;
  /** Lets other machines in: the address to listen on, and further names to answer to. */
  remote?: { address: string; names: string[] };
}

export interface HttpServer {
  url: string;
  token: string;
  close(): Promise<void>;
}

/** With neither the config nor the rest of the disk, a remote caller can reach no key and no seat's command. */
const REMOTE: readonly Authority[] = ['read', 'run', 'decide'];

export async function serveHttp({ app, port, remote, ...options }: ServerOptions): Promise<HttpServer> {
  const token = options.token ?? randomBytes(32).toString('base64url');
  const address = remote?.address ?? '127.0.0.1';
  const names = remote && [hostname(), address, ...remote.names].map((name) => name.toLowerCase());
  const api = createApi({
    token,
    remote: names && { names },
    appOf: async () => (await app()).as({ name: 'http', authority: remote ? REMOTE : PERSON }),
  });
  // The editor's other extensions share this process, and its globals.
  const server = createServer(getRequestListener(api.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, address), 'listening').catch((error: unknown) => {
    const cause = systemCode(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new GangError(
      'failed',
      `Port ${port} of ${address} cannot be served: ${cause}.`,
      'Choose another, or 0 for any free port.',
    );
  });
  const shown = ['0.0.0.0', '::'].includes(address) ? hostname() : isIPv6(address) ? `[${address}]` : address;
  return {
    url: `http://${shown}:${(server.address() as AddressInfo).port}`,
    token,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

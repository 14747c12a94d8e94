// Listens, for the terminal or for the editor.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { getRequestListener } from '@hono/node-server';
import type { App } from '../../app/app.ts';
import { PERSON } from '../../app/host.ts';
import { GangError, messageOf, systemCode } from '../../protocol/problem.ts';
import { createApi } from './api.ts';
import { REMOTE } from './remote.ts';

export interface ServerOptions {
  /** The project that is served. */
  app(): Promise<App>;
  /** The coordinator of another folder, for a request that names a workspace. The caller closes it. */
  open(folder: string): Promise<App>;
  /** 0 picks a free one. */
  port: number;
  /** By default a new one. */
  token?: string;
  /** By default loopback. */
  address?: string;
  /** For callers on other machines: further names to answer to. */
  remote?: { names: string[] };
}

export interface HttpServer {
  url: string;
  token: string;
  close(): Promise<void>;
}

export async function serveHttp(options: ServerOptions): Promise<HttpServer> {
  const { port, remote, address = '127.0.0.1', token = randomBytes(32).toString('base64url') } = options;
  const names = remote && [hostname(), address, ...remote.names].map((name) => name.toLowerCase());
  const caller = { name: 'http', authority: remote ? REMOTE : PERSON };
  const api = createApi({
    token,
    remote: names && { names },
    appOf: async (workspace) => (await projectOf(workspace, options)).as(caller),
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

async function projectOf(workspace: string | undefined, { app, open }: ServerOptions): Promise<App> {
  if (workspace === undefined) return app();
  const { workspaces } = await (await app()).call('workspace.list', {});
  const known = workspaces.find(({ name }) => name === workspace.toLowerCase());
  if (known) return open(known.folder);
  throw new GangError(
    'not_found',
    `There is no workspace named "${workspace}".`,
    'GET /workspaces lists them.',
  );
}

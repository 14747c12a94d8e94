// The MCP servers of one stretch of a run.
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Tool, Tools } from '../../engine/ports/tools.ts';
import type { Machine } from '../../engine/ports/world.ts';
import { fingerprint } from '../../protocol/hash.ts';
import { messageOf } from '../../protocol/problem.ts';
import type { ToolServer } from '../../protocol/team.ts';

const MAX_RESULT_CHARS = 50_000;
const MAX_PAGES = 20;
const TIMEOUT_MS = 10 * 60_000;

export function createTools(machine: Machine, cwd: string): Tools {
  const clients = new Map<string, Promise<Client>>();
  const clientOf = (server: ToolServer, signal: AbortSignal): Promise<Client> => {
    const key = fingerprint(server);
    const client =
      clients.get(key) ?? import('./connect.ts').then(({ connect }) => connect(server, machine, cwd, signal));
    clients.set(key, client);
    return client;
  };

  return {
    async list(server, signal) {
      try {
        const client = await clientOf(server, signal);
        const tools: Tool[] = [];
        for (let page = 0, cursor: string | undefined; page < MAX_PAGES && (page === 0 || cursor); page++) {
          const listed = await client.listTools({ cursor }, { signal });
          tools.push(
            ...listed.tools.map(({ name, description, inputSchema }) => ({
              name,
              description,
              input: inputSchema,
            })),
          );
          cursor = listed.nextCursor;
        }
        return { tools };
      } catch (error) {
        return { failure: messageOf(error) };
      }
    },

    async call(server, name, args, signal) {
      try {
        const result = await (await clientOf(server, signal)).callTool({ name, arguments: args }, undefined, {
          signal,
          timeout: TIMEOUT_MS,
        });
        const parts: { type: string; text?: string }[] = Array.isArray(result.content) ? result.content : [];
        const text =
          parts.map((part) => part.text ?? `(${part.type} content, left out)`).join('\n') ||
          JSON.stringify(result.structuredContent ?? '');
        const cut =
          text.length > MAX_RESULT_CHARS
            ? `\n(Cut after ${MAX_RESULT_CHARS} of ${text.length} characters.)`
            : '';
        return { ok: !result.isError, text: text.slice(0, MAX_RESULT_CHARS) + cut };
      } catch (error) {
        return { ok: false, text: `The tool failed: ${messageOf(error)}` };
      }
    },

    async close() {
      await Promise.allSettled([...clients.values()].map(async (client) => (await client).close()));
    },
  };
}

// Clients of the built CLI's two servers.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { onTestFinished } from 'vitest';
import { CLI, gang8 } from './cli.ts';
import type { Machine } from './machine.ts';

export async function serve(machine: Machine, ...flags: string[]) {
  const child = gang8(machine, ['serve', '--json', '--port', '0', ...flags]);
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return child;
  };
  onTestFinished(async () => void (await stop()));
  const [line] = await once(createInterface(child.stdout), 'line');
  const { url, token, error } = JSON.parse(line);
  if (error) throw new Error(error.message);

  const send = (path: string, { headers = {}, ...options } = {}) =>
    fetch(url + path, { ...options, headers: { Authorization: `Bearer ${token}`, ...headers } });
  const json = async (path: string, options = {}) => {
    const response = await send(path, options);
    return { ...(await response.json()), http: response.status };
  };
  return {
    url,
    token,
    pid: child.pid,
    stop,
    send,
    json,
    get: (path: string) => json(path),
    post: (path: string, body: object = {}, headers = {}) =>
      json(path, { method: 'POST', body: JSON.stringify(body), headers }),
    async *events(path: string, headers = {}) {
      const { body } = await send(path, { headers });
      for await (const { id, event, data } of body
        .pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream()))
        yield { id, event, data: JSON.parse(data) };
    },
  };
}

/** `seen` is every result as the agent got it. */
export async function mcp(machine: Machine, { cwd = machine.project, roots = undefined, env = {} } = {}) {
  const client = new Client(
    { name: 'some-agent', version: '1' },
    { capabilities: roots ? { roots: {} } : {} },
  );
  if (roots) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots }));
  // The SDK would add this machine's own values for any of these that were left out.
  const blank = { LOGNAME: '', SHELL: '', TERM: '', USER: '' };
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp'],
    cwd,
    env: { ...blank, ...machine.env, ...env },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const seen: string[] = [];
  return {
    client,
    seen,
    pid: transport.pid,
    async use(name: string, input: object = {}) {
      const { content, structuredContent, isError } = await client.callTool({ name, arguments: input });
      seen.push(content[0].text);
      return { ...(structuredContent as object), isError };
    },
  };
}

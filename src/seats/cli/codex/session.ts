// One codex process for a whole conversation: its app server, with our tools as the thread's dynamic tools.
import type { NativeCall, Turn } from '../../../engine/ports/seats.ts';
import type { SeatConfigOf } from '../../../protocol/config/seat.ts';
import type { ToolSpec } from '../../../protocol/tool-spec.ts';
import { dataUrl } from '../../api/tool-calls.ts';
import type { Answer, Exchange } from '../../transport.ts';
import { toolsAreOn } from '../agent.ts';
import { type Dialogue, hasWords, historyOf, isUnusable, lastOf, type Opener } from '../sessions/dialogue.ts';
import { HeldCalls, type Result } from '../sessions/held-calls.ts';
import { Rpc } from '../sessions/rpc.ts';
import type { Tally } from '../sessions/tally.ts';
import { turnFailed } from './events.ts';
import { type Item, itemsOf, outputOf } from './history.ts';
import { codexRecipe } from './recipe.ts';

interface Params {
  callId?: string;
  delta?: string;
  item?: Item;
  usage?: Record<'inputTokens' | 'cachedInputTokens' | 'cacheWriteInputTokens' | 'outputTokens', number>;
  turn?: { status?: string; error?: { message?: string } };
}

interface Thread {
  thread: { id: string };
  model?: string;
}

const WITH_TOOLS = [
  // It would cut the middle out of a long result, and summarise a long conversation by itself.
  'tool_output_token_limit=200000',
  'model_context_window=100000000',
  // The app server always reads the config in its home, which may be the user's.
  'notify=[]',
  'otel={exporter="none",trace_exporter="none",log_user_prompt=false}',
];
const VARIABLES = {
  RUST_LOG: 'error,codex_otel.trace_safe=info',
  NO_COLOR: '1',
  CODEX_INTERNAL_APP_SERVER_REMOTE_CONTROL_DISABLED: '1',
};
/** If a reply breaks off after a call, it waits for the result before it says so. Only its log tells at once. */
const STREAM_FAULT = /event\.kind=response\.completed error\.message=(.*?) event\.timestamp=/;
const BROKEN = 'gang8/broken';
const OWN_TOOLS = ['commandExecution', 'fileChange', 'mcpToolCall', 'webSearch'];

export const openCodex: Opener<SeatConfigOf<'codex'>> = async (command, config, exchange, launch) => {
  const { model, tools = [] } = exchange.request;
  const recipe = await codexRecipe(command, ['app-server'], config, exchange, WITH_TOOLS);
  const program = await launch((scratch) => {
    const base = recipe(scratch);
    return { ...base, env: { ...base.env, ...VARIABLES }, converses: true };
  });
  const rpc = new Rpc<Params>(program, (stderr) => {
    const message = STREAM_FAULT.exec(stderr)?.[1];
    return message ? { method: BROKEN, params: { turn: { error: { message } } } } : undefined;
  });
  await rpc.call('initialize', {
    clientInfo: { name: 'gang8', version: '1' },
    capabilities: { experimentalApi: true },
  });
  rpc.say({ method: 'initialized' });
  const thread = await rpc.call<Thread>('thread/start', {
    model,
    ephemeral: true,
    sandbox: 'read-only',
    approvalPolicy: 'never',
    developerInstructions: '',
    experimentalRawEvents: true,
    config: await theirsTurnedOff(rpc),
    dynamicTools: tools.map(({ name, description, parameters }) => ({
      type: 'function',
      name,
      description,
      inputSchema: parameters,
    })),
  });
  const threadId = thread.thread.id;
  // It does not list a thread's tools, and only a server could add to them.
  const servers = await rpc.call<{ data: { name: string; tools: object }[] }>('mcpServerStatus/list', {
    threadId,
  });
  const open = servers.data.find((server) => Object.keys(server.tools).length > 0);
  if (open) throw new Error(`It would offer those of the MCP server ${open.name}.`);
  const items = historyOf(exchange).flatMap(itemsOf);
  if (items.length > 0) await rpc.call('thread/inject_items', { threadId, items });
  return new CodexSession(rpc, thread, tools);
};

/** It has no switch for all servers, nor for all skills, one of which any "$name" in a message would pull in. */
async function theirsTurnedOff(rpc: Rpc<Params>): Promise<object> {
  const { config } = await rpc.call<{ config: { mcp_servers?: object } }>('config/read', {});
  const { data } = await rpc.call<{ data: { skills: { path: string }[] }[] }>('skills/list', {});
  const servers = Object.keys(config.mcp_servers ?? {}).map((name) => [name, { enabled: false }]);
  return {
    mcp_servers: Object.fromEntries(servers),
    'skills.config': data.flatMap(({ skills }) => skills.map(({ path }) => ({ path, enabled: false }))),
  };
}

class CodexSession implements Dialogue {
  private readonly held = new HeldCalls();
  private turnId = '';

  constructor(
    private readonly rpc: Rpc<Params>,
    private readonly thread: Thread,
    private readonly tools: ToolSpec[],
  ) {}

  refuses(call: NativeCall): boolean {
    return isUnusable(call, this.tools);
  }

  async ask(exchange: Exchange, tally: Tally): Promise<Answer> {
    await this.handOver(lastOf(exchange));
    tally.model = this.thread.model;
    tally.requested();
    let items: Item[] = [];
    let hasEnded = false;
    let unanswered = 0;
    while (!(hasEnded && this.held.isHolding)) {
      const { id, method = '', params = {} } = await this.rpc.next();
      const { item, usage, turn, callId = '', delta = '' } = params;
      if (method.startsWith('item/') && method.includes('elta')) exchange.alive();
      if (method === 'item/agentMessage/delta') exchange.request.onText(delta);
      if (method === 'item/tool/call') this.held.hold(callId, (result) => this.respond(id, result));
      else if ((method && id !== undefined) || OWN_TOOLS.includes(item?.type ?? ''))
        return toolsAreOn('codex');

      const raw = method === 'rawResponseItem/completed' ? item : undefined;
      // It asks again by itself once it has refused every call of a reply, or if the provider tells it to.
      if (hasEnded && raw && (isModels(raw) || (raw.call_id && --unanswered === 0))) {
        const tooMany = tally.requested();
        if (tooMany) return tooMany;
        [items, hasEnded] = [[], false];
      }
      if (raw && isModels(raw)) {
        exchange.alive();
        items.push(raw);
      } else if (method === 'rawResponse/completed') {
        [hasEnded, unanswered] = [true, items.filter(({ call_id }) => call_id).length];
        const { inputTokens: input, cachedInputTokens: cached, outputTokens: output } = usage ?? {};
        tally.add({ input, cached, output, cacheWrite: usage?.cacheWriteInputTokens || undefined });
      } else if (method === 'turn/completed' || method === BROKEN) {
        if (turn?.status === 'completed') break;
        return turnFailed(turn?.error?.message);
      }
    }
    return { ok: true, ...replyOf(items), native: items };
  }

  private async handOver(turn: Turn): Promise<void> {
    const threadId = this.thread.thread.id;
    const input = [
      ...(turn.text ? [{ type: 'text', text: turn.text }] : []),
      ...turn.images.map((image) => ({ type: 'image', url: dataUrl(image) })),
    ];
    if (!this.held.isHolding) {
      this.turnId = (
        await this.rpc.call<{ turn: { id: string } }>('turn/start', { threadId, input })
      ).turn.id;
      // What comes before is the echo of a seeded history.
      while ((await this.rpc.next((event) => event.method !== BROKEN)).method !== 'turn/started');
      return;
    }
    if (hasWords(turn)) await this.rpc.call('turn/steer', { threadId, expectedTurnId: this.turnId, input });
    this.held.answer(turn.results);
  }

  private respond(id: unknown, result: Result): void {
    const pictures = (result.images ?? []).map((image) => ({ type: 'inputImage', imageUrl: dataUrl(image) }));
    const contentItems = [{ type: 'inputText', text: outputOf(result) }, ...pictures];
    this.rpc.say({ id, result: { success: result.ok, contentItems } });
  }
}

/** The raw items also repeat what the model is sent. */
function isModels({ type = '', role }: Item): boolean {
  return role ? role === 'assistant' : type === 'reasoning' || type.endsWith('_call');
}

function replyOf(items: Item[]): { text: string; calls: NativeCall[] } {
  const calls = items
    .filter(({ type }) => type === 'function_call')
    .map(({ call_id: id = '', name = '', arguments: given = '' }) => ({ id, name, arguments: given }));
  // Earlier messages are its commentary on the way to the last.
  const { content = [] } = items.findLast(({ type }) => type === 'message') ?? {};
  return { text: content.map(({ text = '' }) => text).join(''), calls };
}

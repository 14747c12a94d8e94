// One gemini process for a whole conversation, over ACP. It brings a reply's calls to our MCP server one by one.
import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import * as z from 'zod';
import {
  imagesOf,
  type NativeCall,
  type SeatRequest,
  type Turn,
  textsOf,
} from '../../../engine/ports/seats.ts';
import type { SeatConfigOf } from '../../../protocol/config/seat.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import type { ToolSpec } from '../../../protocol/tool-spec.ts';
import { argumentsIn } from '../../api/tool-calls.ts';
import { SMALLEST_CAP } from '../../cost/pricing.ts';
import { type Answer, type Exchange, failure } from '../../transport.ts';
import { toolsAreOn } from '../agent.ts';
import { type Dialogue, GO_ON, historyOf, lastOf, type Opener, Unable } from '../sessions/dialogue.ts';
import { HeldCalls, type Result } from '../sessions/held-calls.ts';
import { Rpc, RpcError } from '../sessions/rpc.ts';
import type { Tally } from '../sessions/tally.ts';
import { AUTH_REQUIRED, BROKEN_STREAM, promptOf, refusal, TOO_LONG, type Update } from './acp.ts';
import { chatOf, type GeminiReply } from './history.ts';
import { folderOf, geminiRecipe, LEAD, logIn, SERVED_PREFIX, TOOL_PREFIX } from './recipe.ts';
import { type Recorded, Records } from './records.ts';

type Acp = Rpc<{ update?: Update }>;

const CUTS_FROM_BYTES = 256 * 1024;
/** What it puts around a result. */
const WRAPPER_BYTES = 60;
const MAY_BE_CUT =
  'The conversation passed 256 KiB with its pictures, so gemini may have shortened earlier results.';

export const openGemini: Opener<SeatConfigOf<'gemini'>> = async (command, config, exchange, launch) => {
  const { tools = [] } = exchange.request;
  const earlier = historyOf(exchange);

  // A call to the server has no id, so each is known by its place in the session.
  const held = new HeldCalls();
  let brought = 0;
  const { serveTools } = await import('./tool-server.ts');
  const server = await serveTools(
    tools.map((tool) => ({ ...tool, name: SERVED_PREFIX + tool.name })),
    () => new Promise((resolve) => held.hold(String(brought++), resolve)),
  );
  let sessionId: string = randomUUID();
  let where = { cwd: '', chats: '', log: '' };
  const program = await launch((scratch) => {
    const { cwd, outside } = scratch;
    const base = geminiRecipe(command, config, exchange, server)(scratch);
    where = { cwd, chats: join(folderOf(exchange.env), 'tmp', basename(cwd), 'chats'), log: logIn(outside) };
    const chat = join(where.chats, `session-seed-${sessionId.slice(0, 8)}.jsonl`);
    const direct = [base.env.no_proxy ?? base.env.NO_PROXY, '127.0.0.1'].filter(Boolean).join();
    return {
      ...base,
      env: { ...base.env, NO_PROXY: direct, no_proxy: direct },
      files: { ...base.files, ...(earlier.length > 0 && { [chat]: chatOf(sessionId, earlier) }) },
      opening: '',
      log: undefined,
    };
  }).catch((error: unknown) => {
    server.close();
    throw error;
  });
  void program.exit.then(server.close);

  const acp: Acp = new Rpc(program);
  const place = { cwd: where.cwd, mcpServers: [] };
  try {
    await acp.call('initialize', { protocolVersion: 1, clientCapabilities: {} });
    if (earlier.length > 0) await acp.call('session/load', { ...place, sessionId });
    else ({ sessionId } = await acp.call<{ sessionId: string }>('session/new', place));
  } catch (error) {
    throw error instanceof RpcError && error.error.code === AUTH_REQUIRED
      ? new Unable(refusal(error.error))
      : error;
  }
  // If it does not reach the server, it goes on with no tools and says nothing.
  if (await Promise.race([server.listed, program.exit])) throw new Error('It never asked for them.');
  // It has repeated the history that it loaded.
  acp.skip();
  return new GeminiSession(acp, sessionId, tools, held, new Records(where.chats, where.log));
};

class GeminiSession implements Dialogue {
  private answered = 0;
  /** How many replies have come to an end. */
  private ended = 0;
  /** How many calls of the last reply it has yet to announce. Undefined while it waits for a prompt. */
  private due: number | undefined;

  constructor(
    private readonly acp: Acp,
    private readonly sessionId: string,
    private readonly tools: ToolSpec[],
    private readonly held: HeldCalls,
    private readonly records: Records,
  ) {}

  /** It checks the arguments against the tool's schema too. */
  refuses(call: NativeCall): boolean {
    const tool = this.tools.find(({ name }) => name === call.name);
    return (
      !tool ||
      !z
        .fromJSONSchema(tool.parameters as object as z.core.JSONSchema.Schema)
        .safeParse(argumentsIn(call.arguments)).success
    );
  }

  async ask(exchange: Exchange, tally: Tally): Promise<Answer> {
    this.handOver(lastOf(exchange));
    tally.requested();
    const { text, fault } = await this.follow(exchange, tally);
    const replies = await this.records.replies();
    for (const { tokens, model } of replies) {
      tally.model = model;
      if (tokens)
        tally.add({ input: tokens.input, cached: tokens.cached, output: tokens.output + tokens.thoughts });
    }
    // Calls come whole, and a short reply has met no cap, so most replies need not wait for the log.
    const isDoubtful = this.due === undefined || (tally.spent.usage?.output ?? 0) >= SMALLEST_CAP / 2;
    const short = fault ?? (isDoubtful && (await this.records.stoppedShort(this.ended)));
    if (short) return short;
    const made = replies.at(-1)?.toolCalls ?? [];
    if (this.due === undefined) {
      // It refused these, and the request that it then made came to nothing.
      if (made.length > 0) return BROKEN_STREAM;
    } else if (made.some(({ name }) => name.startsWith(TOOL_PREFIX))) this.due = made.length - 1;
    else return failure('tools', 'This gemini ran a call that it did not record as one of ours.');
    const native: GeminiReply = { names: made.map(({ name }) => name) };
    const warning = sizeOf(exchange.request) >= CUTS_FROM_BYTES ? MAY_BE_CUT : undefined;
    return { ok: true, text, calls: made.map(callOf), native, warning };
  }

  /** Until it waits for us. */
  private async follow(
    { request, alive }: Exchange,
    tally: Tally,
  ): Promise<{ text: string; fault?: Answer }> {
    let [text, isOver] = ['', false];
    for (;;) {
      const { id, method, params, result, error } = await this.acp.next();
      const { sessionUpdate: kind = '', content, _meta } = params?.update ?? {};
      if (isOver && (kind.startsWith('agent_') || kind === 'usage_update' || error)) {
        // It has refused every call of the reply, and asked again by itself.
        [text, isOver] = ['', false];
        const fault = tally.requested();
        if (fault) return { text, fault };
      }
      if (error) return { text, fault: refusal(error) };
      if (method && id !== undefined) return { text, fault: toolsAreOn('gemini') };
      if (_meta?.retry) return { text, fault: BROKEN_STREAM };
      if (kind.startsWith('agent_')) alive();
      if (kind === 'agent_message_chunk' && content?.text) {
        text += content.text;
        request.onText(content.text);
      }
      // A result that is left over would answer the wrong call.
      if (kind === 'usage_update' && this.due)
        return { text, fault: failure('network', 'gemini left out a call.') };
      if (kind === 'usage_update') [this.ended, isOver] = [this.ended + 1, true];
      if (kind === 'tool_call' && this.due) this.due--;
      else if (kind === 'tool_call' || result) {
        this.due = result ? undefined : 0;
        if ((result as { stopReason?: string })?.stopReason === 'max_tokens')
          return { text, fault: TOO_LONG };
        // It also acts on a stream that broke off.
        return { text, fault: isOver ? undefined : BROKEN_STREAM };
      }
    }
  }

  private handOver({ text, images, results = [] }: Turn): void {
    if (this.due === undefined) {
      this.acp.post('session/prompt', {
        sessionId: this.sessionId,
        prompt: promptOf(LEAD + (text || GO_ON), images),
      });
      return;
    }
    // A second prompt would cancel the first, so words go with the last result.
    const withWords = (result: Result): Result => ({
      ...result,
      text: paragraphs(result.text, text && `The result ends here. From the coordinator:\n${text}`),
      images: [...(result.images ?? []), ...images],
    });
    const all = results.map((result) => (result === results.at(-1) ? withWords(result) : result));
    this.held.answer(all.map((result) => ({ ...result, id: String(this.answered++) })));
  }
}

function callOf({ id, name, args }: NonNullable<Recorded['toolCalls']>[number]): NativeCall {
  // It adds this argument to every tool, for itself.
  const { wait_for_previous: _, ...rest } = args ?? {};
  return {
    id: id.startsWith(`${name}__`) ? id.slice(name.length + 2) : id,
    name: name.startsWith(TOOL_PREFIX) ? name.slice(TOOL_PREFIX.length) : name,
    arguments: JSON.stringify(rest),
  };
}

/** As gemini counts it. Compaction keeps text well below its limit, but does not count pictures. */
function sizeOf({ messages }: SeatRequest): number {
  const sizes = messages.flatMap((message) => [
    ...textsOf({ ...message, calls: [] }).map(
      (text) => Buffer.byteLength(JSON.stringify(text)) + WRAPPER_BYTES,
    ),
    ...imagesOf(message).map(({ bytes }) => (bytes.length * 4) / 3),
  ]);
  return sizes.reduce((sum, size) => sum + size, 0);
}

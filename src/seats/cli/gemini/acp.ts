// Talks to the gemini CLI over the Agent Client Protocol, the only way to hand it a picture in text.
import type * as acp from '@agentclientprotocol/sdk/unstable';
import type { Image } from '../../../engine/ports/seats.ts';
import { failureKind, waitIn } from '../../health/failures.ts';
import { type Answer, type Exchange, failure, flatten } from '../../transport.ts';
import { insistsOnTools, type Line, type Reader, toolsAreOn } from '../agent.ts';
import { stoppedShort } from './events.ts';

export type Update = Partial<Pick<acp.SessionUpdate, 'sessionUpdate' | '_meta'>> & {
  content?: Partial<acp.TextContent>;
};
type Result = Partial<acp.NewSessionResponse & Omit<acp.PromptResponse, '_meta'>> & {
  _meta?: { quota?: { model_usage?: { model?: string }[] } };
};

/** Read as they come: the SDK's client drops an update that it cannot parse, which could be a tool call. */
export interface AcpMessage {
  method?: string;
  params?: { update?: Update };
  error?: Partial<acp.Error>;
  result?: Result;
}

type Requests = acp.AgentRequestParamsByMethod;

export const AUTH_REQUIRED = -32_000;
export const BROKEN_STREAM = failure('network', "gemini's stream ended before its reply did.");
export const TOO_LONG = failure('context', 'The prompt is too long for the model.');

const line = <Method extends keyof Requests>(id: number, method: Method, params: Requests[Method]): string =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;

/** It offers the program no files, no terminal and no servers. */
export function acpOpening(cwd: string): string {
  return (
    line(1, 'initialize', { protocolVersion: 1, clientCapabilities: {} }) +
    line(2, 'session/new', { cwd, mcpServers: [] })
  );
}

export function promptOf(text: string, images: Image[]): acp.ContentBlock[] {
  const pictures = images.map(({ mediaType, bytes }) => ({
    type: 'image' as const,
    mimeType: mediaType,
    data: bytes.toString('base64'),
  }));
  return [{ type: 'text', text }, ...pictures];
}

/** `lead` goes before the prompt. */
export function readAcp(
  { request, alive }: Exchange,
  { say, hangUp }: Line,
  lead: string,
): Reader<AcpMessage> {
  const prompt = promptOf(
    lead + flatten(request.messages),
    request.messages.flatMap(({ images }) => images),
  );
  let text = '';
  /** After a tool call that was refused, the model starts a new reply. */
  let turnIsOver = false;
  let final: Answer | undefined;

  function follow({ sessionUpdate: kind, content, _meta }: Update): Answer | undefined {
    if (kind?.startsWith('tool_call')) return toolsAreOn('gemini');
    // It would send the request again, and again, although told not to.
    if (_meta?.retry) return BROKEN_STREAM;
    if (kind?.startsWith('agent_')) alive();
    if (kind === 'usage_update') turnIsOver = true;
    if (kind === 'agent_message_chunk' && content?.text) {
      text = (turnIsOver ? '' : text) + content.text;
      turnIsOver = false;
      request.onText(content.text);
    }
    return undefined;
  }

  return {
    take({ method, params, error, result }) {
      if (method === 'session/request_permission') return toolsAreOn('gemini');
      if (error) return refusal(error);
      if (result?.sessionId) say(line(3, 'session/prompt', { sessionId: result.sessionId, prompt }));
      if (!result?.stopReason) return params?.update && follow(params.update);
      final = ending(result, text);
      hangUp();
      return undefined;
    },
    result({ log = '' }) {
      const short = stoppedShort(log);
      return final && short ? { ...short, model: final.model, usage: final.usage } : final;
    },
  };
}

export function refusal({
  code = 0,
  message = 'gemini reported an error.',
}: NonNullable<AcpMessage['error']>): Answer {
  if (code === AUTH_REQUIRED) return failure('auth', message);
  return failure(code > 0 ? failureKind(code, message) : 'rejected', message, waitIn(message));
}

function ending({ stopReason, usage, _meta }: Result, text: string): Answer {
  // It gives this reason only for a prompt that would overflow the window.
  if (stopReason === 'max_tokens') return TOO_LONG;
  const [input, cached] = [usage?.inputTokens, usage?.cachedReadTokens ?? undefined];
  const output =
    usage?.outputTokens === undefined ? undefined : usage.outputTokens + (usage.thoughtTokens ?? 0);
  const spent = { model: _meta?.quota?.model_usage?.at(-1)?.model, usage: { input, cached, output } };
  if (stopReason === 'max_turn_requests') return { ...insistsOnTools(), ...spent };
  if (stopReason !== 'end_turn') return failure('crashed', `gemini stopped early (${stopReason}).`);
  // A stream that it could not use ends like a good one, but with nothing counted.
  return input === 0 ? BROKEN_STREAM : { ok: true, text, ...spent };
}

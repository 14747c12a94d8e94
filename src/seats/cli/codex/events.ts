// Reads the codex CLI's JSON lines. A message counts only once its turn has completed.
import { failureKind, statusIn, waitIn } from '../../health/failures.ts';
import { type Answer, type Exchange, failure } from '../../transport.ts';
import { insistsOnTools, type Reader, toolsAreOn } from '../agent.ts';
import { MOST_REQUESTS } from '../sessions/tally.ts';

export interface CodexEvent {
  type?: string;
  item?: { type?: string; text?: string };
  error?: { message?: string };
  usage?: Partial<
    Record<'input_tokens' | 'cached_input_tokens' | 'cache_write_input_tokens' | 'output_tokens', number>
  >;
}

const TOOL_ITEMS = ['command_execution', 'file_change', 'mcp_tool_call', 'web_search'];
const REFUSED_TOOL = /codex_core::tools::router/g;

export function readCodex({ request, alive }: Exchange): Reader<CodexEvent> {
  const messages: string[] = [];
  let final: CodexEvent | undefined;

  return {
    take(event) {
      const { type, item } = event;
      if (TOOL_ITEMS.includes(item?.type ?? '')) return toolsAreOn('codex');
      if (item) alive();
      if (type === 'turn.completed' || type === 'turn.failed') final = event;
      if (type === 'item.completed' && item?.type === 'agent_message' && item.text) {
        messages.push(item.text);
        request.onText(item.text);
      }
      return undefined;
    },

    overhear: (stderr) =>
      (stderr.match(REFUSED_TOOL)?.length ?? 0) >= MOST_REQUESTS ? insistsOnTools() : undefined,

    result({ stderr }) {
      if (!final) {
        const refusal = /^.*exceeds the maximum length.*$/im.exec(stderr)?.[0];
        return refusal ? failure('context', refusal) : undefined;
      }
      if (final.type === 'turn.failed') return turnFailed(final.error?.message);
      const { input_tokens: input, cached_input_tokens: cached, output_tokens: output } = final.usage ?? {};
      const cacheWrite = final.usage?.cache_write_input_tokens || undefined;
      // Earlier messages are its commentary on the way to this one.
      return { ok: true, text: messages.at(-1) ?? '', usage: { input, cached, cacheWrite, output } };
    },
  };
}

export function turnFailed(message = 'codex reported an error.'): Answer {
  return failure(failureKind(statusIn(message), message), message, waitIn(message));
}

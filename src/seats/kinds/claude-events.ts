// Reads the claude CLI's JSON lines. Only its final result event says whether a call succeeded: the exit code
// can be 0 without one, and its `subtype` is "success" on errors too.
import type { SeatResult } from '../../engine/ports/seats.ts';
import type { CallUsage, SeatFailure } from '../../protocol/seats.ts';
import { failureKind } from '../http-failure.ts';
import type { Exit } from '../process.ts';
import { failure } from '../transport.ts';

interface ClaudeEvent {
  type?: string;
  model?: string;
  error?: string;
  event?: { delta?: { text?: string } };
  is_error?: boolean;
  result?: string;
  num_turns?: number;
  api_error?: string;
  api_error_status?: number | null;
  total_cost_usd?: number;
  usage?: Record<string, number | undefined>;
}

const KINDS: Record<string, SeatFailure['kind']> = {
  authentication_failed: 'auth',
  billing_error: 'quota',
  usage_limit_reached: 'quota',
  max_output_tokens: 'cut_off',
  connection_failed: 'network',
};

export class ClaudeEvents {
  private partial = '';
  private model: string | undefined;
  private error: string | undefined;
  private final: ClaudeEvent | undefined;

  constructor(
    private readonly onText: (text: string) => void,
    private readonly alive: () => void,
  ) {}

  feed(text: string): void {
    const lines = (this.partial + text).split('\n');
    this.partial = lines.pop() ?? '';
    for (const line of lines) this.take(line);
  }

  result(exit: Exit): SeatResult {
    this.take(this.partial);
    const { final, model } = this;
    if (!final)
      return failure('crashed', `claude ended without a result${exit.stderr ? `: ${exit.stderr}` : '.'}`);
    const spent = { model, usage: usageOf(final) };
    const text = final.result ?? '';
    if (final.is_error === false && final.num_turns !== 0) return { ok: true, text, ...spent };
    const kind =
      KINDS[final.api_error ?? ''] ??
      KINDS[this.error ?? ''] ??
      failureKind(final.api_error_status ?? 400, text);
    return { ...failure(kind, text || 'claude reported an error.'), ...spent };
  }

  private take(line: string): void {
    let event: ClaudeEvent | null;
    try {
      event = JSON.parse(line);
    } catch {
      return;
    }
    if (event?.type === 'system') this.model ??= event.model;
    if (event?.type === 'assistant') this.error = event.error;
    if (event?.type === 'result') this.final = event;
    if (event?.type !== 'stream_event') return;
    this.alive();
    if (event.event?.delta?.text) this.onText(event.event.delta.text);
  }
}

function usageOf({ usage = {}, total_cost_usd }: ClaudeEvent): CallUsage {
  const cached = usage.cache_read_input_tokens ?? 0;
  const input = (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0) + cached;
  return { input, cached, output: usage.output_tokens, usd: total_cost_usd };
}

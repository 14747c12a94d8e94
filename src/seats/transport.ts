// What one kind of seat is: a way to reach a model, and a way to tell whether it can be reached.
import type { SeatRequest, SeatResult, Turn } from '../engine/ports/seats.ts';
import { paragraphs, tagged } from '../protocol/markup.ts';
import type { SeatConfig } from '../protocol/seat-config.ts';
import type { Health, SeatFailure } from '../protocol/seats.ts';

export type Environment = Record<string, string | undefined>;

export interface Exchange {
  request: SeatRequest;
  env: Environment;
  signal: AbortSignal;
  /** To be called on every sign of progress, so that a slow seat is not taken for a silent one. */
  alive(): void;
}

export interface Transport<Config extends SeatConfig = SeatConfig> {
  /** The family of a seat whose config and model name do not tell. */
  family?: string;
  /** Never makes a paid call. */
  health(config: Config, env: Environment): Promise<Health>;
  ask(config: Config, exchange: Exchange): Promise<SeatResult>;
}

export function failure(kind: SeatFailure['kind'], message: string, retryAfterMs?: number): SeatResult {
  return { ok: false, failure: { kind, message, retryAfterMs } };
}

/** A conversation as one text, for programs that take a single prompt. */
export function flatten([first, ...later]: readonly Turn[]): string {
  const turns = later.map(({ role, text }) =>
    tagged(role === 'assistant' ? 'you-replied' : 'coordinator', text),
  );
  return paragraphs(
    first?.text,
    ...turns,
    later.length > 0 && "Write your next reply, to the coordinator's last message.",
  );
}

// How the engine reaches models.
import type { CallUsage, Health, Role, SeatFailure } from '../../protocol/seats.ts';

export interface Message {
  role: 'user' | 'assistant';
  text: string;
}

/** One call, as a mode words it. Seats keep no state, so it holds the whole conversation. */
export interface Call {
  seat: string;
  role: Role;
  package?: string;
  /** A fallback model, in place of the seat's own. */
  model?: string;
  system: string;
  messages: Message[];
}

export interface SeatRequest extends Call {
  run: string;
  onText(text: string): void;
}

export type SeatResult = ({ ok: true; text: string } | { ok: false; failure: SeatFailure }) & {
  usage?: CallUsage;
  model?: string;
};

export interface Seat {
  readonly id: string;
  readonly family: string;
  /** Failure is a value. It rejects only when the signal aborts. */
  ask(request: SeatRequest, signal: AbortSignal): Promise<SeatResult>;
}

export interface Bench {
  /** Never makes a paid call. */
  health(seat: string): Promise<Health>;
  /** Runs `work` once the seat has room for another call. */
  use<T>(seat: string, work: (seat: Seat) => Promise<T>): Promise<T>;
  /** After these failures in a row: waits and says how to call the seat again, or null to give up on it. */
  retry(seat: string, failures: SeatFailure[], signal: AbortSignal): Promise<{ model?: string } | null>;
}

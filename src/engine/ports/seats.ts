// How the engine reaches models.
import type { CallUsage, Health, Role, SeatFailure } from '../../protocol/seats.ts';
import type { ToolSpec } from '../../protocol/tool-spec.ts';

export interface StoredImage {
  hash: string;
  mediaType: string;
}

export interface Image {
  mediaType: string;
  bytes: Buffer;
}

/** A call that a model made through its provider's tool calling. */
export interface NativeCall {
  id: string;
  name: string;
  /** The JSON as it came, which may be malformed. */
  arguments: string;
}

export interface CallAnswer<Picture = StoredImage> extends Pick<NativeCall, 'id' | 'name'> {
  ok: boolean;
  text: string;
  images?: Picture[];
}

export interface Message {
  role: 'user' | 'assistant';
  /** It may be empty beside `results`, and follows them. */
  text: string;
  /** A seat without `vision` is told that it cannot see them. */
  images?: StoredImage[];
  /** One for each call of the reply before, in its order. */
  results?: CallAnswer[];
}

/** What a reply holds beside its text. */
export interface ReplyParts {
  calls?: NativeCall[];
  /** The reply as its provider sent it, with signatures and opaque reasoning. Only its transport reads this. */
  native?: unknown;
  /** Names the seat and the model for which `native` is good. */
  by?: string;
}

/** A message as a seat is sent it. */
export interface Turn extends Pick<Message, 'role' | 'text'>, ReplyParts {
  images: Image[];
  results?: CallAnswer<Image>[];
}

/** All the text in a message that a model reads. */
export function textsOf({
  text,
  calls = [],
  results = [],
}: Pick<Turn, 'text' | 'calls'> & { results?: { text: string }[] }): string[] {
  return [...results.map((result) => result.text), text, ...calls.map((call) => call.name + call.arguments)];
}

export function imagesOf<Picture>({
  images = [],
  results = [],
}: {
  images?: Picture[];
  results?: CallAnswer<Picture>[];
}): Picture[] {
  return [...results.flatMap((result) => result.images ?? []), ...images];
}

/** One call, as a mode words it. */
export interface Call {
  seat: string;
  role: Role;
  package?: string;
  /** A fallback model, in place of the seat's own. */
  model?: string;
  /** The key of the call to continue. Its prompt and reply are sent again, unchanged, before `messages`. */
  after?: string;
  /** How many calls the conversation has had, this one included. */
  turn?: number;
  /** Names what the reply is about, such as a changeset. A recorded reply counts only for the same subject. */
  subject?: string;
  /** These two are ignored where the call continues another. */
  system: string;
  /** Absent for a conversation in text. */
  tools?: ToolSpec[];
  messages: Message[];
}

/** A seat at one piece of work: by the key of its last call, or else by its role. */
export type Hearer = Pick<Call, 'seat' | 'role' | 'after'>;

/** It holds the whole conversation. A seat that still has the call `after` open needs only the last message. */
export interface SeatRequest
  extends Pick<Call, 'seat' | 'role' | 'package' | 'model' | 'after' | 'system' | 'tools'> {
  run: string;
  /** Names this call within the run. */
  key: string;
  messages: Turn[];
  /** Whether the seat should prefer its cheaper model. */
  thrifty?: boolean;
  /** The longest that the call may take, in milliseconds. */
  timeout?: number;
  /** What the run's cost limit leaves. */
  usdLeft?: number;
  /** The cap on the reply, where that limit calls for one. */
  affordableTokens?: number;
  onText(text: string): void;
}

export type SeatResult = (({ ok: true; text: string } & ReplyParts) | { ok: false; failure: SeatFailure }) & {
  usage?: CallUsage;
  model?: string;
  /** Something that a person should know although the call worked. */
  warning?: string;
  /** The model that answered is shown no pictures. */
  wasBlind?: boolean;
};

/** `bytes` is the size of the conversation so far. */
export type CallResult = SeatResult & { key: string; bytes: number };

/** What a call may cost: a range in dollars, a figure that the provider may give afterwards, or never known. */
export type Quote = { least: number; most: number } | 'afterwards' | 'never';

export interface Seat {
  readonly id: string;
  readonly family: string;
  quote(request: SeatRequest): Promise<Quote>;
  /** Failure is a value. It rejects only when the signal aborts. */
  ask(request: SeatRequest, signal: AbortSignal): Promise<SeatResult>;
}

export interface SeatPool {
  /** Never makes a paid call. */
  health(seat: string): Promise<Health>;
  /** False once the seat has refused tools. */
  takesTools(seat: string): Promise<boolean>;
  /** Ends the program that holds the conversation whose last call has this key, or all those of the run. */
  release(run: string, key?: string): Promise<void>;
  /** Runs `work` once the seat has room for another call. */
  use<T>(seat: string, work: (seat: Seat) => Promise<T>): Promise<T>;
  /** After these failures in a row: waits and says how to call the seat again, or null to give up on it. */
  retry(seat: string, failures: SeatFailure[], signal: AbortSignal): Promise<{ model?: string } | null>;
}

// What one kind of seat is: a way to reach a model, and a way to tell whether it can be reached.
import type { SeatRequest, SeatResult, Turn } from '../engine/ports/seats.ts';
import type { Environment } from '../process/environment.ts';
import type { SeatConfig } from '../protocol/config/seat.ts';
import type { Billing, CallUsage, Health, OfferedModel, Price, SeatFailure } from '../protocol/seats.ts';
import { paragraphs, tagged } from '../protocol/text/markup.ts';
import type { Silence } from './health/silence.ts';

/** What one seat is given to reach its model. */
export interface Access {
  /** It holds no provider's key. */
  env: Environment;
  /** The seat's own key. */
  key?: string;
  /** Where what is learnt about seats is kept, for every window and process. */
  folder: string;
}

export interface Exchange extends Access {
  /** Its `model` is settled: the seat's own, its cheaper one or a fallback. */
  request: SeatRequest;
  /** What is known of that model. */
  facts: ModelFacts;
  signal: AbortSignal;
  /** To be called on every token, of thought or of reply, so that a slow seat is not taken for a silent one. */
  alive(): void;
  /** To be called with each piece of a call's arguments. It counts as life, and against the size of a reply. */
  onArguments(json: string): void;
  /** To be called on any bytes, once a working connection would keep sending some. */
  connected(): void;
  /** To be called on any bytes once its text has begun: a model may think in silence, but then it keeps writing. */
  writing(): void;
}

export interface ModelFacts {
  window?: number;
  maxOutput?: number;
  vision?: boolean;
  /** Whether it takes tools, where its provider says. */
  tools?: boolean;
  price?: Price;
}

/** A seat's health, and what else came to light in finding it out. */
export interface Checkup extends Health {
  billing?: Billing;
  /** The model that the program uses when none is pinned. */
  model?: string;
  /** Null for a model that the provider does not have. */
  models?: Record<string, ModelFacts | null>;
}

/** `low`: the provider says that little of the quota is left. */
export type Answer = SeatResult & { low?: boolean };

/** What holds for a seat unless its config says otherwise. */
export interface Traits {
  /** The family of a seat whose model's name does not tell. */
  family?: string;
  /** The variable that holds its key. */
  keyName?: string;
  billing?: Billing;
  vision?: boolean;
  /** There is no way to hand it a picture, whatever its model can see. */
  textOnly?: boolean;
  /** Whether the transport can offer tools. It does, unless the model is known to take none. */
  takesTools?: boolean;
  /** The size of a conversation with tools past which the program cuts it. */
  maxBytes?: number;
  /** Whether a request can limit the length of its reply. */
  takesCap?: boolean;
  /** Left to itself it allows far longer replies than a quote reckons with, so a cost limit always caps it. */
  needsCap?: boolean;
  cheapModel?: string;
  /** Models that its subscription may include, best first. Left to itself, it is taken to use the first. */
  planModels?: string[];
  /** Whether the provider may say what a call cost. */
  reportsCost?: boolean;
  /** Seats that name the same local server take turns on it. */
  server?: string;
  silence?: Silence;
  /** Variables that look like a provider's key, and that the program needs for its own login. */
  passEnv?: string[];
  /** What a person does about a refused login. */
  login?: string;
}

export interface Transport<Config extends SeatConfig = SeatConfig> {
  traits?(config: Config, env: Environment): Traits;
  /** Never makes a paid call. */
  health(config: Config, access: Access): Promise<Checkup>;
  /** The provider's own list, newest first, without what is retired or about to be. Empty if it cannot be had. */
  models?(config: Config, access: Access): Promise<OfferedModel[]>;
  /** With `request.tools`, a reply that ended cleanly gives its `calls`, and `native` for sending it back. */
  ask(config: Config, exchange: Exchange): Promise<Answer>;
  /** For one that keeps conversations open. It ends the one whose last call has this key, or all those of the run. */
  release?(run: string, key?: string): Promise<void>;
}

export function failure(kind: SeatFailure['kind'], message: string, retryAfterMs?: number): SeatResult {
  return { ok: false, failure: { kind, message, retryAfterMs } };
}

export function cutOff(): SeatResult {
  return failure('cut_off', 'The reply was cut at the output limit.');
}

export function onlyReasoning(): SeatResult {
  return failure('empty', 'Its reply held only reasoning.');
}

export function endedEarly(): SeatResult {
  return failure('network', 'The stream ended before the reply did.');
}

/** Every model that the config names for a seat. */
export function modelsOf({ model, fallback = [], cheapModel }: SeatConfig): string[] {
  return [model, ...fallback, cheapModel].filter((name) => name !== undefined);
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

/** Of several requests. A figure that none has stays unknown. */
export function totalOf(usages: CallUsage[]): CallUsage {
  const total: CallUsage = {};
  for (const usage of usages) {
    for (const name of ['input', 'cached', 'cacheWrite', 'output', 'usd'] as const)
      if (usage[name] !== undefined) total[name] = (total[name] ?? 0) + usage[name];
    if (usage.estimated) total.estimated = true;
  }
  return total;
}

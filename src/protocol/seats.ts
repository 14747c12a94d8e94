// Seats as the rest of the program sees them: who they are, how they are, and how a call went.
import * as z from 'zod';
import { unique } from './text/words.ts';

export const Role = z.enum([
  'router',
  'lead',
  'author',
  'architect',
  'reviewer',
  'judge',
  'synthesizer',
  'panelist',
  'specialist',
  'consultant',
  'arbiter',
  'member',
  'summarizer',
]);
export type Role = z.infer<typeof Role>;

/** Who is paid for a call: a plan that is paid for already, a provider by the token, or nobody. */
export const Billing = z.enum(['subscription', 'api', 'local']);
export type Billing = z.infer<typeof Billing>;

/** US dollars for a million tokens. */
const Rates = z.strictObject({
  input: z.number().min(0),
  output: z.number().min(0),
  cached: z.number().min(0).optional(),
  cacheWrite: z.number().min(0).optional(),
});

export const Price = Rates.extend({
  /** Dearer rates for the whole of a call whose prompt has more tokens than `above`. */
  tiers: z.array(Rates.partial().extend({ above: z.number().min(0) })).optional(),
});
export type Price = z.infer<typeof Price>;

/** How a seat asks for things: by its provider's tool calling, or in our text grammar. */
export const Calling = z.enum(['native', 'text']);
export type Calling = z.infer<typeof Calling>;

export const SeatInfo = z.object({
  id: z.string(),
  kind: z.string(),
  /** The model's maker. Two seats of one family are a weaker check on each other. */
  family: z.string(),
  model: z.string().optional(),
  /** The model's context window in tokens, where it is known. */
  window: z.number().optional(),
  /** Whether it can be shown pictures. */
  vision: z.boolean().optional(),
  /** Absent in runs of format 1, which all used text. */
  tools: Calling.optional(),
  /** What it said when it refused tools, and so fell back to text. */
  toolsRefused: z.string().optional(),
  /** The size of a conversation past which its program cuts it, whatever the window. */
  maxBytes: z.number().optional(),
  billing: Billing.optional(),
});
export type SeatInfo = z.infer<typeof SeatInfo>;

export const Health = z.object({
  state: z.enum(['ready', 'unknown', 'cooling_down', 'out_of_quota', 'logged_out', 'missing']),
  /** The cause and the remedy, when the seat is not ready. */
  detail: z.string().optional(),
  /** When a quota resets or a cooling down ends, as an ISO time. */
  until: z.string().optional(),
  /** The provider says that little of the quota is left. */
  low: z.boolean().optional(),
});
export type Health = z.infer<typeof Health>;

/** A seat that is cooling down may still answer, so it is tried when no other is left. */
export function isUsable({ state }: Health): boolean {
  return state === 'ready' || state === 'unknown' || state === 'cooling_down';
}

export function canWork({ enabled, health }: Pick<SeatStatus, 'enabled' | 'health'>): boolean {
  return enabled && isUsable(health);
}

export const SeatStatus = SeatInfo.extend({
  enabled: z.boolean(),
  lead: z.boolean(),
  /** The roles that the config prefers it for. */
  roles: z.array(Role),
  /** A seat before it on the roster that is of its family, which makes it a weaker check on that one. */
  sameFamilyAs: z.string().optional(),
  health: Health,
  price: Price.optional(),
  /** The variable that holds its key. */
  keyName: z.string().optional(),
});
export type SeatStatus = z.infer<typeof SeatStatus>;

/** A model that a provider offers for new work. */
export const OfferedModel = z.object({
  id: z.string(),
  price: Price.optional(),
  /** Which of the editor's providers has it. */
  vendor: z.string().optional(),
});
export type OfferedModel = z.infer<typeof OfferedModel>;

export const SeatFailure = z.object({
  kind: z.enum([
    'missing',
    'auth',
    'quota',
    'rate_limit',
    'server',
    'network',
    'timeout',
    'model',
    'context',
    'cut_off',
    'empty',
    'refusal',
    'rejected',
    // It cannot be given our tools, and only ours. Its session goes on in text.
    'tools',
    'crashed',
  ]),
  message: z.string(),
  retryAfterMs: z.number().optional(),
  /** The setting that ended the call, such as `limits.timeout` or `timeouts.connection`. */
  limit: z.string().optional(),
  /** The model that was asked for, unless the choice was left to the program. */
  model: z.string().optional(),
});
export type SeatFailure = z.infer<typeof SeatFailure>;

/** A dead connection counts, though it is retried like any other lost one. */
export function isTimeout({ kind, limit }: SeatFailure): boolean {
  return kind === 'timeout' || limit !== undefined;
}

/** A figure that the provider did not give is absent, never zero. */
export const CallUsage = z.object({
  input: z.number().optional(),
  cached: z.number().optional(),
  /** Input tokens that were written to the provider's prompt cache. */
  cacheWrite: z.number().optional(),
  output: z.number().optional(),
  usd: z.number().optional(),
  /** The cost comes from a price list, not from the provider. */
  estimated: z.boolean().optional(),
  /** The reply came from the response cache, and no model was asked. */
  reused: z.boolean().optional(),
  /** How many model requests these figures are for, where a program asked again by itself. Each counts as a call. */
  requests: z.number().optional(),
});
export type CallUsage = z.infer<typeof CallUsage>;

/** How one round trip through a tiny tool went. */
export const Probe = z.object({
  seat: z.string(),
  /** It answered, with the tool or without. */
  ok: z.boolean(),
  /** How it was called in the end. These two are absent for a seat that could not be tried. */
  tools: Calling.optional(),
  /** It called the tool, and repeated the word that the tool gave. */
  toolWorked: z.boolean().optional(),
  ms: z.number(),
  model: z.string().optional(),
  usage: CallUsage,
  /** Why it failed, or a warning. */
  detail: z.string().optional(),
});
export type Probe = z.infer<typeof Probe>;

export const Dropout = z.object({ seat: z.string(), role: Role.optional(), reason: z.string() });
export type Dropout = z.infer<typeof Dropout>;

/** A seat that failed alike in two roles is told of once. */
export function describeDropouts(degraded: readonly Dropout[]): string[] {
  return unique(degraded.map(({ seat, reason }) => `${seat} dropped out: ${reason}`));
}

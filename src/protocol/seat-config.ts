// One entry under `seats` or `bench` in the config file.
import * as z from 'zod';
import { Duration } from './duration.ts';

export const SeatId = z
  .string()
  .regex(/^\w[\w.-]{0,63}$/, 'use letters, digits, dots, dashes or underscores');

const Command = z.union([
  z
    .string()
    .min(1)
    .transform((name) => [name]),
  z.array(z.coerce.string()).min(1),
]);
const HttpUrl = z.url({ protocol: /^https?$/, error: 'expected an http:// or https:// address' });
const VariableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'expected the name of an environment variable, not a key');

const common = {
  enabled: z.boolean().optional(),
  model: z.string().min(1).optional(),
  family: z.string().min(1).optional(),
  concurrency: z.int().min(1).optional(),
  window: z.int().min(1024).optional(),
  vision: z.boolean().optional(),
  /** How long the seat may stay silent. */
  timeout: Duration.optional(),
};

export const SeatConfig = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('claude'),
    ...common,
    command: Command.optional(),
    effort: z.string().optional(),
    baseUrl: HttpUrl.optional(),
    apiKeyEnv: VariableName.optional(),
  }),
  z.strictObject({
    kind: z.literal('openai'),
    ...common,
    model: z.string().min(1),
    baseUrl: HttpUrl.optional(),
    apiKeyEnv: VariableName.optional(),
    maxTokens: z.int().min(1).optional(),
  }),
  z.strictObject({
    kind: z.literal('command'),
    ...common,
    command: Command,
    apiKeyEnv: VariableName.optional(),
  }),
  z.strictObject({ kind: z.literal('mock'), ...common }),
]);
export type SeatConfig = z.infer<typeof SeatConfig>;
export type SeatConfigOf<Kind extends SeatConfig['kind']> = Extract<SeatConfig, { kind: Kind }>;

/** Adjusts a seat that was discovered or built in, without having to list them all. */
export const SeatOverride = z.strictObject(common);
export type SeatOverride = z.infer<typeof SeatOverride>;

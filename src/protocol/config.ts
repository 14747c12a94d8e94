// The config file. One file serves every host.
import * as z from 'zod';
import { Duration } from './duration.ts';
import { SeatConfig, SeatId, SeatOverride } from './seat-config.ts';
import { Role } from './seats.ts';

export const Roles = z.partialRecord(Role, z.string());
export type Roles = z.infer<typeof Roles>;

export const Config = z.strictObject({
  seats: z.record(SeatId, SeatConfig).optional(),
  bench: z.record(SeatId, SeatOverride).default({}),
  roles: Roles.default({}),
  limits: z
    .strictObject({
      calls: z.int().min(1).default(60),
      repairs: z.int().min(0).default(2),
      time: Duration.prefault('2h'),
      usd: z.number().min(0).optional(),
    })
    .prefault({}),
  commands: z.strictObject({ allow: z.array(z.string()).default([]) }).prefault({}),
});
export type Config = z.infer<typeof Config>;

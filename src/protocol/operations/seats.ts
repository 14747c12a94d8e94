import * as z from 'zod';
import { LowQuota, Model, SeatId, VariableName } from '../config/seat.ts';
import { OfferedModel, Probe, Role, SeatStatus } from '../seats.ts';
import type { Operations } from './operation.ts';

/** A seat's keys as the config file has them. */
const Settings = z.record(z.string(), z.unknown());

export const Roster = z.object({
  /** `single` is the recommended one without its second model on the same subscription. */
  name: z.enum(['recommended', 'free', 'single']),
  /** The first is the lead. */
  seats: z.array(z.object({ id: SeatId, settings: Settings, sameFamilyAs: z.string().optional() })).min(1),
});
export type Roster = z.infer<typeof Roster>;

const written = z.object({ config: z.string() });

export const SEATS = {
  'seat.list': {
    summary: 'List the seats and their health, without a paid call.',
    authority: 'read',
    input: z.object({}),
    output: z.object({
      seats: z.array(SeatStatus),
      config: z.string(),
      /** Whether a run that began now would be in low-quota mode. */
      lowQuota: z.boolean(),
      /** The names of the keys that these seats use. */
      keys: z.array(z.string()),
      /** The only seat that can work, if `seat.addChecker` could put a second model beside it. */
      needsChecker: z.string().optional(),
    }),
  },
  'seat.probe': {
    summary: 'Make one round trip through a tiny tool with each of these seats, or with every enabled one.',
    authority: 'run',
    input: z.object({ seats: z.array(z.string()).default([]) }),
    output: z.object({ probes: z.array(Probe) }),
  },
  'seat.models': {
    summary: "List the models that a seat's provider offers now, without a paid call.",
    // Settings can name any address, and a key to send there.
    authority: 'configure',
    input: z.object({
      seat: z.string().optional(),
      settings: Settings.optional().describe('Those of a seat that is yet to be added; it needs no model'),
    }),
    output: z.object({
      /** Newest first. Null for a kind that has no list, and empty if the list cannot be had. */
      models: z.array(OfferedModel).nullable(),
      /** Why it cannot be had, where that is known. */
      problem: z.string().optional(),
      /** The key that is missing or was refused. */
      keyName: z.string().optional(),
      /** The seat can do without a pinned model. */
      optional: z.boolean().optional(),
    }),
  },
  'seat.enable': {
    summary: 'Put a seat on the roster or take it off.',
    authority: 'configure',
    input: z.object({ seat: z.string(), enabled: z.boolean() }),
    output: z.object({}),
  },
  'seat.assign': {
    summary: 'Prefer a seat for a role, such as the lead, and put it on the roster.',
    authority: 'configure',
    input: z.object({ seat: z.string(), role: Role }),
    output: written,
  },
  'seat.add': {
    summary: 'Add a seat to the config.',
    authority: 'configure',
    input: z.object({ seat: SeatId, settings: Settings }),
    output: written,
  },
  'seat.addChecker': {
    summary:
      'Add a second model on the only subscription, to check the first. Each is tried with a tiny call.',
    authority: 'configure',
    input: z.object({ model: Model.optional().describe('By default, the best other one that answers') }),
    output: written.extend({ seat: z.string(), model: z.string(), sameFamilyAs: z.string() }),
  },
  'seat.edit': {
    summary: "Change a seat's keys in the config. A dot reaches a nested key, and null removes one.",
    authority: 'configure',
    input: z.object({ seat: z.string(), settings: Settings }),
    output: written,
  },
  'seat.remove': {
    summary: 'Remove a seat from the config, or disable one that was discovered.',
    authority: 'configure',
    input: z.object({ seat: z.string() }),
    output: written,
  },
  'seat.lowQuota': {
    summary: 'Turn low-quota mode on or off, or leave it to come on by itself.',
    authority: 'configure',
    input: z.object({ lowQuota: LowQuota }),
    output: written,
  },
  'seat.storeKey': {
    summary: "Keep a provider's key under the name of its variable. Null removes it.",
    authority: 'configure',
    input: z.object({
      name: VariableName,
      key: z
        .string()
        .trim()
        .regex(/^[!-~]+$/, 'expected a key, on one line and without spaces')
        .nullable(),
    }),
    /** `shadowed`: the environment has that variable too, and wins. `existed`: a key was kept under that name. */
    output: z.object({ shadowed: z.boolean(), existed: z.boolean() }),
  },
  'seat.propose': {
    summary: 'Find what this machine has, probe it, and propose rosters.',
    authority: 'configure',
    input: z.object({
      probe: z.boolean().default(true),
      free: z.boolean().default(false).describe('Try and propose only what costs nothing'),
    }),
    output: z.object({ seats: z.array(SeatStatus), probes: z.array(Probe), rosters: z.array(Roster) }),
  },
  'seat.adopt': {
    summary: 'Write a proposed roster into the config.',
    authority: 'configure',
    input: Roster,
    output: written,
  },
} as const satisfies Operations;

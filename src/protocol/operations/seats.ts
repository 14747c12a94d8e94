import * as z from 'zod';
import { SeatStatus } from '../seats.ts';
import type { Operations } from './operation.ts';

export const SEATS = {
  'seat.list': {
    summary: 'List the seats and their health, without a paid call.',
    authority: 'read',
    input: z.object({}),
    output: z.object({ seats: z.array(SeatStatus), config: z.string() }),
  },
  'seat.enable': {
    summary: 'Put a seat on the roster or take it off.',
    authority: 'configure',
    input: z.object({ seat: z.string(), enabled: z.boolean() }),
    output: z.object({}),
  },
} as const satisfies Operations;

// Everything that a host can ask of the coordinator: names, schemas and the authority each needs.

import type * as z from 'zod';
import { AGENTS } from './operations/agents.ts';
import { CONTROL } from './operations/control.ts';
import { CHATS, COUNCILS } from './operations/conversations.ts';
import { DECISIONS } from './operations/decisions.ts';
import { HISTORY } from './operations/history.ts';
import { MEMORY } from './operations/memory.ts';
import { READING } from './operations/reading.ts';
import { SEATS } from './operations/seats.ts';
import { SETTINGS } from './operations/settings.ts';

export type { Authority } from './operations/operation.ts';

export const OPERATIONS = {
  ...CONTROL,
  ...DECISIONS,
  ...READING,
  ...HISTORY,
  ...MEMORY,
  ...SEATS,
  ...SETTINGS,
  ...COUNCILS,
  ...CHATS,
  ...AGENTS,
};

export type OperationName = keyof typeof OPERATIONS;
export type InputOf<Name extends OperationName> = z.input<(typeof OPERATIONS)[Name]['input']>;
export type ParsedInputOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['input']>;
export type OutputOf<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['output']>;

// Everything that a host can ask of the coordinator: names, schemas and the authority each needs.
import type * as z from 'zod';
import { AGENTS } from './agents.ts';
import { CONTROL } from './control.ts';
import { CHATS, COUNCILS } from './conversations.ts';
import { DECISIONS } from './decisions.ts';
import { EVALUATION } from './evaluation.ts';
import { FINDINGS } from './findings.ts';
import { HISTORY } from './history.ts';
import { MEMORY } from './memory.ts';
import { OFFERS } from './offers.ts';
import { READING } from './reading.ts';
import { SEATS } from './seats.ts';
import { SETTINGS } from './settings.ts';
import { TALKING } from './talking.ts';

export type { Authority } from './operation.ts';

export const OPERATIONS = {
  ...CONTROL,
  ...TALKING,
  ...EVALUATION,
  ...DECISIONS,
  ...OFFERS,
  ...FINDINGS,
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

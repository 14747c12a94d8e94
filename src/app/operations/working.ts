// The operations that do more than read stored runs, with the seats and the runner that they need.
import { SharedSeatPool } from '../../seats/pool.ts';
import type { StoreContext } from '../context.ts';
import { Evaluator } from '../eval/evaluator.ts';
import { siteOf } from '../roster/site.ts';
import { Runner } from '../runs/runner.ts';
import { agents } from './agents.ts';
import { approvals } from './approvals.ts';
import { chats } from './chats.ts';
import { control } from './control.ts';
import { councils } from './councils.ts';
import { evaluation } from './evaluation.ts';
import { findings } from './findings.ts';
import type { Handlers, Parts } from './handlers.ts';
import { history } from './history.ts';
import { memory } from './memory.ts';
import { offers } from './offers.ts';
import { reading } from './reading.ts';
import { seats } from './seats.ts';
import { settings } from './settings.ts';
import { talking } from './talking.ts';

export const HANDLERS: Handlers = {
  ...control,
  ...talking,
  ...evaluation,
  ...approvals,
  ...offers,
  ...findings,
  ...reading,
  ...history,
  ...memory,
  ...seats,
  ...settings,
  ...councils,
  ...chats,
  ...agents,
};

export function startWorking(stored: StoreContext): Parts {
  const { host } = stored;
  const context = { ...stored, pool: new SharedSeatPool(() => siteOf(host), host.transports) };
  return { ...context, runner: new Runner(context), evaluator: new Evaluator() };
}

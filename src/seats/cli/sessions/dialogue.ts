// What an agent CLI must do to hold a conversation with our tools in one process.
import type { NativeCall, Turn } from '../../../engine/ports/seats.ts';
import type { ToolSpec } from '../../../protocol/tool-spec.ts';
import { argumentsIn } from '../../api/tool-calls.ts';
import type { Answer, Exchange } from '../../transport.ts';
import type { Recipe, Started } from '../program.ts';
import type { Tally } from './tally.ts';

export interface Dialogue {
  /**
   * Hands over the request's last message, and returns once the model has replied and the program waits for us: for
   * a result, or for a new message.
   */
  ask(exchange: Exchange, tally: Tally): Promise<Answer>;
  /** Whether the program answers this call by itself, and never brings it to us. */
  refuses(call: NativeCall): boolean;
}

/** Starts the session's program. It is ended when the session is. */
export type Launcher = (recipe: Recipe) => Promise<Started>;

/**
 * Starts a program that has the request's tools, and knows its earlier messages. It makes no model request, and
 * throws if the tools are not exactly ours.
 */
export type Opener<Config> = (
  command: string[],
  config: Config,
  exchange: Exchange,
  launch: Launcher,
) => Promise<Dialogue>;

/** The program could not begin, for a reason that a conversation in text would meet too. */
export class Unable extends Error {
  constructor(readonly answer: Answer) {
    super('The program cannot begin.');
  }
}

/** For a model that is given a history which ends in results. */
export const GO_ON = 'Go on from the results above.';

export function lastOf({ request }: Exchange): Turn {
  return request.messages.at(-1) as Turn;
}

/** What a new process is seeded with: all but the last message's words. None takes results for a call that it did not make. */
export function historyOf(exchange: Exchange): Turn[] {
  const { results } = lastOf(exchange);
  const earlier = exchange.request.messages.slice(0, -1);
  return results ? [...earlier, { role: 'user', text: '', images: [], results }] : earlier;
}

export function hasWords({ text, images }: Turn): boolean {
  return text !== '' || images.length > 0;
}

export function isUnusable(call: NativeCall, tools: ToolSpec[]): boolean {
  return !tools.some(({ name }) => name === call.name) || !argumentsIn(call.arguments);
}

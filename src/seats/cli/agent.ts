// What the agent CLIs share. Each is started with its own tools off, and read as JSON lines. A conversation with our
// tools keeps one process; one in text takes a process for each prompt.
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { SeatRequest, SeatResult } from '../../engine/ports/seats.ts';
import { findProgram } from '../../process/find-program.ts';
import type { SeatConfigOf } from '../../protocol/config/seat.ts';
import { objectIn } from '../../protocol/text/json.ts';
import {
  type Access,
  type Answer,
  type Checkup,
  type Exchange,
  failure,
  type Traits,
  type Transport,
} from '../transport.ts';
import type { Exit, Recipe, Started } from './program.ts';
import type { Opener } from './sessions/dialogue.ts';
import type { LiveSessions } from './sessions/live-sessions.ts';
import type { WarmProcesses } from './warm-processes.ts';

type AgentConfig = SeatConfigOf<'claude' | 'codex' | 'gemini' | 'pi'>;

export interface Reader<Event> {
  /** Returns a result to end the call at once. */
  take(event: Event): SeatResult | undefined;
  /** The same, for what it has written to stderr so far. */
  overhear?(stderr: string): SeatResult | undefined;
  /** Undefined unless the program's own events, or its way of leaving, tell how the call went. */
  result(exit: Exit): Answer | undefined;
}

export type Line = Pick<Started, 'say' | 'hangUp'>;

export interface Agent<Config extends AgentConfig, Event> {
  /** Its npm package. */
  source: string;
  traits: Traits;
  login(command: string[], config: Config, access: Access): Promise<Checkup>;
  recipe(command: string[], config: Config, exchange: Exchange): Recipe | Promise<Recipe>;
  input(request: SeatRequest): string;
  /** `line` reaches a program that `converses`. */
  reader(exchange: Exchange, line: Line): Reader<Event>;
  /** For one that can be given our tools. */
  open?: Opener<Config>;
}

const REJECTED_FLAG =
  /^.*(unknown|unexpected|unrecognized|invalid) (option|argument|flag|subcommand|field|configuration|feature|value).*$/im;

export function loggedOut(name: string, login: string): Checkup {
  return {
    state: 'logged_out',
    detail: `${name} is not logged in. ${login} To pay by key instead, set "apiKeyEnv".`,
  };
}

export function agentTransport<Config extends AgentConfig, Event extends object>(
  agent: Agent<Config, Event>,
  processes: WarmProcesses,
  sessions: LiveSessions,
): Transport<Config> {
  const commandOf = ({ command, kind }: Config): string[] => command ?? [kind];
  const { open } = agent;
  return {
    traits: ({ apiKeyEnv }) => ({
      ...agent.traits,
      takesTools: open !== undefined,
      ...(apiKeyEnv && { billing: 'api', login: undefined }),
    }),

    async health(config, access) {
      const command = commandOf(config);
      if (!(await findProgram(command, access.env))) {
        const detail = `${command[0]} was not found. Install it with \`npm install -g ${agent.source}\`, or give its full path as "command".`;
        return { state: 'missing', detail };
      }
      // Only a call can tell whether a key is good.
      return access.key ? { state: 'unknown' } : agent.login(command, config, access);
    },

    release: (run, key) => sessions.release(run, key),

    async ask(config, exchange) {
      const { request, signal } = exchange;
      if (open && request.tools)
        return sessions.ask(config.kind, exchange, (opening, launch) =>
          open(commandOf(config), config, opening, launch),
        );
      const recipe = await agent.recipe(commandOf(config), config, exchange);
      const program = await processes.take(recipe);
      const reader = agent.reader(exchange, program);
      const stopper = new AbortController();
      let verdict: SeatResult | undefined;
      let partial = '';
      let wantsSpare = config.warm !== false && !hasPictures(request);
      const take = (line: string): void => {
        const event = objectIn<Event>(line);
        verdict ??= event && reader.take(event);
        if (verdict) stopper.abort();
      };

      const exit = await program.send(
        agent.input(request),
        AbortSignal.any([signal, stopper.signal]),
        (text) => {
          const lines = (partial + text).split('\n');
          partial = lines.pop() ?? '';
          lines.forEach(take);
          // Not before this one has loaded, or the two would slow each other down.
          if (wantsSpare && !verdict) processes.warm(recipe);
          wantsSpare = false;
        },
        (stderr) => {
          verdict ??= reader.overhear?.(stderr);
          if (verdict) stopper.abort();
        },
      );
      take(partial);
      const stderr = stripVTControlCharacters(exit.stderr);
      return verdict ?? reader.result({ ...exit, stderr }) ?? unexplained(config.kind, agent.source, stderr);
    },
  };
}

function unexplained(name: string, source: string, stderr: string): SeatResult {
  const complaint = REJECTED_FLAG.exec(stderr)?.[0];
  if (!complaint) return failure('crashed', `${name} ended without a result${stderr ? `: ${stderr}` : '.'}`);
  return failure(
    'rejected',
    `This version of ${name} rejects a setting (${complaint.trim()}), and it is never run with its tools on. ` +
      `Update it with \`npm install -g ${source}\`; if it is the newest, update Gang of 8.`,
  );
}

export function toolsAreOn(name: string): SeatResult {
  return failure(
    'rejected',
    `This version of ${name} kept its tools on, so it was stopped. Update it and Gang of 8.`,
  );
}

export function insistsOnTools(): SeatResult {
  return failure(
    'rejected',
    'Its model kept asking for tools, which a seat does not have, so it was stopped.',
  );
}

export function hasPictures({ messages }: SeatRequest): boolean {
  return messages.some(({ images }) => images.length > 0);
}

/** A request's pictures by path, for programs that read them from files. */
export function imageFiles({ messages }: SeatRequest, folder: string): Record<string, Buffer> {
  return Object.fromEntries(
    messages
      .flatMap(({ images }) => images)
      .map(({ mediaType, bytes }, index) => [
        join(folder, `image-${index + 1}.${/\w+$/.exec(mediaType)?.[0]}`),
        bytes,
      ]),
  );
}

// Runs one program within bounds of time, output, memory, disk and processes.
import { setTimeout as sleep } from 'node:timers/promises';
import type { OnOutput, Ran } from '../engine/ports/commands.ts';
import { type Launch, supervise } from '../process/supervisor.ts';
import { duration } from '../protocol/text/words.ts';
import { type Limits, meter } from './limits.ts';
import { Output } from './output/output.ts';

const MAX_OUTPUT_MB = 32;
const SHOW_MS = 100;
/** Elsewhere each look starts a program. */
const LOOK_MS = process.platform === 'linux' ? 250 : 1000;

export interface Bounded extends Launch {
  limits?: Limits;
  onOutput?: OnOutput;
  /** The time that its seat asked for. It holds if it is the shorter. */
  wanted?: number;
  /** A path by which the program knows a folder, and the one to give in its output. */
  alias?: [string, string];
  /** What, other than the code, may have made it fail with this output. */
  explain?(output: string, exit: number): Promise<Pick<Ran, 'hint' | 'needsLoopback'>>;
}

export async function runBounded(
  { limits, alias, explain, onOutput, wanted, ...launch }: Bounded,
  timeout: number,
  signal: AbortSignal,
  output = new Output(),
): Promise<Omit<Ran, 'produced'>> {
  const look = limits && (await meter(limits));
  signal.throwIfAborted();
  const { child, end: endProgram, release, isRunning, members } = supervise({ ...launch, tracked: true });
  let cutShort: string | undefined;
  let cut: Ran['cut'];
  const end = (why: string, limit?: Ran['cut']): void => {
    if (!cutShort) [cutShort, cut] = [why, limit];
    endProgram();
  };
  const stop = (): void => end('was stopped');
  const [time, source] =
    wanted && wanted < timeout ? [wanted, 'the "timeout" of the call'] : [timeout, 'commands.timeout'];
  const timer = setTimeout(() => end(`was ended after ${duration(time)} (${source})`, 'time'), time);
  signal.addEventListener('abort', stop);
  child.once('exit', () => clearTimeout(timer));
  let showing: NodeJS.Timeout | undefined;
  const show = (): void => {
    showing = undefined;
    onOutput?.(output.latest);
  };
  for (const pipe of [child.stdout, child.stderr]) {
    pipe?.setEncoding('utf8').on('data', (text: string) => {
      // A flood would otherwise be read two megabytes at a time.
      pipe.pause();
      setImmediate(() => pipe.resume());
      output.add(alias ? text.replaceAll(alias[0], () => alias[1]) : text);
      showing ??= onOutput && setTimeout(show, SHOW_MS);
      if (!cutShort && output.printed > MAX_OUTPUT_MB * 2 ** 20)
        end(`was ended after printing ${MAX_OUTPUT_MB} MB`, 'output');
    });
  }

  void (async () => {
    while (look && isRunning()) {
      await sleep(LOOK_MS, undefined, { ref: false });
      const excess = isRunning() && (await look(members()));
      if (excess && isRunning()) end(excess.ending, excess.limit);
    }
  })();

  const { exitCode, signal: killedBy, originalMessage } = await child;
  clearTimeout(timer);
  clearTimeout(showing);
  signal.removeEventListener('abort', stop);
  await release();
  const abnormal = killedBy ? `was killed by ${killedBy}` : `did not start (${originalMessage})`;
  const printed = output.end();
  return {
    exit: cutShort ? null : (exitCode ?? null),
    ending: cutShort ?? (exitCode === undefined ? abnormal : `exited with ${exitCode}`),
    cut: cut ?? (exitCode === undefined && !killedBy ? 'start' : undefined),
    ...printed,
    ...(exitCode ? await explain?.(printed.output, exitCode) : {}),
  };
}

export function neverStarted(ending: string, output = ''): Ran {
  return { exit: null, cut: 'start', ending, output, failing: [], produced: {} };
}

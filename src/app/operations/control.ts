// Starting, stopping and resuming runs.
import { STATUS_LABELS } from '../../protocol/display/describe.ts';
import type { CONTROL } from '../../protocol/operations/control.ts';
import { GangError } from '../../protocol/problem.ts';
import type { Limits } from '../../protocol/run/request.ts';
import { isFinal, isResumable, type RunState } from '../../protocol/run/state.ts';
import { inThread } from '../memory/thread.ts';
import { giveAnotherChance, loadSetup } from '../roster/setup.ts';
import { submit } from '../runs/idempotency.ts';
import { KnownKeys } from '../runs/known-keys.ts';
import { overridden, requireKnown, startRun } from '../runs/start.ts';
import type { Handlers } from './handlers.ts';

export const control: Handlers<keyof typeof CONTROL> = {
  'run.start': async (input, parts) =>
    parts.history.report(
      await submit(input, parts, async (marks) => startRun(await inThread(input, parts), parts, marks)),
    ),

  async 'run.wait'({ run, wait }, { runner, history }) {
    await runner.settled(run, wait === undefined ? undefined : AbortSignal.timeout(Math.ceil(wait * 1000)));
    return history.report(run);
  },

  async 'run.resume'({ run, limits, guidance, force }, { host, pool, runner, history }) {
    const before = history.state(run);
    // Resuming what already waits for a person, or has ended, only shows where it stands.
    const isAtRest = before.status !== 'running' && !isResumable(before) && !before.halted;
    if (isAtRest && !guidance.text) return history.report(run);
    if (isAtRest) throw noUseFor(before);
    if (guidance.seat && !before.halted)
      throw new GangError(
        'usage',
        `No work of the run ${run} has failed, so there is none to give to ${guidance.seat}.`,
        'Resume it without --seat.',
      );
    if (guidance.only && !guidance.package)
      throw new GangError('usage', 'No package was named to try alone.', 'Give --only with --package.');
    requireKnown([guidance.seat], before.start.roster, 'seat');
    requireKnown([guidance.package], before.packages, 'package');
    const setup = await loadSetup(host, before.start);
    await giveAnotherChance(setup, pool, before.start.roster);
    const text = guidance.text && (await new KnownKeys(host, before.start).conceal(guidance.text));
    await runner.resume(run, setup, force, (state) => {
      requireOpen(state, 'resumed');
      return {
        type: 'run.resumed',
        limits: overridden(raised(state, setup.config.limits), limits),
        configLimits: setup.config.limits,
        guidance: { ...guidance, text },
      };
    });
    return history.report(run);
  },

  async 'run.pause'({ run }, { runner, history }) {
    await runner.instruct(run, { kind: 'pause' });
    await runner.settled(run);
    return history.report(run);
  },

  async 'run.cancel'({ run }, { runner, history }) {
    const state = history.state(run);
    if (state.status !== 'cancelled') requireOpen(state, 'cancelled');
    await runner.instruct(run, { kind: 'cancel' });
    await runner.settled(run);
    return history.report(run);
  },
};

function noUseFor({ status, start: { run } }: RunState): GangError {
  return new GangError(
    'not_open',
    `Your guidance was not taken, because the run ${run} is not paused; its status is "${STATUS_LABELS[status]}".`,
    isFinal(status)
      ? `Follow on from it with \`gang8 ask --continue ${run} TEXT\`.`
      : `Say it with \`gang8 answer ${run} TEXT\`.`,
  );
}

function requireOpen({ status, start }: RunState, verb: string): void {
  if (!isFinal(status)) return;
  throw new GangError(
    'not_open',
    `The run ${start.run} is ${STATUS_LABELS[status].toLowerCase()}, so it cannot be ${verb}.`,
    'Start a new run.',
  );
}

/** A limit that was set or raised in the config since the run last began applies to it. Any other stays as it is. */
function raised({ limits, configLimits: before }: RunState, configured: Limits): Limits {
  const names = ['calls', 'time', 'depth', 'fanout', 'turns', 'usd', 'timeout'] as const;
  const changes = names.flatMap((name) => {
    const value = configured[name];
    return value !== undefined && value > (before?.[name] ?? -1)
      ? [[name, Math.max(value, limits[name] ?? 0)]]
      : [];
  });
  return { ...limits, ...Object.fromEntries(changes) };
}

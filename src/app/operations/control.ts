// Starting, stopping and resuming runs.
import { STATUS_LABELS } from '../../protocol/describe.ts';
import type { CONTROL } from '../../protocol/operations/control.ts';
import { GangError } from '../../protocol/problem.ts';
import type { Limits } from '../../protocol/request.ts';
import { isFinal, isResumable, type RunState } from '../../protocol/state.ts';
import { listOf } from '../../protocol/words.ts';
import { modeNamed } from '../modes.ts';
import { chooseRoster, loadSetup } from '../setup.ts';
import type { Handlers } from './handlers.ts';

export const control: Handlers<keyof typeof CONTROL> = {
  async 'run.start'({ prompt, mode, seats, limits }, { host, governor, runner, history }) {
    if (prompt.trim() === '')
      throw new GangError('usage', 'The request is empty.', 'Say what you want answered or built.');
    modeNamed(mode);
    const setup = await loadSetup(host);
    const id = runner.start(
      {
        request: { mode, prompt },
        ...(await chooseRoster(setup, governor, seats)),
        roles: setup.config.roles,
        limits: overridden(setup.config.limits, limits),
        backend: setup.backend,
        config: setup.place.named ? setup.place.file : undefined,
        origin: host.name,
      },
      setup,
    );
    return history.report(id);
  },

  async 'run.wait'({ run }, { runner, history }) {
    await runner.settled(run);
    return history.report(run);
  },

  async 'run.resume'({ run, limits, guidance, force }, { host, runner, history }) {
    const before = history.state(run);
    // Resuming what already waits for a person, or has ended, only shows where it stands.
    if (before.status !== 'running' && !isResumable(before) && !before.halted) return history.report(run);
    const roster = before.start.roster.map(({ id }) => id);
    if (guidance.seat !== undefined && !roster.includes(guidance.seat)) {
      throw new GangError(
        'usage',
        `${guidance.seat} is not on this run's roster.`,
        `Choose from ${listOf(roster)}.`,
      );
    }
    const setup = await loadSetup(host, before.start);
    await runner.resume(run, setup, force, (state) => {
      requireOpen(state, 'resumed');
      return {
        type: 'run.resumed',
        limits: overridden(raised(state.limits, setup.config.limits), limits),
        guidance,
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

function requireOpen({ status, start }: RunState, verb: string): void {
  if (!isFinal(status)) return;
  throw new GangError(
    'not_open',
    `The run ${start.run} is ${STATUS_LABELS[status].toLowerCase()}, so it cannot be ${verb}.`,
    'Start a new run.',
  );
}

function overridden(limits: Limits, overrides: Partial<Limits>): Limits {
  return {
    ...limits,
    ...Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)),
  };
}

/** A limit that was raised in the config since the run stopped applies to it. */
function raised(limits: Limits, configured: Limits): Limits {
  const usd = limits.usd === undefined ? configured.usd : Math.max(limits.usd, configured.usd ?? 0);
  return {
    ...limits,
    calls: Math.max(limits.calls, configured.calls),
    time: Math.max(limits.time, configured.time),
    usd,
  };
}

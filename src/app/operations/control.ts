// Starting, stopping and resuming runs.

import { STATUS_LABELS } from '../../protocol/describe.ts';
import { sha256 } from '../../protocol/hash.ts';
import type { CONTROL } from '../../protocol/operations/control.ts';
import { GangError } from '../../protocol/problem.ts';
import type { Limits } from '../../protocol/request.ts';
import type { ModeOptions } from '../../protocol/routes.ts';
import { isFinal, isResumable, type RunState } from '../../protocol/state.ts';
import { listOf } from '../../protocol/words.ts';
import { readAttachments } from '../attachments.ts';
import { modeNamed } from '../modes.ts';
import { chooseRoster, giveAnotherChance, loadSetup } from '../setup.ts';
import { recap, threadOf } from '../thread.ts';
import { resolveFolders } from '../workspace.ts';
import type { Handlers } from './handlers.ts';

export const control: Handlers<keyof typeof CONTROL> = {
  async 'run.start'(input, parts) {
    const { prompt, mode, seats, roles, options, limits, from, to } = input;
    const { host, governor, runner, history } = parts;
    if (prompt.trim() === '')
      throw new GangError('usage', 'The request is empty.', 'Say what you want answered or built.');
    modeNamed(mode);
    const folders = resolveFolders(parts, { from, to });
    const continues = input.continues && (await history.resolve(input.continues));
    const handed = [
      ...(continues ? [recap(threadOf(parts, continues))] : []),
      ...(await readAttachments(parts, input.attach)),
    ];
    const attachments = handed.map(({ label, content, mediaType }) => ({
      label,
      blob: sha256(content),
      mediaType,
    }));
    const setup = await loadSetup({ ...host, backend: input.backend ?? host.backend });
    const team = await chooseRoster(setup, governor, seats);
    requireKnown([...Object.values(roles), ...(options.authors ?? [])], team.roster, 'seat');
    const id = await runner.start(
      {
        request: {
          mode,
          prompt,
          options: overridden<ModeOptions>(setup.config.modes, options),
          attachments,
          continues,
          ...folders,
        },
        ...team,
        roles: overridden(setup.config.roles, roles),
        limits: overridden(setup.config.limits, limits),
        backend: setup.backend,
        config: setup.place.named ? setup.place.file : undefined,
        origin: host.name,
      },
      setup,
      handed.map(({ content }) => content),
    );
    return history.report(id);
  },

  async 'run.wait'({ run }, { runner, history }) {
    await runner.settled(run);
    return history.report(run);
  },

  async 'run.resume'({ run, limits, guidance, force }, { host, governor, runner, history }) {
    const before = history.state(run);
    // Resuming what already waits for a person, or has ended, only shows where it stands.
    if (before.status !== 'running' && !isResumable(before) && !before.halted) return history.report(run);
    requireKnown([guidance.seat], before.start.roster, 'seat');
    requireKnown([guidance.package], before.packages, 'package');
    const setup = await loadSetup(host, before.start);
    await giveAnotherChance(setup, governor, before.start.roster);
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

function requireKnown(names: (string | undefined)[], known: { id: string }[], noun: string): void {
  const ids = known.map(({ id }) => id);
  const unknown = names.find((name) => name !== undefined && !ids.includes(name));
  if (unknown === undefined) return;
  throw new GangError(
    'usage',
    `This run has no ${noun} named "${unknown}".`,
    ids.length > 0 ? `Choose from ${listOf(ids)}.` : 'Leave it out.',
  );
}

function overridden<T extends object>(values: T, overrides: Partial<T>): T {
  return {
    ...values,
    ...Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)),
  };
}

/** A limit that was raised in the config since the run stopped applies to it. */
function raised(limits: Limits, configured: Limits): Limits {
  const usd = limits.usd === undefined ? configured.usd : Math.max(limits.usd, configured.usd ?? 0);
  return {
    ...limits,
    ...Object.fromEntries(
      (['calls', 'time', 'depth', 'fanout'] as const).map((name) => [
        name,
        Math.max(limits[name], configured[name]),
      ]),
    ),
    usd,
  };
}

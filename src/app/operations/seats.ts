// The roster.
import { SeatConfig } from '../../protocol/config/seat.ts';
import type { SEATS } from '../../protocol/operations/seats.ts';
import { GangError } from '../../protocol/problem.ts';
import { bullets } from '../../protocol/text/markup.ts';
import { unique } from '../../protocol/text/words.ts';
import { editConfig } from '../config/file.ts';
import { configPlace } from '../config/places.ts';
import { ensureConfigFile } from '../config/template.ts';
import { checkerFor, choicesOf, firstToAnswer } from '../roster/checker.ts';
import { propose } from '../roster/proposal.ts';
import { adoptRoster, assignRole, changeSeat, removeSeat } from '../roster/seat-edits.ts';
import { isLowQuota, loadSetup, seatNamed, seatStatuses } from '../roster/setup.ts';
import { keyStoreOf } from '../roster/site.ts';
import type { Handlers } from './handlers.ts';

export const seats: Handlers<keyof typeof SEATS> = {
  async 'seat.list'(_input, { host, pool }) {
    const setup = await loadSetup(host);
    const statuses = await seatStatuses(setup, pool);
    return {
      seats: statuses,
      config: setup.place.file,
      lowQuota: isLowQuota(
        setup.config,
        statuses.filter(({ enabled }) => enabled),
      ),
      keys: unique([...setup.lineup.values()].flatMap((seat) => pool.keyNameOf(seat) ?? [])),
      needsChecker: (await checkerFor(statuses, setup.lineup, pool))?.beside.id,
    };
  },

  async 'seat.probe'({ seats: named }, { host, pool }) {
    const { lineup } = await loadSetup(host);
    const chosen =
      named.length > 0
        ? unique(named).map((id) => [id, seatNamed(lineup, id)] as const)
        : [...lineup].filter(([, { enabled = true }]) => enabled);
    return { probes: await Promise.all(chosen.map(([id, seat]) => pool.probe(id, seat, lineup))) };
  },

  async 'seat.models'({ seat, settings }, { host, pool }) {
    const { lineup, config: written } = await loadSetup(host);
    const config = seat ? seatNamed(lineup, seat) : SeatConfig.safeParse({ model: 'any', ...settings }).data;
    if (!config)
      throw new GangError(
        'usage',
        'These are not the settings of a seat.',
        'Name a seat, or give a kind and its keys; docs/models.md lists them.',
      );
    const id = seat ?? config.kind;
    const models = await pool.models(id, config, lineup);
    // A seat that was discovered goes back to the model that it was found with.
    const kind = seat ? (written.seats ?? written.bench)[seat]?.kind : config.kind;
    const needsModel = SeatConfig.options.some(
      ({ shape }) => shape.kind.value === kind && !shape.model.safeParse(undefined).success,
    );
    const optional = !needsModel || undefined;
    if (!models || models.length > 0) return { models: models ?? null, optional };
    const { checkup } = (await pool.profile(id, config, lineup, 'fresh')).is;
    const keyName = checkup.state === 'logged_out' ? pool.keyNameOf(config) : undefined;
    // With a list of its own, the checkup would speak of the stand-in model.
    const isAboutModel = checkup.detail?.includes(`list ${config.model}.`);
    return { models, optional, problem: isAboutModel ? undefined : checkup.detail, keyName };
  },

  async 'seat.enable'({ seat, enabled }, { host }) {
    const setup = await loadSetup(host);
    seatNamed(setup.lineup, seat);
    await changeSeat(setup, seat, { enabled });
    return {};
  },

  async 'seat.assign'({ seat, role }, { host }) {
    const setup = await loadSetup(host);
    if (seatNamed(setup.lineup, seat).enabled === false) await changeSeat(setup, seat, { enabled: true });
    await assignRole(setup.place, role, seat);
    return { config: setup.place.file };
  },

  async 'seat.add'({ seat, settings }, { host }) {
    if (settings.kind === undefined)
      throw new GangError(
        'usage',
        'A new seat needs a kind.',
        'Give one with --kind; docs/models.md lists them.',
      );
    await ensureConfigFile(host);
    const setup = await loadSetup({ ...host, backend: 'configured' });
    if (setup.lineup.has(seat))
      throw new GangError(
        'usage',
        `There is a seat named "${seat}" already.`,
        `Change it with \`gang8 seats edit ${seat}\`.`,
      );
    await changeSeat(setup, seat, settings);
    return { config: setup.place.file };
  },

  async 'seat.addChecker'({ model }, { host, pool }) {
    await ensureConfigFile(host);
    const setup = await loadSetup({ ...host, backend: 'configured' });
    const { lineup } = setup;
    const checker = await checkerFor(await seatStatuses(setup, pool, (_, enabled) => enabled), lineup, pool);
    if (!checker)
      throw new GangError(
        'usage',
        'A second model is for a roster of one seat, on a subscription of claude, codex or gemini, that has none yet.',
        'Add any other seat with `gang8 seats add`.',
      );
    const { id, beside } = checker;
    const own = await pool.probe(beside.id, seatNamed(lineup, beside.id), lineup);
    const choices = model ? [SeatConfig.parse({ ...checker.route, model })] : choicesOf(checker, own.model);
    const { settings, probes } = await firstToAnswer(id, own.ok ? choices : [], lineup, pool);
    if (!settings?.model) {
      const causes = own.ok
        ? probes.map(({ detail }, at) => `${choices[at]?.model}: ${detail}`)
        : [`${beside.id}: ${own.detail}`];
      throw new GangError(
        'no_seat',
        `No second model answered, so none was added.\n${bullets(causes)}`,
        'Try again later, or add another seat with `gang8 seats add`.',
      );
    }
    await changeSeat(setup, id, settings);
    return { config: setup.place.file, seat: id, model: settings.model, sameFamilyAs: beside.id };
  },

  async 'seat.edit'({ seat, settings }, { host }) {
    const setup = await loadSetup(host);
    seatNamed(setup.lineup, seat);
    if (Object.keys(settings).length === 0)
      throw new GangError('usage', 'No change was given.', 'See `gang8 seats edit --help`.');
    await changeSeat(setup, seat, settings);
    return { config: setup.place.file };
  },

  async 'seat.remove'({ seat }, { host }) {
    const setup = await loadSetup(host);
    seatNamed(setup.lineup, seat);
    await removeSeat(setup, seat);
    // Underneath what the config said about it, there may be a seat that is simply there.
    const after = await loadSetup(host);
    if (after.lineup.has(seat)) await changeSeat(after, seat, { enabled: false });
    return { config: setup.place.file };
  },

  async 'seat.lowQuota'({ lowQuota }, { host }) {
    const place = configPlace(host);
    await editConfig(place, (document) => document.set('lowQuota', lowQuota));
    return { config: place.file };
  },

  async 'seat.storeKey'({ name, key }, { host }) {
    const store = keyStoreOf(host);
    const existed = (await store.get(name)) !== undefined;
    await store.set(name, key ?? undefined);
    return { shadowed: Boolean(host.env[name]), existed };
  },

  'seat.propose': (input, { host, pool }) => propose(host, pool, input),

  async 'seat.adopt'(roster, { host }) {
    const config = await ensureConfigFile(host);
    await adoptRoster(configPlace(host), roster);
    return { config };
  },
};

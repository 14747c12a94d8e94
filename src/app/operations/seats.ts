// The roster.

import type { SEATS } from '../../protocol/operations/seats.ts';
import { GangError } from '../../protocol/problem.ts';
import { listOf } from '../../protocol/words.ts';
import { editConfig } from '../config-file.ts';
import { loadSetup, seatStatuses } from '../setup.ts';
import type { Handlers } from './handlers.ts';

export const seats: Handlers<keyof typeof SEATS> = {
  async 'seat.list'(_input, { host, governor }) {
    const setup = await loadSetup(host);
    return { seats: await seatStatuses(setup, governor), config: setup.place.file };
  },

  async 'seat.enable'({ seat, enabled }, { host }) {
    const { place, config, backend, lineup } = await loadSetup(host);
    if (!lineup.has(seat))
      throw new GangError(
        'usage',
        `There is no seat named "${seat}".`,
        `Choose from ${listOf([...lineup.keys()])}.`,
      );
    const section = backend === 'configured' && config.seats ? 'seats' : 'bench';
    await editConfig(place, (document) => document.setIn([section, seat, 'enabled'], enabled));
    return {};
  },
};

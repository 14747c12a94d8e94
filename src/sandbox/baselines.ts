// What a command gave on the project without any change. It holds while the installed packages stay as they are too.
import { join } from 'node:path';
import * as z from 'zod';
import { type Baselines, Ran } from '../engine/ports/commands.ts';
import type { Files, Machine } from '../engine/ports/services.ts';
import { fingerprint } from '../protocol/hash.ts';
import { dependenciesOf } from './dependencies.ts';
import { pathsIn } from './supply/host.ts';
import { statsOf } from './tree/stamps.ts';

export const Baseline = z.object({ subject: z.string(), at: z.number(), ran: Ran });
export type Baseline = z.infer<typeof Baseline>;

export interface BaselineCache {
  get(key: unknown): Promise<Baseline | undefined>;
  put(key: unknown, value: Baseline): Promise<void>;
}

/** A toolchain or a shared cache may change unseen. */
const LIFE_MS = 12 * 3_600_000;
/** The files take each other's place, so that they never pile up. */
const SLOTS = 16;

export function baselinesIn(
  cache: BaselineCache,
  { project, concealKeys }: Files,
  { env }: Machine,
): Baselines {
  const slotOf = (key: string): number => Number.parseInt(key.slice(0, 4), 16) % SLOTS;
  const subjectOf = async (key: string): Promise<string> => {
    const folders = dependenciesOf(project.root, await project.list()).map((folder) =>
      join(project.root, folder),
    );
    const marks = folders.flatMap((folder) => [
      folder,
      ...['.package-lock.json', '.modules.yaml', 'Lib/site-packages'].map((name) => join(folder, name)),
      ...pathsIn(join(folder, 'lib')).map((python) => join(python, 'site-packages')),
    ]);
    return fingerprint([key, env.PATH, env.VIRTUAL_ENV, marks.map((path) => statsOf(path)?.mtimeMs)]);
  };
  return {
    async get(key) {
      const found = await cache.get(slotOf(key));
      return found && Date.now() - found.at < LIFE_MS && found.subject === (await subjectOf(key))
        ? found.ran
        : undefined;
    },
    async put(key, { whole, ...ran }) {
      // What the copy lacks is put right by a setting, which no stamp shows.
      if (ran.hint) return;
      const concealed = JSON.parse(await concealKeys(JSON.stringify(ran)));
      await cache.put(slotOf(key), { subject: await subjectOf(key), at: Date.now(), ran: concealed });
    },
  };
}

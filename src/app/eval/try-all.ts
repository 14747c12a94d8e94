// Tries every line-up on every case that it has no result for. One tree serves all the tries of a case.
import pLimit from 'p-limit';
import type { Lineup, Trial } from '../../protocol/eval/records.ts';
import { fingerprint } from '../../protocol/hash.ts';
import { count } from '../../protocol/text/words.ts';
import { readTrial, saveTrial } from '../../store/evaluations.ts';
import { readTrim } from '../../store/trim-note.ts';
import { removeTrees } from '../history/trees.ts';
import type { Found } from './find-cases.ts';
import type { Lineups } from './lineups.ts';
import { OldTree, type Site } from './old-tree.ts';
import { type Bench, closeRun, type Subject, trialId, tryCase } from './trial.ts';

/** After so many in a row, a line-up's other cases are left for the next time. */
const MAX_OUTAGES = 2;

type Terms = Pick<Bench, 'parts' | 'limits'>;

export function openTries(terms: Terms, { item }: Found['cases'][number], lineups: Lineup[]): Lineup[] {
  return lineups.filter((lineup) => !settled(terms, trialId(item, lineup)));
}

function settled({ parts, limits }: Terms, id: string): Trial | undefined {
  const trial = readTrial(parts.store, id);
  const mayGoOn = trial?.outcome === 'outage' || (trial?.cut_at && trial.cut_at !== fingerprint(limits));
  return mayGoOn ? undefined : trial;
}

export async function tryAll(
  site: Site,
  bench: Bench,
  { cases, lineups, known, jobs }: { cases: Found['cases']; lineups: Lineup[]; known: Lineups; jobs: number },
  tell: (done: number, total: number, text: string) => void,
): Promise<void> {
  const { parts, limit, signal } = bench;
  const { store, history } = parts;
  const work = cases
    .map((found) => ({ ...found, open: openTries(bench, found, lineups) }))
    .filter(({ open }) => open.length > 0);
  const total = work.reduce((sum, { open }) => sum + open.length, 0);
  const outages = new Map<string, Trial[]>();
  let done = 0;
  let failure: { error: unknown } | undefined;
  const isOver = (): boolean => signal.aborted || limit.refusal !== undefined || failure !== undefined;
  const progress = (): void => tell(done, total, `${done} of ${count(total, 'run')} done`);

  const attempt = async (subject: Subject, lineup: Lineup, first?: Trial): Promise<Trial | undefined> => {
    if (isOver()) return undefined;
    const id = trialId(subject.item, lineup);
    const lately = outages.get(lineup.id) ?? [];
    const outage = first?.outcome === 'outage' ? first : lately[MAX_OUTAGES - 1];
    const trial = outage
      ? { ...outage, id, case: subject.item.id, lineup, run: undefined }
      : await tryCase(bench, subject, lineup, first);
    // A paused run would keep its work trees. It makes them again if it goes on.
    await removeTrees(parts, id);
    if (!trial) return undefined;
    outages.set(lineup.id, trial.outcome === 'outage' ? [...(outages.get(lineup.id) ?? []), trial] : []);
    await saveTrial(store, trial);
    await closeRun(parts, trial);
    return trial;
  };

  const tryOpen = async (subject: Subject, open: Lineup[]): Promise<void> => {
    const alone = new Map<string, Promise<Trial | undefined>>();
    const once = (lineup: Lineup): Promise<Trial | undefined> => {
      const stored = settled(bench, trialId(subject.item, lineup));
      const tried = alone.get(lineup.id) ?? (stored ? Promise.resolve(stored) : attempt(subject, lineup));
      alone.set(lineup.id, tried);
      return tried;
    };
    const checked = async (lineup: Lineup, lead: string): Promise<unknown> => {
      const own = known.ofSeats(lead);
      const first = await once(own);
      const isGone =
        first?.run && first.outcome !== 'outage' && (!store.has(first.run) || readTrim(store.run(first.run)));
      // Its first version is no longer stored, so the pair writes one of its own.
      const hasBegun = history.hasBegun(trialId(subject.item, lineup));
      const isOwn = hasBegun ? !history.state(trialId(subject.item, lineup)).start.request.session : isGone;
      return first && attempt(subject, lineup, isOwn ? undefined : first);
    };
    await Promise.all(
      open.map((lineup) =>
        (lineup.checker && lineup.lead ? checked(lineup, lineup.lead) : once(lineup)).then(
          (trial) => {
            if (trial) done++;
            progress();
          },
          (error: unknown) => {
            failure ??= { error };
          },
        ),
      ),
    );
  };

  progress();
  await pLimit(jobs).map(work, async ({ item, task, open }) => {
    if (isOver()) return;
    await OldTree.with(site, item.id, item.base_commit, (tree) => tryOpen({ item, task, tree }, open)).catch(
      (error: unknown) => {
        failure ??= { error };
      },
    );
  });
  if (failure && !signal.aborted) throw failure.error;
}

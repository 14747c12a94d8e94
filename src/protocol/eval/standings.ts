// Sums stored tries up into a report.
import { DEMONSTRATION } from '../display/describe.ts';

import { count, unique } from '../text/words.ts';
import { recommend } from './recommend.ts';
import { type Lineup, type Selection, type Trial, titleOf } from './records.ts';
import type { EvalReport, Pair, Standing } from './report.ts';
import { interval, pairedTest, SIGNIFICANCE } from './statistics.ts';

const MEMORY =
  'If this repository is public, a model may remember its commits, and do better here than on new work.';

/** `seated` tells whether a line-up's seats are still configured as they were. */
export function reportOf(
  selection: Selection,
  trials: Trial[],
  seated: (lineup: Lineup) => boolean,
): EvalReport {
  const { cases, left_out, warnings } = selection;
  const names = new Map(cases.map(({ id, name }) => [id, name]));
  const relevant = trials.filter((trial) => names.has(trial.case));
  const standingOf = (lineup: Lineup): Standing => standing(lineup, relevant, names);
  const lineups = selection.lineups.map(standingOf);

  const others = new Map(relevant.map(({ lineup }) => [lineup.id, lineup]));
  for (const { id } of lineups) others.delete(id);
  const taken = new Set(lineups.map(({ lineup }) => lineup));
  const earlier = [...others.values()]
    .filter(({ demonstration }) => !demonstration)
    .map((lineup) => standingOf({ ...lineup, lineup: freeName(lineup, taken) }))
    .filter(({ tried }) => tried > 0);
  const all = [...lineups, ...earlier];
  const pairs = all.flatMap((one, at) => all.slice(at + 1).map((other) => pairOf(one, other)));
  return {
    cases: cases.map(({ expected, ...item }) => ({
      ...item,
      title: titleOf(item),
      fail_to_pass: expected.failToPass,
    })),
    left_out: unique(left_out.map(({ reason }) => reason)).map((reason) => {
      const these = left_out.filter((one) => one.reason === reason);
      const example = these.find(({ detail }) => detail);
      return {
        reason,
        count: these.length,
        names: these.map(({ name }) => name),
        example: example && `${example.name}: ${example.detail}`,
      };
    }),
    lineups,
    earlier,
    pairs: pairs.filter(({ shared }) => shared > 0),
    recommendation: recommend(all.filter(seated), pairs),
    warnings: [
      ...(lineups.some(({ demonstration }) => demonstration) ? [DEMONSTRATION] : []),
      ...lineups.flatMap((one) => cutShort(one, relevant)),
      ...warnings,
      MEMORY,
    ],
    error: null,
  };
}

function cutShort({ id, lineup }: Lineup, trials: Trial[]): string[] {
  const cut = trials.filter((trial) => trial.lineup.id === id && trial.cut_at).length;
  const next = 'Raise --turns, or the limit in the config, and the same command goes on with them.';
  return cut > 0
    ? [`A limit stopped ${lineup} in ${count(cut, 'case')}, which were judged as they stood. ${next}`]
    : [];
}

/** A seat's name may have stood for another model then. */
function freeName({ lineup, models, id }: Lineup, taken: Set<string>): string {
  const name =
    [lineup, `${lineup} (${models.join(', ')})`].find((one) => !taken.has(one)) ??
    `${lineup} (${id.slice(0, 6)})`;
  taken.add(name);
  return name;
}

function standing(lineup: Lineup, trials: Trial[], names: Map<string, string>): Standing {
  const own = trials.filter((trial) => trial.lineup.id === lineup.id);
  const tried = own.filter(({ outcome }) => outcome !== 'outage');
  const solved = tried.filter(({ outcome }) => outcome === 'solved').length;
  const sum = (figure: (trial: Trial) => number): number =>
    tried.reduce((total, trial) => total + figure(trial), 0);
  const usd =
    tried.length > 0 && tried.every((trial) => trial.usd !== null) ? sum((trial) => trial.usd ?? 0) : null;
  return {
    ...lineup,
    solved,
    tried: tried.length,
    outages: own.length - tried.length,
    interval: interval(solved, tried.length),
    usd,
    usd_per_solved: usd !== null && solved > 0 ? usd / solved : null,
    calls: sum(({ calls }) => calls),
    ms: sum(({ ms }) => ms),
    results: Object.fromEntries(
      own.map(({ outcome, detail, run, ...trial }) => [names.get(trial.case), { outcome, detail, run }]),
    ),
  };
}

function pairOf(one: Standing, other: Standing): Pair {
  const [first, second] = one.alone === other.id ? [other, one] : [one, other];
  const wasTried = (outcome?: Trial['outcome']): boolean => outcome === 'solved' || outcome === 'unsolved';
  const shared = Object.keys(first.results).filter((name) =>
    [first, second].every(({ results }) => wasTried(results[name]?.outcome)),
  );
  const only = (winner: Standing, loser: Standing): string[] =>
    shared.filter(
      (name) => winner.results[name]?.outcome === 'solved' && loser.results[name]?.outcome !== 'solved',
    );
  const [only_first, only_second] = [only(first, second), only(second, first)];
  const p = pairedTest(only_first.length, only_second.length);
  return {
    first: first.lineup,
    second: second.lineup,
    shared: shared.length,
    only_first,
    only_second,
    p,
    winner: p < SIGNIFICANCE ? (only_first.length > only_second.length ? first : second).lineup : null,
    is_check: second.alone === first.id,
  };
}

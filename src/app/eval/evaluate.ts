// An evaluation from start to end: what it needs, its cases, its tries and its report.
import { setMaxListeners } from 'node:events';
import { SharedLimit } from '../../engine/budget/shared-limit.ts';
import { describeYield } from '../../protocol/eval/describe.ts';
import type { Lineup, Selection } from '../../protocol/eval/records.ts';
import type { EvalReport } from '../../protocol/eval/report.ts';
import { reportOf } from '../../protocol/eval/standings.ts';
import type { ParsedInputOf } from '../../protocol/operations/table.ts';
import { GangError, type Problem } from '../../protocol/problem.ts';
import { bullets } from '../../protocol/text/markup.ts';
import { count, duration } from '../../protocol/text/words.ts';
import { commandsIn } from '../../protocol/work/command.ts';
import { checkSandbox } from '../../sandbox/find-sandbox.ts';
import { removeFolder } from '../../sandbox/leftovers.ts';
import { readSelection, readTrials, saveSelection } from '../../store/evaluations.ts';
import { Git } from '../../workspace/git/git.ts';
import { Repositories } from '../../workspace/git/repositories.ts';
import { Rules } from '../../workspace/read/withheld.ts';
import { namedCommands } from '../config/project-commands.ts';
import type { Parts } from '../operations/handlers.ts';
import { chooseRoster, giveAnotherChance, loadSetup, type Setup, seatStatuses } from '../roster/setup.ts';
import { machineOf } from '../runs/repository.ts';
import { candidatesOf, readInstances, writeInstances } from './case-file.ts';
import { recentCommits } from './commits.ts';
import { estimateOf } from './estimate.ts';
import { type Found, findCases } from './find-cases.ts';
import { Lineups } from './lineups.ts';
import { OldFiles } from './old-files.ts';
import { type Site, treesOf } from './old-tree.ts';
import type { Bench } from './trial.ts';
import { openTries, tryAll } from './try-all.ts';

type Choice = ParsedInputOf<'eval.run'>;

const AGAIN = 'The same command goes on from here, and pays for nothing twice.';
const STOPPED: Problem = { code: 'interrupted', message: 'The evaluation was stopped.', hint: AGAIN };
const UNSHALLOW = 'Fetch the rest with `git fetch --unshallow`.';
const [USUAL_SIZE, FEW_CASES] = [20, 10];

interface Prepared extends Found {
  site: Site;
  setup: Setup;
  known: Lineups;
  selection: Selection;
  test?: string;
}

export async function planEvaluation(choice: Choice, parts: Parts, signal: AbortSignal): Promise<EvalReport> {
  const { selection, known, cases, setup } = await prepare(choice, parts, signal);
  const trials = await readTrials(parts.store);
  const withLeads = (open: Lineup[]): Lineup[] => [
    ...new Map(
      open
        .flatMap((one) => (one.lead && one.checker ? [known.ofSeats(one.lead), one] : one))
        .map((one) => [one.id, one]),
    ).values(),
  ];
  const bench = { parts, limits: runLimits(setup, choice) };
  const open = cases.flatMap((found) =>
    openTries(bench, found, withLeads(openTries(bench, found, selection.lineups))),
  );
  return {
    ...reportOf(selection, trials, (lineup) => known.isSeated(lineup)),
    estimate: estimateOf(open, trials, known.seats, { usd: setup.config.limits.usd, ...choice.limits }),
  };
}

export async function exportCases(choice: Choice, parts: Parts, signal: AbortSignal): Promise<string> {
  const { site, cases } = await prepare({ ...choice, cases: undefined }, parts, signal);
  return writeInstances(site, cases);
}

export async function runEvaluation(choice: Choice, parts: Parts, stop: AbortSignal): Promise<EvalReport> {
  const { site, setup, selection, known, cases, test } = await prepare(choice, parts, stop);
  const seats = selection.lineups.flatMap((lineup) => lineup.seats.map((id) => ({ id })));
  // It throws, with each seat's reason.
  if (seats.length === 0) await chooseRoster(setup, parts.pool);
  await giveAnotherChance(setup, parts.pool, seats);
  await saveSelection(parts.store, selection);
  const { calls, usd = setup.config.limits.usd, time } = choice.limits;
  const limits = runLimits(setup, choice);
  const signal = time ? AbortSignal.any([stop, AbortSignal.timeout(time)]) : stop;
  // Every try that is under way listens to it.
  setMaxListeners(0, signal);
  const limit = new SharedLimit({ calls, usd });
  parts.runner.shared = limit;
  const tell = (done: number, total: number, text: string): void => {
    parts.evaluator.progress = { phase: 'runs', done, total, text };
  };
  const bench = { parts, setup, limit, limits, test, signal };
  await tryAll(
    { ...site, signal },
    bench,
    { cases, lineups: selection.lineups, known, jobs: choice.jobs },
    tell,
  );

  const report = reportOf(selection, await readTrials(parts.store), (lineup) => known.isSeated(lineup));
  const isCut = signal.aborted || limit.refusal !== undefined;
  const isWhole = report.lineups.every(
    ({ tried, outages }) => tried + (isCut ? 0 : outages) === cases.length,
  );
  const spent = limit.refusal ?? `The time limit of ${duration(time ?? 0)} is reached.`;
  const unfinished: Problem =
    stop.aborted || !isCut ? STOPPED : { code: 'limit', message: spent, hint: AGAIN };
  const outages = report.lineups.flatMap(({ lineup, outages, results }) => {
    const cause = Object.values(results).find(({ outcome }) => outcome === 'outage')?.detail;
    return outages > 0
      ? `An outage kept ${lineup} from ${count(outages, 'case')}, which count neither way. ${cause} ${AGAIN}`
      : [];
  });
  return {
    ...report,
    warnings: [...outages, ...report.warnings],
    spent: { calls: limit.usage.calls, usd: limit.usage.usd },
    error: isWhole ? null : unfinished,
  };
}

export async function usualLineups(parts: Parts): Promise<string[]> {
  const setup = await loadSetup(parts.host);
  return new Lineups(parts, setup, await seatStatuses(setup, parts.pool)).usual();
}

export async function latestReport(parts: Parts): Promise<EvalReport> {
  const selection = readSelection(parts.store);
  if (!selection)
    throw new GangError(
      'not_found',
      'This project has not been evaluated.',
      'Start with `gang8 eval --dry-run`.',
    );
  const setup = await loadSetup(parts.host);
  const seats = await seatStatuses(setup, parts.pool);
  const known = new Lineups(parts, setup, seats, selection.label);
  return reportOf(selection, await readTrials(parts.store), (lineup) => known.isSeated(lineup));
}

function runLimits({ config }: Setup, { limits: { turns, timeout } }: Choice): Bench['limits'] {
  const { usd, ...limits } = config.limits;
  return { ...limits, turns: turns ?? limits.turns, timeout: timeout ?? limits.timeout };
}

/** Everything that can be refused is refused before the first test runs. */
async function prepare(choice: Choice, parts: Parts, signal: AbortSignal): Promise<Prepared> {
  const { host, root, pool, evaluator } = parts;
  const instances = choice.cases === undefined ? undefined : readInstances(choice.cases);
  const setup = await loadSetup(host);
  const site = await siteOf(parts, setup, choice, signal);
  const known = new Lineups(parts, setup, await seatStatuses(setup, pool), choice.label);
  const lineups = await known.named(choice.lineups);
  const test = choice.test ?? (await namedCommands(setup.config.commands, root)).test;
  // What a crash left behind.
  await removeFolder(treesOf(parts));

  const candidates = instances
    ? candidatesOf(site, instances)
    : await recentCommits(site.old, choice.commits);
  const size = choice.size ?? instances?.length ?? USUAL_SIZE;
  const found = await findCases(site, candidates, { size, test }, (done, text) => {
    evaluator.progress = { phase: 'cases', done, total: size, text };
  }).catch((error: unknown) => {
    throw signal.aborted ? new GangError(STOPPED.code, STOPPED.message, AGAIN) : error;
  });
  const isShallow = (await site.old.git.text('rev-parse', '--is-shallow-repository')) === 'true';
  const cases = found.cases.map(({ item }) => item);
  const warnings = [
    ...(isShallow && cases.length < size
      ? [`This is a shallow clone, so there may be more cases. ${UNSHALLOW}`]
      : []),
    ...(cases.length < FEW_CASES
      ? [`With ${count(cases.length, 'case')}, only a very large difference can show.`]
      : []),
  ];
  const selection: Selection = {
    v: 1,
    id: 'latest',
    cases,
    left_out: found.left_out,
    lineups,
    label: choice.label,
    warnings,
  };
  if (cases.length === 0) throw noCases(selection, isShallow, instances !== undefined);
  return { ...found, site, setup, known, selection, test };
}

async function siteOf(
  context: Parts,
  { config }: Setup,
  { allowSandboxed }: Choice,
  signal: AbortSignal,
): Promise<Site> {
  const { root, host } = context;
  const machine = machineOf(host.env);
  const git = new Git(root, machine);
  if (!git.isInstalled)
    throw new GangError(
      'usage',
      'An evaluation reads the history with git, which is not on the PATH.',
      'Install git.',
    );
  if (!(await git.text('rev-parse', '--verify', '--quiet', 'HEAD')))
    throw new GangError(
      'usage',
      `${root} is not in a git repository that has a commit.`,
      'Cases come from the history, so ask from a clone of the project.',
    );
  const commands = commandsIn(config.commands, root);
  const { sandbox, problem, remedy } = await checkSandbox(commands, machine);
  if (problem || sandbox === 'none')
    throw new GangError(
      'config',
      `An evaluation runs old code and what seats write, and there is no sandbox: ${problem}`,
      remedy ?? '',
    );
  if (commands.sandboxed !== 'allow' && !allowSandboxed)
    throw new GangError(
      'usage',
      'An evaluation runs many commands in the sandbox, and you have not given consent to that.',
      'Pass --allow-sandboxed, or set commands.sandboxed to allow.',
    );
  const old = new OldFiles(git, await Rules.atRoot(root, new Repositories(root, machine)));
  return { context, old, commands, sandbox, signal };
}

function noCases(selection: Selection, isShallow: boolean, isFile: boolean): GangError {
  const { reasons } = describeYield(reportOf(selection, [], () => false));
  const has = (...wanted: string[]): boolean =>
    selection.left_out.some(({ reason }) => wanted.includes(reason));
  const hints = [
    isShallow && `This is a shallow clone. ${UNSHALLOW}`,
    has('broken', 'noCommand') && "Install the project's packages, or name its tests with --test.",
    isFile
      ? 'Correct the file.'
      : 'Look further back with --commits, or write cases of your own for --cases.',
  ];
  const what = isFile ? 'The file has no usable case.' : 'No commit makes a usable case.';
  return new GangError('failed', `${what}\n${bullets(reasons)}`.trim(), hints.filter(Boolean).join(' '));
}

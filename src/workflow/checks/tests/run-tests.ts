// The gates that run the work: a plan's checks, the tests that reproduced a finding, and the project's own tests and checks.
import {
  type Command,
  describeOutcome,
  execute,
  type Outcome,
  runCommand,
  shortKey,
  standingPermit,
  termsFor,
} from '../../../agent/skills/run-command.ts';
import type { Ran } from '../../../engine/ports/commands.ts';
import type { Run } from '../../../engine/run.ts';
import { listOf, unique } from '../../../protocol/text/words.ts';
import { type Changeset, combine, NO_CHANGES, seal } from '../../../protocol/work/changeset.ts';
import type { GateResult } from '../../../protocol/work/check.ts';
import type { NamedCommands } from '../../../protocol/work/command.ts';
import { changesOf, type Draft, retriesOf, type Work } from '../../draft.ts';
import { runProof } from '../../review/findings/reproduce.ts';
import { isProse, likeliestCause } from '../blame.ts';
import { comparedCheck, withRenames } from './check-verdict.ts';
import { withSecondTry } from './flakes.ts';
import { loosening } from './loosened-checks.ts';
import { proofGate } from './proof.ts';
import { splitChange } from './split-change.ts';
import { runOnBase } from './suite.ts';
import { comparedVerdict, lacksSummary, stoppedEarly, verdictOf } from './test-verdict.ts';
import { testsKeptGate } from './tests-kept.ts';
import { testCommandsOf } from './used-commands.ts';

/** Files that may hold tests, so that fewer may run after a change to one. Rust keeps them beside the code. */
const MAY_HOLD_TESTS = /(?<![a-z])(test|spec|TEST)|Test|Spec|\.rs$/;

/** With `asking`, the project's own tests and checks raise cards. Otherwise they run only if they are allowed already. */
export async function runTests(run: Run, work: Work, asking?: number): Promise<GateResult[]> {
  const { drafts } = work;
  const staged = combine(work.inputs, changesOf(drafts));
  const checksOf = ({ assignment }: Draft): string[] =>
    (assignment.checks ?? []).map((check) => check.trim());
  const commands = unique(drafts.flatMap(checksOf)).filter(Boolean);

  const checks = commands.map(async (command) => {
    const owners = drafts.filter((draft) => checksOf(draft).includes(command));
    const why = `The plan names it as a check of ${listOf(owners.map(({ assignment }) => assignment.package ?? 'the work'))}.`;
    const order: Command = { skill: 'run_tests', command, why, staged, retries: retriesOf(drafts) };
    const outcome = await runCommand(run, order);
    const judge = async (ran: Outcome): Promise<GateResult> => gateResult('check', command, ran, owners);
    return outcome.denied
      ? judge(outcome)
      : (await withSecondTry(outcome, judge, () => again(run, order)))[0];
  });
  const proofs = drafts.flatMap((draft) =>
    (draft.proofs ?? []).map(async (proof) =>
      gateResult('reproduction', proof.command, await runProof(run, proof, staged, retriesOf(drafts)), [
        draft,
      ]),
    ),
  );
  const results = await Promise.all([...checks, ...proofs]);
  // One package of several cannot be expected to pass the whole suite.
  if (work.package) return results;
  return [...results, ...(await runProjects(run, drafts, staged, commands, asking))];
}

/** The project's own tests and checks, but for those that are `done`. */
async function runProjects(
  run: Run,
  drafts: Draft[],
  staged: Changeset,
  done: string[],
  asking?: number,
): Promise<GateResult[]> {
  const named = await namedCommands(run, drafts);
  const usual = async (version: Changeset): Promise<string | null> =>
    named.test ??
    run.root.step(`usual-tests:${shortKey(version.hash)}`, version.hash, ({ commands }) =>
      commands.usualTests(version),
    );
  const used = unique(drafts.flatMap(testCommandsOf));
  const [now, before] = [(await usual(staged)) ?? used[0], await usual(NO_CHANGES)];
  const found = named.checks?.length
    ? []
    : await run.root.step('usual-checks', null, ({ commands }) => commands.usualChecks());
  const orderOf = (gate: keyof typeof WHY, command: string): Command => ({
    skill: 'run_tests',
    command,
    why: WHY[gate],
    staged,
    asking,
    retries: retriesOf(drafts),
  });

  const isCode = staged.entries.some(({ path }) => !isProse(path));
  const checks = unique([...(named.checks ?? []), ...(isCode ? found : []), ...used])
    .filter((command) => command !== now && !done.includes(command))
    .map(async (command): Promise<GateResult> => {
      const isNamed = named.checks?.includes(command);
      // What was only found, or only used, is worth no card.
      const [result] = await runOwn(
        run,
        'check',
        { ...orderOf('check', command), ...(!isNamed && { asking: undefined }) },
        drafts,
      );
      return {
        ...result,
        ...(result.outcome === 'passed' &&
          !used.includes(command) &&
          (await loosening(run, command, staged))),
        unasked: isNamed ? result.unasked : undefined,
        kind: used.includes(command) ? 'tests' : undefined,
      };
    });
  const tests = async (): Promise<GateResult[]> => {
    const order = now ? orderOf('tests', now) : undefined;
    const [result, ran] = order
      ? await runOwn(run, 'tests', order, drafts, done.includes(order.command))
      : [];
    const own = result && !done.includes(now ?? '') ? [result] : [];
    const command = before ?? now;
    if (!command || result?.outcome === 'failed') return own;
    // A reviewer's test that the person kept shows a fault of an earlier version, and not this change.
    const kept = drafts.flatMap(({ tried = [] }) =>
      tried.flatMap(({ kept, test }) => (kept && test?.path) || []),
    );
    const split = await splitChange(
      run,
      seal(staged.entries.filter(({ path }) => !kept.includes(path))),
      command,
    );
    const more = await Promise.all([
      order && ran ? proofGate(run, order, split, ran) : [],
      testsKeptGate(run, orderOf('tests', command), split, ran),
    ]);
    return [...own, ...more.flat()];
  };
  return (await Promise.all([tests(), ...checks])).flat();
}

/** Looked up anew for each version of the work, and when a person has its commands tried afresh. */
export function namedCommands(run: Run, drafts: Draft[]): Promise<NamedCommands> {
  const key = `named:${shortKey([changesOf(drafts).hash, retriesOf(drafts)])}`;
  return run.root.step(key, null, ({ commands }) => commands.named());
}

const WHY = {
  tests: "These are the project's usual tests. If they fail, they are also run without the change.",
  check: "This is one of the project's checks. If it fails, it is also run without the change.",
};

/** A command of the project's own, which may well fail without the change. It returns the run too, if there was one. */
async function runOwn(
  run: Run,
  gate: keyof typeof WHY,
  order: Command,
  drafts: Draft[],
  hasRun = false,
): Promise<[GateResult, Ran?]> {
  const { command, staged, asking } = order;
  const terms = await termsFor(run, order);
  const standing = standingPermit(order, terms);
  if (!standing && asking === undefined && !hasRun) {
    const detail = `\`${command}\` was not run, because it is not allowed yet.`;
    return [{ gate, outcome: 'not_checked', command, unasked: true, detail }];
  }
  const permit = standing ?? { terms, by: 'person' };
  const first = standing ? await execute(run, order, terms, permit.by) : await runCommand(run, order);
  if (first.denied) return [gateResult(gate, command, first, drafts)];
  if (hasRun) return [gateResult(gate, command, first, drafts), first];

  const judge = async (after: Ran): Promise<GateResult> => {
    const result = gateResult(gate, command, after, drafts);
    const isDoubtful = result.outcome === 'passed' && lacksSummary(command, after);
    if (result.outcome !== 'failed' && !isDoubtful) return result;
    const before = await runOnBase(run, order, permit);
    if (before.denied) return result;
    if (isDoubtful) {
      const stopped = stoppedEarly(command, before, after);
      return stopped ? { ...result, ...stopped, cause: likeliestCause(drafts, after.output) } : result;
    }
    const changesTests = staged.entries.some(({ path, next }) => !next || MAY_HOLD_TESTS.test(path));
    const earlier = withRenames(before, staged);
    const verdict =
      (gate === 'check' && before.exit !== 0 && comparedCheck(command, earlier, after, staged)) ||
      comparedVerdict(command, earlier, after, changesTests);
    return verdict.outcome === 'failed'
      ? { ...result, ...verdict }
      : { gate, command, tests: result.tests, ...verdict };
  };
  return withSecondTry(first, judge, () => again(run, order));
}

/** The approval of a run covers its repeat on the same files. */
async function again(run: Run, order: Command): Promise<Ran | undefined> {
  const terms = await termsFor(run, order);
  const ran = await execute(
    run,
    { ...order, again: true },
    terms,
    standingPermit(order, terms)?.by ?? 'person',
  );
  return ran.denied ? undefined : ran;
}

function gateResult(gate: string, command: string, outcome: Outcome, owners: Draft[]): GateResult {
  if (outcome.denied)
    return { gate, outcome: 'not_checked', command, denied: true, detail: describeOutcome(command, outcome) };
  const verdict = verdictOf(command, outcome);
  const cause = verdict.outcome === 'failed' ? likeliestCause(owners, outcome.output) : undefined;
  const { tally } = outcome;
  const tests = tally?.finished
    ? { passed: tally.passed, failing: tally.failed, skipped: tally.skipped }
    : undefined;
  return { gate, command, cause, tests, ...verdict };
}

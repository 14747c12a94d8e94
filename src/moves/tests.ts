// The gates that run the work: a plan's checks, the tests that reproduced a finding, and the project's own tests.

import type { Ran } from '../engine/ports/commands.ts';
import type { Run } from '../engine/run.ts';
import { isAllowed } from '../policy/permissions.ts';
import { type Changeset, combine, NO_CHANGES } from '../protocol/changeset.ts';
import type { GateResult } from '../protocol/check.ts';
import { bullets, paragraphs } from '../protocol/markup.ts';
import { listOf, unique } from '../protocol/words.ts';
import { likeliestCause } from './blame.ts';
import { account, type Command, execute, type Outcome, runCommand, shortKey, termsFor } from './command.ts';
import { changesOf, type Draft, type Work } from './draft.ts';
import { runProof } from './reproduce.ts';

const MAX_NAMES = 20;
const LAST_LINES = 5;
const NO_NETWORK =
  /EAI_AGAIN|ENOTFOUND|ENETUNREACH|network is unreachable|failure in name resolution|could not resolve host/i;

/** With `asking`, the project's own tests raise a card. Otherwise they run only if they are allowed already. */
export async function runTests(run: Run, work: Work, asking?: number): Promise<GateResult[]> {
  const { drafts } = work;
  const staged = combine(work.inputs, changesOf(drafts));
  const checksOf = ({ assignment }: Draft): string[] =>
    (assignment.checks ?? []).map((check) => check.trim());
  const commands = unique(drafts.flatMap(checksOf)).filter(Boolean);

  const checks = commands.map(async (command) => {
    const owners = drafts.filter((draft) => checksOf(draft).includes(command));
    const why = `The plan names it as a check of ${listOf(owners.map(({ assignment }) => assignment.package ?? 'the work'))}.`;
    const outcome = await runCommand(run, {
      skill: 'run_tests',
      command,
      why,
      staged,
      retries: retriesOf(drafts),
    });
    return gateResult('check', command, outcome, owners);
  });
  const proofs = drafts.flatMap((draft) =>
    (draft.proofs ?? []).map(async (proof) =>
      gateResult('reproduction', proof.command, await runProof(run, proof, staged), [draft]),
    ),
  );
  const results = await Promise.all([...checks, ...proofs]);
  // One package of several cannot be expected to pass the whole suite.
  return work.package ? results : [...results, ...(await runUsual(run, drafts, staged, commands, asking))];
}

async function runUsual(
  run: Run,
  drafts: Draft[],
  staged: Changeset,
  checks: string[],
  asking?: number,
): Promise<GateResult[]> {
  const command = await run.root.step(`usual-tests:${shortKey(staged.hash)}`, staged.hash, ({ commands }) =>
    commands.usualTests(staged),
  );
  if (!command || checks.includes(command)) return [];
  const why = "These are the project's usual tests. If they fail, they are also run without the change.";
  const order: Command = { skill: 'run_tests', command, why, staged, asking, retries: retriesOf(drafts) };
  const terms = await termsFor(run, order);
  const notRun: GateResult = {
    gate: 'tests',
    outcome: 'not_checked',
    command,
    unasked: true,
    detail: `\`${command}\` was not run, because it is not allowed yet.`,
  };
  const by = isAllowed(command, terms.allowed) ? 'config' : 'person';
  const permitted = by === 'config' || terms.approved.includes(command);
  if (!permitted && asking === undefined) return [notRun];

  const after = permitted ? await execute(run, order, terms, by) : await runCommand(run, order);
  const result = gateResult('tests', command, after, drafts);
  if (after.denied || after.exit === 0) return [result];
  const before = await execute(run, { ...order, staged: NO_CHANGES, baseline: true }, terms, by);
  return [before.denied || before.exit === 0 ? result : apartFromOldFailures(result, before, after)];
}

/** The suite failed before the change too, so the author answers only for what is new. */
function apartFromOldFailures(result: GateResult, before: Ran, after: Ran): GateResult {
  const times = ({ failing }: Ran, name: string): number => failing.filter((other) => other === name).length;
  const names = unique(after.failing);
  const fresh = names.filter((name) => times(after, name) > times(before, name));
  const old = names.filter((name) => !fresh.includes(name));
  const noLongerStarts = before.failing.length > 0 && after.failing.length === 0;
  if (fresh.length === 0 && !noLongerStarts) {
    const detail = paragraphs(
      `\`${result.command}\` already failed before the change, and ${old.length > 0 ? 'shows no new failure' : unexplained(after)}.`,
      old.length > 0 ? some(old) : lastLines(after.output),
    );
    return { ...result, outcome: 'not_checked', cause: undefined, failing: undefined, detail };
  }
  const detail = paragraphs(
    result.detail,
    old.length > 0 &&
      `These already failed before the change, and are not the author's to mend:\n${some(old)}`,
    old.length > 0 && `These are new:\n${some(fresh)}`,
  );
  return { ...result, failing: fresh.length, detail };
}

function unexplained({ output }: Ran): string {
  const cause = NO_NETWORK.test(output)
    ? '. It seems to need the network, which a sandbox does not have'
    : '';
  return `names no failing test, so it proves nothing either way${cause}`;
}

/** Where a command says why it failed, such as for want of the network. */
function lastLines(output: string): string {
  return output && `It ends:\n${output.split('\n').slice(-LAST_LINES).join('\n')}`;
}

function retriesOf(drafts: Draft[]): number {
  return Math.max(0, ...drafts.map(({ retries = 0 }) => retries));
}

function some(names: string[]): string {
  const more = names.length - MAX_NAMES;
  return bullets([...names.slice(0, MAX_NAMES), ...(more > 0 ? [`and ${more} more`] : [])]);
}

function gateResult(gate: string, command: string, outcome: Outcome, owners: Draft[]): GateResult {
  const detail = account(command, outcome);
  if (outcome.denied) return { gate, outcome: 'not_checked', command, denied: true, detail };
  if (outcome.exit === 0) return { gate, outcome: 'passed', command, detail: `\`${command}\` passed.` };
  const cause = likeliestCause(owners, outcome.output);
  return { gate, outcome: 'failed', command, cause, failing: unique(outcome.failing).length, detail };
}

// Runs the test that a reviewer attached to a finding. One that fails confirms it, and must pass after the repair.
import {
  type Command,
  describeOutcome,
  type Outcome,
  runCommand,
  shortKey,
} from '../../../agent/skills/run-command.ts';
import type { Ran } from '../../../engine/ports/commands.ts';
import { viewOf } from '../../../engine/ports/view.ts';
import type { Run } from '../../../engine/run.ts';
import { sha256 } from '../../../protocol/hash.ts';
import { cut } from '../../../protocol/text/cut.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { unique } from '../../../protocol/text/words.ts';
import { type Changeset, combine, seal } from '../../../protocol/work/changeset.ts';
import type { Finding, Proof } from '../../../protocol/work/check.ts';
import { checkPath } from '../../../protocol/work/paths.ts';
import type { Claim } from '../../../replies/decisions/verdict.ts';
import { runIfAllowed } from '../../checks/tests/suite.ts';
import { ranNoTest } from '../../checks/tests/test-verdict.ts';
import { ownerOf, type Work } from '../../draft.ts';
import type { Sides } from '../trial-shell.ts';
import { blamesCode, type Code, didRun, failsAlike, isVacuous } from './test-evidence.ts';

/** Each may take three runs, and in a run without consent a card. */
const MAX_TRIED = 8;
const MAX_EVIDENCE_CHARS = 4000;
export type Trial = Pick<
  Finding,
  'status' | 'evidence' | 'caused' | 'test' | 'reproduced' | 'trial' | 'output'
>;
/** Runs the test of a claim. The same test runs once, however often it is asked for. */
export type Trials = (claim: Claim) => Promise<Trial>;

export function triable<C extends Claim>(claims: C[]): C[] {
  return claims.filter(({ test, severity }) => test && severity !== 'P3').slice(0, MAX_TRIED);
}

/** With `mayAsk`, a test that is not allowed raises a card. */
export function trialsOn(run: Run, sides: Sides, mayAsk: boolean): Trials {
  return (claim) => reproduce(run.root, sides, claim, mayAsk);
}

async function reproduce(run: Run, { after, before }: Sides, claim: Claim, mayAsk: boolean): Promise<Trial> {
  const { test } = claim;
  if (!test) return {};
  const untried = (why: string, evidence?: string): Trial => ({
    trial: `Its test proves nothing: ${why}`,
    evidence,
  });
  const checked = checkPath(test.path);
  if (!checked.ok) return untried(`${checked.reason}.`);
  const proof = { ...test, path: checked.path };
  if ((await hashOf(run, after, proof.path)) !== null) return untried(`it would replace ${proof.path}.`);

  const order = await orderFor(run, proof, after);
  const ran: Outcome | undefined = mayAsk ? await runCommand(run, order) : await runIfAllowed(run, order);
  if (!ran) return { trial: 'Its test was not run, because that is not allowed.' };
  if (ran.denied) return untried('it was denied, and not run.');
  const shown = (where: string, outcome: Ran): string =>
    `${where}, ${cut(describeOutcome(proof.command, outcome), 0, MAX_EVIDENCE_CHARS)}`;
  const first = shown('With the change', ran);
  if (ran.exit === 0 && ranNoTest(ran)) return untried('it was skipped, or its runner found no test.', first);
  if (ran.exit === 0)
    return { reproduced: false, trial: 'Not reproduced: its test passes.', evidence: first };
  const paths = unique([...(claim.path ? [claim.path] : []), ...after.entries.map(({ path }) => path)]);
  const code = await codeIn(run, after, paths);
  if (!didRun(proof, ran, code)) return untried(`it could not be run to its end, and ${ran.ending}.`, first);

  const on = async (staged: Changeset): Promise<Ran | undefined> =>
    runIfAllowed(run, { ...(await orderFor(run, proof, staged)), baseline: true });
  const earlier = before.hash === after.hash ? ran : await on(before);
  const evidence = paragraphs(first, earlier && earlier !== ran && shown('Without it', earlier));
  const confirmed = {
    status: 'confirmed',
    test: proof,
    reproduced: true,
    evidence,
    output: ran.output,
  } as const;
  if (earlier?.exit === 0 && !ranNoTest(earlier))
    return {
      ...confirmed,
      caused: true,
      trial: 'Reproduced: its test fails, and passes without the change.',
    };

  if (!blamesCode(ran, code))
    return untried('it fails by an error of its own, and on no assertion.', evidence);
  const failsAnyway =
    isVacuous(proof, code) ||
    (failsAlike(earlier, ran) && failsAlike(await on(await without(run, after, paths)), ran));
  if (failsAnyway) return untried('it fails whatever the code does.', evidence);
  if (failsAlike(earlier, ran))
    return {
      ...confirmed,
      caused: false,
      trial: 'Reproduced: its test fails, and in the same way without the change.',
    };
  // The test of a new feature fails on the old code too, which says nothing of the cause.
  const otherwise = earlier
    ? ' Without the change it fails in another way, as it would for a new feature.'
    : '';
  return { ...confirmed, trial: `Reproduced: its test fails.${otherwise}` };
}

export function codeIn(run: Run, staged: Changeset, paths: string[]): Promise<Code> {
  return Promise.all(
    paths.map(async (path) => {
      const hash = await hashOf(run.root, staged, path);
      return { path, text: (hash && (await run.text(hash))) || '' };
    }),
  );
}

async function without(run: Run, staged: Changeset, paths: string[]): Promise<Changeset> {
  const hashes = await Promise.all(paths.map((path) => hashOf(run, staged, path)));
  const gone = paths.flatMap((path, at) =>
    hashes[at] ? { path, base: hashes[at], next: null, authors: [] } : [],
  );
  return combine(staged, seal(gone));
}

/** Null if there is no such file. A path that may not be read counts as taken. */
function hashOf(run: Run, staged: Changeset, path: string): Promise<string | null> {
  return run.step(`file:${shortKey([staged.hash, path])}`, null, async (services) => {
    const read = await viewOf(services, staged).read(path);
    return read.kind === 'missing' ? null : services.blobs.put(read.kind === 'file' ? read.bytes : '');
  });
}

export async function runProof(
  run: Run,
  proof: Proof,
  staged: Changeset,
  retries?: number,
): Promise<Outcome> {
  return runCommand(run, { ...(await orderFor(run, proof, staged)), retries });
}

async function orderFor(run: Run, { path, content, command }: Proof, staged: Changeset): Promise<Command> {
  const next = await run.root.step(`proof:${shortKey(content)}`, sha256(content), ({ blobs }) =>
    blobs.put(content),
  );
  return {
    skill: 'run_tests',
    command,
    why: `A reviewer wrote ${path} to prove a finding. It is not delivered.`,
    script: { path, content },
    staged: combine(staged, seal([{ path, base: null, next, authors: [] }])),
  };
}

/** The work, with each confirmed finding's test bound to the draft that must now pass it, and a record of those that were tried. */
export function withProofs<W extends Work>(work: W, findings: readonly Finding[]): W {
  const drafts = work.drafts.map((draft) => {
    const tried = findings.filter(
      ({ reproduced, status, path }) =>
        (reproduced || status === 'refuted') && ownerOf(work.drafts, path) === draft,
    );
    const proofs = tried.flatMap(({ reproduced, test }) => (reproduced && test) || []);
    return tried.length > 0
      ? { ...draft, proofs: [...(draft.proofs ?? []), ...proofs], tried: [...(draft.tried ?? []), ...tried] }
      : draft;
  });
  return { ...work, drafts };
}

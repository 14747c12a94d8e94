// The one route of every finding: its quote is looked up, its test is run, and one with no test goes to another seat.
import { hasFreeShell } from '../../../agent/skills/run-command.ts';
import { noteDropouts, trySeats } from '../../../agent/try-seats.ts';
import type { Run } from '../../../engine/run.ts';
import { likeness } from '../../../policy/findings.ts';
import { paragraphs, tagged } from '../../../protocol/text/markup.ts';
import { oneLine, unique } from '../../../protocol/text/words.ts';
import { NO_CHANGES } from '../../../protocol/work/changeset.ts';
import type { Finding } from '../../../protocol/work/check.ts';
import type { Claim } from '../../../replies/decisions/verdict.ts';
import { type Reviewed, type ReviewTask, readWork } from '../read-work.ts';
import { codeIn, type Trials, triable } from './reproduce.ts';
import { callsCode, isVacuous } from './test-evidence.ts';

/** One piece of work, as it is put to seats. */
export interface Subject {
  taskFor(run: Run, seat: string): Promise<ReviewTask>;
  locate(run: Run, claim: Claim, seat: string): Promise<Finding>;
  /** Absent if the work cannot be run. */
  trials?: Trials;
}

/** Each costs a session. The gravest come first. */
const MAX_VERIFIED = 6;
const SHOWN_COMMANDS = 3;
/** The share of their words that a restatement has in common with the finding, at least. */
const RESTATED = 0.2;

/** What one seat found, with what came of its own tests. */
export function findingsOf(
  run: Run,
  { locate, trials }: Subject,
  seat: string,
  { findings, withdrawn = [] }: Pick<Reviewed, 'findings'> & Partial<Reviewed>,
): Promise<Finding[]> {
  const tried = [...triable(findings), ...withdrawn];
  return Promise.all(
    [...findings, ...withdrawn].map(async (claim): Promise<Finding> => {
      const finding = await locate(run, claim, seat);
      const trial = tried.includes(claim) ? await trials?.(claim) : {};
      return withdrawn.includes(claim)
        ? { ...finding, ...trial, status: 'refuted', trial: `Its test passes, and ${seat} withdrew it.` }
        : { ...finding, status: 'unverified', ...trial };
    }),
  );
}

/** Has each P1 and P2 that nothing has tried proved or refuted by one of `seats` that did not raise it. */
export async function verifyFindings(
  run: Run,
  subject: Subject,
  findings: Finding[],
  seats: string[],
): Promise<{ findings: Finding[]; untried?: string }> {
  const open = findings.filter(
    ({ status, severity, reproduced }) =>
      status === 'unverified' && severity !== 'P3' && reproduced === undefined,
  );
  if (open.length === 0 || run.format === 1) return { findings };
  if (!(await hasFreeShell(run)))
    return {
      findings,
      untried: 'Findings were not run, because sandboxed commands are not allowed in this project.',
    };
  if (!subject.trials)
    return { findings, untried: 'Findings were not run, because the change does not fit the project.' };
  // One whose quote is invented is not worth a call.
  const chosen = open.filter(({ grounded, quote }) => grounded || !quote).slice(0, MAX_VERIFIED);
  const verified = findings.map((finding, at) => {
    const others = seats.filter((seat) => !(finding.seats ?? [finding.seat]).includes(seat));
    const isDue = chosen.includes(finding) && others.length > 0;
    return isDue ? verify(run.scope(`verify:${at + 1}`), subject, finding, others) : [finding];
  });
  return { findings: (await Promise.all(verified)).flat() };
}

/** The finding as it then stands, and any other that the seat has proved in its place. */
async function verify(run: Run, subject: Subject, finding: Finding, seats: string[]): Promise<Finding[]> {
  const question = { path: finding.path, text: questionOn(finding) };
  let after = NO_CHANGES;
  const outcome = await trySeats(run, {
    role: 'reviewer',
    seats: seats.slice(0, 2),
    async attempt(scope, seat) {
      const task = await subject.taskFor(scope, seat);
      after = task.sides?.after ?? after;
      return readWork(scope, { ...task, locate: undefined, question });
    },
  });
  noteDropouts(run, 'reviewer', outcome.misses);
  if (!outcome.ok) return [finding];

  const { seat, value } = outcome;
  const isSame = (claim: Claim): boolean => likeness(claim.claim, finding.claim) >= RESTATED;
  if (value.verdict === 'FAIL') {
    const restated = value.findings.find(isSame);
    const others = await findingsOf(run, subject, seat, {
      findings: value.findings.filter((claim) => claim !== restated),
    });
    const raisers = unique([...(finding.seats ?? [finding.seat]), seat]);
    const trial = restated && (await subject.trials?.({ ...restated, path: finding.path }));
    const agreed = restated && {
      seats: raisers,
      score: raisers.length,
      ...trial,
      tester: trial?.test && seat,
    };
    return [{ ...finding, ...agreed }, ...others.filter(({ status }) => status === 'confirmed')];
  }

  const code = await codeIn(
    run,
    after,
    finding.path ? [finding.path] : after.entries.map(({ path }) => path),
  );
  const tried = value.commands.filter(({ on }) => on === after.hash);
  const ran =
    tried.at(-1)?.ending === 'exited with 0' &&
    callsCode(tried.map(({ command }) => command).join('\n'), code);
  const gaveUp = value.withdrawn.find(({ test }) => test && !isVacuous(test, code));
  const evidence = paragraphs(
    ...(ran ? tried.slice(-SHOWN_COMMANDS) : []).map(({ command, ending, output }) =>
      paragraphs(`\`${command}\` ${ending}.`, output),
    ),
    gaveUp && (await subject.trials?.(gaveUp))?.evidence,
  );
  const says = value.reason && ` ${oneLine(value.reason, 400)}`;
  // One seat's word against another's proves nothing.
  return [
    evidence
      ? { ...finding, status: 'refuted', evidence, trial: `${seat} tried it, and found no fault.${says}` }
      : { ...finding, trial: `${seat} doubts it, and ran nothing that shows it wrong.${says}` },
  ];
}

function questionOn({ severity, path, line, quote, claim, trial }: Finding): string {
  return paragraphs(
    'Another reviewer raised the finding below, and nobody has run it. Look at nothing else: your whole task is to prove or refute it, in your shell.',
    tagged('finding', JSON.stringify({ severity, path, line, quote, claim, trial })),
    'If it is real, give FAIL and restate it in the same words, with a "test" that fails now and would pass once it is fixed. If you have called the code with the very case that it names, on the work as it is, and the code is right, give PASS and a short "reason". If it cannot be run, as when it is about wording, give FAIL with no test if you agree; if you do not, run nothing and give PASS.',
  );
}

// Several seats read one change in parallel, and code merges and scores what they find.
import type { Run } from '../engine/run.ts';
import { mergeFindings } from '../policy/findings.ts';
import { blocking, type Check, type Finding } from '../protocol/check.ts';
import type { Claim, Verdict } from '../replies/verdict.ts';
import type { Attempt } from './ask.ts';
import { panel } from './panel.ts';

export interface Inspection {
  seats: string[];
  read(run: Run, seat: string, place: number): Promise<Attempt<Verdict>>;
  ground(run: Run, claim: Claim, seat: string): Promise<Finding>;
  essential?: boolean;
}

export async function inspectTogether(
  run: Run,
  { seats, read, ground, essential }: Inspection,
): Promise<Check> {
  const answers = await panel(run, { role: 'reviewer', seats, essential, attempt: read });
  const found = await Promise.all(
    answers.flatMap(({ seat, value }) => value.findings.map((claim) => ground(run, claim, seat))),
  );
  const findings = mergeFindings(found);
  const blockers = blocking(findings);
  const confirmed = blockers.some(({ score = 1 }) => score > 1);
  return {
    outcome:
      answers.length === 0
        ? 'unchecked'
        : blockers.length === 0
          ? 'passed'
          : confirmed
            ? 'refused'
            : 'disputed',
    verdict: blockers.length > 0 ? 'BLOCK' : 'PASS',
    reviewers: answers.map(({ seat }) => seat),
    findings,
    caveats: [],
  };
}

// Halts on work that cannot be offered, with the stage intact, until a person resumes the run.
import { meantFor } from '../../agent/try-seats.ts';
import type { Run } from '../../engine/run.ts';
import { describeFinding } from '../../protocol/display/findings.ts';
import type { Problem } from '../../protocol/problem.ts';
import type { Guidance } from '../../protocol/run/request.ts';
import { bullets } from '../../protocol/text/markup.ts';
import { standing } from '../../protocol/work/check.ts';
import { type Fault, gateFaults, reviewFaults } from './faults.ts';
import { putOnStage, resultOf } from './result.ts';
import type { CheckedWork } from './review-work.ts';
import { passesGates } from './run-gates.ts';

export function faultsOf(work: CheckedWork): Fault[] {
  return passesGates(work) ? reviewFaults(work.check.findings) : gateFaults(work.gates);
}

/** Returns what the person said on resuming, as far as it is meant for this work. */
export async function refuse(run: Run, work: CheckedWork): Promise<Guidance> {
  const failedGates = !passesGates(work);
  const what = work.package ? `Package ${work.package}` : 'The work';
  const error: Problem = {
    code: 'refused',
    message: failedGates
      ? `${what} still fails its gates, so it is not offered.\n${bullets(faultsOf(work).map(({ text }) => text))}`
      : `${what} was failed by two reviewers, so it is not offered.\n${bullets(standing(work.check.findings).map((finding) => describeFinding(finding)))}`,
    hint: `Nothing was changed. Resume the run for another try, with guidance or on another seat.${work.drafts.length > 1 ? ' Guidance that names a file goes to its owner.' : ''}`,
  };
  await putOnStage(run, work);
  run.note('result', { type: 'result.ready', result: resultOf(work) });
  if (work.package)
    run.note('failed', {
      type: 'package.changed',
      package: work.package,
      state: 'failed',
      seat: work.drafts[0]?.seat ?? '',
    });
  const guidance = await run.halt('halt', {
    status: failedGates && work.package ? 'paused' : 'refused',
    error,
  });
  return work.package ? meantFor(work.package, guidance) : guidance;
}

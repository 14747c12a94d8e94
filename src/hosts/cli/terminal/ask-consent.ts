// The questions before a project's first run, so that the person can walk away from it.
import { DEMONSTRATION_REQUEST } from '../../../protocol/display/first-steps.ts';
import type { InputOf } from '../../../protocol/operations/table.ts';
import { toProblem } from '../../../protocol/problem.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { ALLOW_SANDBOXED, SANDBOXED_COVERS } from '../../../protocol/work/command.ts';
import { hanging } from '../render/prose.ts';
import { paint } from '../render/style.ts';
import type { Session } from '../session.ts';
import { getSeated } from './first-steps.ts';
import { dropTypedAhead, readBeforeRun } from './read-line.ts';

export async function startAsking(session: Session, input: InputOf<'run.start'>): Promise<RunReport> {
  if (!session.interactive || input.agent || input.seats) return startWithConsent(session, input);
  // A look at the seats starts programs, so later requests leave it to the run.
  if ((await session.call('run.list', {})).runs.some(({ demonstration }) => !demonstration)) {
    const begun = await startWithConsent(session, input).catch((error: unknown) => {
      if (toProblem(error).code !== 'no_seat') throw error;
    });
    if (begun) return begun;
  }
  if ((await getSeated(session)) === 'demonstration') return session.call('run.start', DEMONSTRATION_REQUEST);
  return startWithConsent(session, input);
}

async function startWithConsent(session: Session, input: InputOf<'run.start'>): Promise<RunReport> {
  // An agent may have a terminal too. And the answer is about this project, not one that `--to` names.
  const mayAsk = session.interactive && !input.agent && !input.allowSandboxed && input.to === undefined;
  const allowSandboxed = mayAsk ? await askForConsent(session) : input.allowSandboxed;
  return session.call('run.start', { ...input, allowSandboxed });
}

/** Asks if that is due. It returns the answer only where it could not be kept. */
export async function askForConsent(session: Session): Promise<boolean | undefined> {
  if (!(await session.call('consent.show', {})).due) return undefined;
  const allowSandboxed = await isAllowed();
  try {
    const { config } = await session.call('consent.set', { sandboxed: allowSandboxed ? 'allow' : 'ask' });
    session.note(`Your answer is kept in ${config}, under commands.perProject.`);
    return undefined;
  } catch (error) {
    session.note(`${toProblem(error).message} It holds for this run only.`);
    return allowSandboxed;
  }
}

async function isAllowed(): Promise<boolean> {
  await dropTypedAhead();
  process.stdout.write(`${paint('bold', `${ALLOW_SANDBOXED}?`)}\n${hanging('  ', SANDBOXED_COVERS)}\n`);
  for (;;) {
    const typed = await readBeforeRun('[y]es, or [n]o to be asked each time: ');
    if (/^(y(es)?|no?)?$/i.test(typed)) return /^y/i.test(typed);
  }
}

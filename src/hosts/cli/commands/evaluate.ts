// gang8 eval
import { readFile, stat } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { evalMarkdown } from '../../../protocol/eval/describe.ts';
import type { EvalReport } from '../../../protocol/eval/report.ts';
import type { InputOf } from '../../../protocol/operations/table.ts';
import { GangError, messageOf } from '../../../protocol/problem.ts';
import { exitCodeOfProblem } from '../../../protocol/run/report.ts';
import { type CommandOptions, commandsOf } from '../options/commands.ts';
import { amount, type LimitOptions, timeSpan, wholeNumber } from '../options/limits.ts';
import { progressBar, showEvaluation, showPlan } from '../render/evaluation.ts';
import type { Session } from '../session.ts';
import { askForConsent } from '../terminal/ask-consent.ts';
import { dropTypedAhead, readLine } from '../terminal/read-line.ts';
import { repeated } from './start.ts';

interface Flags extends CommandOptions, LimitOptions {
  lineup?: string[];
  size?: number;
  commits?: number;
  cases?: string;
  label?: string;
  jobs?: number;
  dryRun?: boolean;
  yes?: boolean;
  show?: boolean;
  apply?: boolean;
  format: 'text' | 'markdown' | 'cases';
}

const MAX_FILE_MB = 100;
const FRAME_MS = 150;

export function addEvalCommand(program: Command, session: Session): void {
  program
    .command('eval')
    .description("measure which seats solve most of this project's own past commits, and at what cost")
    .option('--dry-run', 'only find the cases; no model is called')
    .option('--yes', 'spend without asking')
    .option('--lineup <name>', 'a seat, a+b for a checked by b, a mode or a team; may be repeated', repeated)
    .option('--size <n>', 'the most cases; by default 20', wholeNumber)
    .option('--commits <n>', 'how far back to look; by default 300', wholeNumber)
    .option('--cases <file>', "take the cases from this file, with SWE-bench's field names")
    .option('--label <name>', 'try again, and keep these results apart from the stored ones')
    .option('--jobs <n>', 'how many cases run side by side; by default 4', wholeNumber)
    .option('--usd <amount>', 'the most that the whole may cost', amount)
    .option('--calls <n>', 'the most model calls for the whole', wholeNumber)
    .option('--time <duration>', 'the most time for all the runs, such as 2h', timeSpan)
    .option('--turns <n>', "the most calls in one seat's conversation", wholeNumber)
    .option('--timeout <duration>', 'the most time for one call, such as 90s', timeSpan)
    .option('--allow-sandboxed', 'run every sandboxed command of this evaluation without asking')
    .option('--test <command>', "the project's test command")
    .option('--show', 'print the latest report, and run nothing')
    .option('--apply', 'write the recommended lead and checker into the config')
    .addOption(
      new Option('--format <name>', '"cases" prints them for --cases, and calls no model')
        .choices(['text', 'markdown', 'cases'])
        .default('text'),
    )
    .action((flags: Flags) => evaluate(session, flags));
}

async function evaluate(session: Session, flags: Flags): Promise<void> {
  if (flags.apply && (flags.dryRun || flags.format === 'cases'))
    throw new GangError(
      'usage',
      'There is nothing to apply where no seat is tried.',
      'Use `gang8 eval --show --apply` for the latest results.',
    );
  if (flags.show) return conclude(session, await session.call('eval.show', {}), flags);
  const choice = await choiceOf(session, flags);
  if (flags.format === 'cases') {
    const found = await withProgress(session, session.call('eval.cases', choice));
    return session.print(found, () => found.cases, { exact: true });
  }
  const plan = await withProgress(session, session.call('eval.plan', choice));
  if (flags.dryRun)
    return session.print(plan, () => (flags.format === 'markdown' ? evalMarkdown(plan) : showPlan(plan)));

  if (!session.json) session.status.say(`${showPlan(plan)}\n`);
  if (!flags.yes && plan.estimate?.runs) {
    if (!session.interactive) {
      const error = {
        code: 'usage',
        message: 'Nothing was spent, because nobody could be asked.',
        hint: 'Pass --yes to go ahead.',
      } as const;
      if (session.json) session.print({ ...plan, error }, String);
      return session.fail(error);
    }
    await dropTypedAhead();
    if (!/^y(es)?$/i.test(await readLine('Go ahead? [y]es, or Enter for no: ')))
      return session.note('Nothing was spent.');
  }
  await conclude(session, await withProgress(session, session.call('eval.run', choice)), flags);
}

async function choiceOf(session: Session, flags: Flags): Promise<InputOf<'eval.run'>> {
  const { lineup: lineups, size, commits, label, jobs, calls, usd, time, turns, timeout } = flags;
  const cases = flags.cases === undefined ? undefined : await readCases(flags.cases);
  const allowSandboxed =
    flags.allowSandboxed ?? (session.interactive ? await askForConsent(session) : undefined);
  const limits = JSON.parse(JSON.stringify({ calls, usd, time, turns, timeout }));
  return { lineups, size, commits, label, jobs, cases, limits, ...commandsOf({ ...flags, allowSandboxed }) };
}

async function readCases(file: string): Promise<string> {
  const refuse = (why: string): never => {
    throw new GangError('usage', `The cases in ${file} cannot be read: ${why}`, 'Correct --cases.');
  };
  const { size } = await stat(file).catch((error: unknown) => refuse(messageOf(error)));
  if (size > MAX_FILE_MB * 2 ** 20) refuse(`the limit is ${MAX_FILE_MB} MB.`);
  const { readText } = await import('../../../app/config/text-input.ts');
  return readText(await readFile(file).catch((error: unknown) => refuse(messageOf(error))), file, 'usage');
}

/** A signal stops it in good order, so that what has been paid for is reported. */
async function withProgress<T>(session: Session, work: Promise<T>): Promise<T> {
  const { status, signals } = session;
  let told = '';
  const draw = async (): Promise<void> => {
    const { progress } = await session.call('eval.progress', {});
    if (!progress || session.json) return;
    if (status.canRedraw) return status.show([progressBar(progress)]);
    const step = `${progress.phase} ${progress.done}`;
    if (step !== told) status.say(progressBar(progress));
    told = step;
  };
  const timer = setInterval(() => void draw().catch(() => {}), FRAME_MS);
  const { stopped, release } = signals.take();
  void stopped.then(() => session.call('eval.stop', {}));
  return work.finally(() => {
    clearInterval(timer);
    release();
    status.show([]);
  });
}

async function conclude(session: Session, report: EvalReport, { apply, format }: Flags): Promise<void> {
  const applied =
    apply && !report.error && report.recommendation ? await session.call('eval.apply', {}) : undefined;
  session.print({ ...report, applied }, () =>
    format === 'markdown' ? evalMarkdown(report) : showEvaluation(report),
  );
  if (apply)
    session.note(
      applied
        ? `The roles are written to ${applied.config}.`
        : 'The config was not changed, since there is no complete recommendation.',
    );
  process.exitCode = report.error
    ? exitCodeOfProblem(report.error)
    : report.lineups.some(({ outages }) => outages > 0)
      ? 5
      : 0;
}

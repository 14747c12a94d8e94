// What a run of the tests says about a change, and why when it says nothing. Each detail's first line stands alone.
import { describeOutcome } from '../../../agent/skills/run-command.ts';
import type { Ran, Tally } from '../../../engine/ports/commands.ts';
import { paragraphs, someBullets } from '../../../protocol/text/markup.ts';
import { count, listOf, unique } from '../../../protocol/text/words.ts';
import type { GateResult } from '../../../protocol/work/check.ts';

export type Verdict = Pick<GateResult, 'outcome' | 'detail' | 'failing'>;

const MAX_NAMES = 20;
const LAST_LINES = 5;
const NO_NETWORK =
  /\b(EAI_AGAIN|ENOTFOUND|ENETUNREACH|UnknownHostException)\b|[Nn]etwork is unreachable|failure in name resolution|[Cc]ould(n't| not) resolve host|Name or service not known/;
/** The exit codes of sh and cmd for it, and how they, make, env and Python name what is missing. */
const NO_SUCH_PROGRAM = [126, 127, 9009];
const MISSING_PROGRAM =
  /^(?:\S+: (?:line )?\d+|\S*sh): (\S+): (?:command )?not found$|^'(.+)' is not recognized as an internal|^(?:\S*\/)?(?:make\S*|env): ['‘]?([^\s:'’]+)['’]?: No such file|^\S*python[\d.]*(?:\.exe)?: No module named (\S+)/m;
const MISSING_MODULE = /(?:Cannot find (?:module|package)|No module named) '([^']+)'/;
/** npm and its like print each script before they run it, under a line with the script's name. */
const ECHOED_SCRIPT = /(?<=^> .*\n> ).+/gm;
const DOES_NOTHING = /^(?:(?:echo\b[^;&|`$]*|exit 0|true|:)\s*(?:&&|;|$)\s*)+$/;
const KNOWN_RUNNER =
  /\b(?:mocha|jest|vitest|ava|tap|pytest|unittest|(?:go|cargo|bun) test)\b|\bnode .*--test\b/;
/** SIGILL to SIGSEGV and SIGKILL as a shell reports them, and Windows' own faults. */
const isFatalCode = (exit: number): boolean => (exit >= 132 && exit <= 139) || exit >= 0xc0000000;
const COPY = 'It runs in a copy with no ignored files or .env, so it may do better in the project itself.';

const CUT_SHORT: Record<NonNullable<Ran['cut']>, string> = {
  time: 'hangs',
  output: 'prints without end',
  memory: 'runs out of memory',
  disk: 'writes too much',
  processes: 'starts too many processes',
  start: 'cannot start',
};

const inconclusive = (...parts: (string | false)[]): Verdict => ({
  outcome: 'not_checked',
  detail: paragraphs(...parts),
});

export function ranNoTest({ tally, output }: Ran): boolean {
  if (tally) return tally.passed + tally.failed === 0;
  const scripts = output.match(ECHOED_SCRIPT) ?? [];
  return scripts.length > 0 && scripts.every((script) => DOES_NOTHING.test(script));
}

/** A runner whose summary is known began, and gave none. Code under test that exits with 0 looks like this. */
export function lacksSummary(command: string, { tally, output }: Ran): boolean {
  return tally
    ? !tally.finished
    : KNOWN_RUNNER.test([command, ...(output.match(ECHOED_SCRIPT) ?? [])].join());
}

/** A run that exited with 0 and `lacksSummary`, beside one without the change. */
export function stoppedEarly(command: string, before: Ran, after: Ran): Verdict | undefined {
  if (!before.tally?.finished || ranNoTest(before)) return undefined;
  const gist = `\`${command}\` stops before its tests are done, and only with the change.`;
  return { outcome: 'failed', failing: 0, detail: paragraphs(gist, describeOutcome(command, after)) };
}

export function missingProgram({ exit, output, failing, tally }: Ran): string | undefined {
  if (exit === null || failing.length > 0 || totalOf(tally) > 0) return undefined;
  const name = MISSING_PROGRAM.exec(lastLines(output, 12))?.slice(1).find(Boolean);
  return name ? `\`${name}\`` : NO_SUCH_PROGRAM.includes(exit) ? 'a program that it starts' : undefined;
}

/** One run, taken alone. Exit 0 is a pass only if the runner's own report agrees. */
export function verdictOf(command: string, ran: Ran): Verdict {
  const { exit, tally, failing } = ran;
  if (ran.cut === 'start') return inconclusive(describeOutcome(command, ran));
  if (exit !== 0)
    return { outcome: 'failed', failing: unique(failing).length, detail: describeOutcome(command, ran) };
  if (ranNoTest(ran)) return noTestRan(command, ran);
  if (tally?.finished && tally.failed > 0)
    return inconclusive(
      `\`${command}\` exited with 0, yet reports ${count(tally.failed, 'failed test')}, so that is no pass.`,
      someBullets(unique(failing), MAX_NAMES),
    );
  const skipped = tally?.skipped ? `, with ${tally.skipped} of ${count(totalOf(tally), 'test')} skipped` : '';
  return { outcome: 'passed', detail: `\`${command}\` passed${skipped}.` };
}

/** A run that failed, beside one without the change: the author answers only for what is new. */
export function comparedVerdict(command: string, before: Ran, after: Ran, changesTests: boolean): Verdict {
  const failed = verdictOf(command, after);
  const names = unique(after.failing);
  const [timesBefore, timesAfter] = [timesOf(before), timesOf(after)];
  const isFresh = (name: string): boolean => (timesAfter.get(name) ?? 0) > (timesBefore.get(name) ?? 0);
  const [fresh, old] = [names.filter(isFresh), names.filter((name) => !isFresh(name))];
  const breakage = newBreakage(before, after, changesTests);
  const passedBefore =
    before.exit === 0 && !(ranNoTest(before) && (ranNoTest(after) || missingProgram(after)));
  if (fresh.length === 0 && !breakage && !passedBefore) return excuse(command, after, old);
  const detail = paragraphs(
    breakage && `\`${command}\` ${breakage}.`,
    failed.detail,
    old.length > 0 &&
      `These fail in the copy without the change too, and are not the author's to fix:\n${someBullets(old, MAX_NAMES)}`,
    old.length > 0 && fresh.length > 0 && `These are new:\n${someBullets(fresh, MAX_NAMES)}`,
  );
  return { outcome: 'failed', failing: fresh.length, detail };
}

/** What goes wrong only with the change, and that no test's name shows. */
function newBreakage(before: Ran, after: Ran, changesTests: boolean): string | undefined {
  if (before.cut === 'start') return undefined;
  // A suite in watch mode is cut short too, but only after it has reported.
  const wasAsStuck = before.cut && (!before.tally?.finished || after.tally?.finished);
  if (after.cut && !wasAsStuck) return `${CUT_SHORT[after.cut]} only with the change`;
  if (after.cut || before.exit === 0) return undefined;

  const isLacking =
    missingProgram(after) || MISSING_MODULE.test(after.output) || NO_NETWORK.test(after.output);
  const ranBefore = before.failing.length > 0 || (before.tally !== undefined && !ranNoTest(before));
  const crashes = after.crashes?.filter((crash) => !before.crashes?.includes(crash)) ?? [];
  if ((died(after) && !died(before)) || (crashes.length > 0 && (ranBefore || !isLacking)))
    return `crashes only with the change${crashes.length > 0 ? ` (${listOf(crashes)})` : ''}`;

  if (unique(after.failing).some((name) => !before.failing.includes(name))) return undefined;
  const lost = totalOf(before.tally) - totalOf(after.tally);
  const stopsShort = before.tally?.finished ? ranBefore && !after.tally?.finished : false;
  // A change that fixes the last failed test may only have let the command go on to its next part.
  const wentOn = (after.tally?.passed ?? 0) > (before.tally?.passed ?? 0);
  if (stopsShort || (before.failing.length > 0 && after.failing.length === 0 && !wentOn))
    return 'stops before its tests are done, and only with the change';
  if (lost > 0 && !changesTests)
    return `stops early only with the change: it runs ${count(lost, 'test')} fewer`;
}

/** Why a failure that the change did not cause says nothing about it. */
function excuse(command: string, after: Ran, old: string[]): Verdict {
  const { cut, ending, hint, output, tally } = after;
  const shown =
    old.length > 0
      ? `These fail either way:\n${someBullets(old, MAX_NAMES)}`
      : output && `It ends:\n${lastLines(output, LAST_LINES)}`;
  const say = (gist: string, next: string | false): Verdict =>
    inconclusive(`\`${command}\` ${gist}`, next, shown);
  if (cut === 'output')
    return say(`printed too much, with and without the change: it ${ending}.`, 'Give it a quieter reporter.');
  if (cut && cut !== 'time')
    return say(
      `${CUT_SHORT[cut]}, with and without the change: it ${ending}.`,
      'If it needs that much, raise the limit in your config.',
    );
  if (cut && tally?.finished)
    return say(
      `reported ${count(tally.passed, 'test')} passed and ${tally.failed} failed, but never ends, with or without the change: it ${ending}.`,
      'It may be in watch mode, or leave a server or a timer open. Make it exit once its tests are done.',
    );
  if (cut)
    return say(
      `timed out, with and without the change: it ${ending}.`,
      'If it is only slow, raise commands.timeout. If it never ends, as in watch mode or with a server left open, make it exit.',
    );
  const program = missingProgram(after);
  if (program)
    return say(
      `could not start its tests, because the runner is missing: ${program} was not found.`,
      hint ??
        "Install the project's dependencies. A command's copy of the project has its node_modules and virtualenv, and of other ignored files only those in commands.share.",
    );
  if (hint) return say(`fails in its copy, with and without the change. ${hint}`, false);
  const module = MISSING_MODULE.exec(output)?.[1];
  const need = NO_NETWORK.test(output)
    ? ' It seems to need the network, which a sandbox does not have.'
    : module
      ? ` It cannot find the module ${module}.`
      : '';
  if (ranNoTest(after) && old.length === 0 && !need) return noTestRan(command, after);
  const finding =
    old.length > 0 ? 'shows no new failure' : 'names no failing test, so it proves nothing either way';
  return say(
    `${died(after) ? 'crashed' : 'failed'} in its copy before the change too, and ${finding}.${need}`,
    COPY,
  );
}

function noTestRan(command: string, { tally }: Ran): Verdict {
  return tally?.skipped
    ? inconclusive(
        `\`${command}\` ran no test: it skipped ${count(tally.skipped, 'test')}, which is all that it has.`,
        COPY,
      )
    : inconclusive(`\`${command}\` ran no test: it found none.`);
}

function died({ exit, cut }: Ran): boolean {
  return !cut && (exit === null || isFatalCode(exit));
}

function totalOf(tally: Tally | undefined): number {
  return tally ? tally.passed + tally.failed + tally.skipped : 0;
}

function timesOf({ failing }: Ran): Map<string, number> {
  const times = new Map<string, number>();
  for (const name of failing) times.set(name, (times.get(name) ?? 0) + 1);
  return times;
}

function lastLines(output: string, amount: number): string {
  return output.split('\n').slice(-amount).join('\n');
}

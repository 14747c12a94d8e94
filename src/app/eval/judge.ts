// Learns from a real change what its tests must show, and holds other changes to that.
import type { Ran } from '../../engine/ports/commands.ts';
import type { Expected, Omission } from '../../protocol/eval/records.ts';
import { count, oneLine, unique } from '../../protocol/text/words.ts';
import { names } from '../../workflow/checks/tests/proof.ts';
import type { Task } from './task.ts';

const MAX_NAMES = 200;
/** An example in a comment is part of the code, which a seat writes in its own way. */
const DOCTEST = / - .*\(line \d+\)|^Doctest: /;

/** Why a run of the real change shows nothing, if it does. */
export function whyBroken(after: Ran): Omission | undefined {
  const { exit, failing, tally, ending, hint, output } = after;
  const isWhole =
    exit === 0
      ? tally?.passed !== 0
      : exit !== null && tally?.finished && tally.passed > 0 && failing.length > 0;
  const cause = hint ?? output.split('\n').findLast((line) => /error|not found|no module|cannot/i.test(line));
  return isWhole ? undefined : { reason: 'broken', detail: oneLine(`it ${ending}. ${cause ?? ''}`, 240) };
}

/** Whether a run on the parent fails something that passes on the commit. */
export function bites(before: Ran, after: Ran): boolean {
  if (before.exit === 0 || before.cut === 'start') return false;
  // It does not compile or load, or it hangs.
  if (before.failing.length === 0) return after.exit === 0 || !before.tally?.finished;
  // A file that could not load has not turned, if all that it holds now fails.
  const isGain =
    !before.tally?.finished || !after.tally || after.exit === 0 || after.tally.passed > before.tally.passed;
  return isGain && before.failing.some((name) => !after.failing.includes(name));
}

/** From two runs on each side. */
export function expectedOf(befores: Ran[], afters: Ran[], given?: Task['given']): Expected | Omission {
  const inAll = (lists: string[][]): string[] =>
    unique(lists[0] ?? []).filter((name) => lists.every((list) => list.includes(name)));
  const failedBefore = inAll(befores.map(({ failing }) => failing));
  const sometimes = befores.flatMap(({ failing }) => failing).filter((name) => !failedBefore.includes(name));
  const wanted = [...(given?.failToPass ?? []), ...(given?.passToPass ?? [])];
  const unwanted =
    wanted.length > 0 &&
    befores.every(({ tally }) => tally?.finished) &&
    failedBefore.some((printed) => isAmong(printed, wanted))
      ? failedBefore.filter((printed) => !isAmong(printed, wanted))
      : [];
  const excused = unique([...afters.flatMap(({ failing }) => failing), ...sometimes, ...unwanted]);
  const turned = failedBefore.filter((name) => !excused.includes(name));
  const isUnnamed = befores.every(
    (before) => before.failing.length === 0 && afters.every((after) => bites(before, after)),
  );
  if (turned.length === 0 && !isUnnamed) return { reason: 'flaky' };

  const passedBefore = new Set(befores.flatMap(({ passing = [] }) => passing));
  const [first = [], ...others] = afters.map(({ passing = [] }) => new Set(passing));
  const gained = [...first].filter(
    (name) =>
      others.every((set) => set.has(name)) &&
      !passedBefore.has(name) &&
      !excused.includes(name) &&
      !DOCTEST.test(name),
  );
  const namesPasses = gained.length > 0 && wanted.length === 0;
  return {
    failToPass: (namesPasses ? gained : turned).slice(0, MAX_NAMES),
    namesPasses,
    excused,
    tally: tallyOf(befores, afters, sometimes.length + unwanted.length),
  };
}

/** Whether a name that a person gave is among a run's failures, or a word of its last part is in the case's files. */
export function isTestOf(name: string, { failing }: Ran, texts: string[]): boolean {
  const parts = name.replace(/\[.*\]$| \(.*\)$/, '').split(/::| > /);
  const words = parts.at(-1)?.match(/[\p{L}_]{3,}/gu) ?? [];
  const isWritten = words.some((word) => texts.some((text) => text.includes(word)));
  return isWritten || words.length === 0 || failing.some((printed) => isAmong(printed, [name]));
}

function isAmong(printed: string, wanted: string[]): boolean {
  return wanted.some((name) => names(printed, name) || names(name, printed));
}

function tallyOf(befores: Ran[], afters: Ran[], unsteady: number): Expected['tally'] {
  const tallies = afters.flatMap(({ tally }) => (tally?.finished ? tally : []));
  if (tallies.length === 0) {
    const [known] = befores.flatMap(({ tally }) => (tally?.finished ? tally : []));
    return afters.length > 0 || !known
      ? undefined
      : { leastPassed: known.passed + 1, mostFailed: unsteady, mostSkipped: known.skipped };
  }
  const mostFailed = Math.max(...tallies.map(({ failed }) => failed)) + unsteady;
  const doctests = afters[0]?.passing?.filter((name) => DOCTEST.test(name)).length ?? 0;
  // The real change may bring tests along in its code, which the parent's run does not count.
  const counted = befores.flatMap(({ tally }) =>
    tally?.finished ? tally.passed + tally.failed - mostFailed : [],
  );
  return {
    leastPassed: Math.max(
      1,
      Math.min(...tallies.map(({ passed }) => passed - doctests - unsteady), ...counted),
    ),
    mostFailed,
    mostSkipped: Math.max(...tallies.map(({ skipped }) => skipped)),
  };
}

/** Undefined if the run shows the case as solved. */
export function shortfallOf(
  ran: Ran,
  { failToPass, namesPasses, excused, tally }: Expected,
): string | undefined {
  const failed = unique(ran.failing).filter((name) => !excused.includes(name));
  if (failed.length > 0)
    return `${count(failed.length, 'test fails', 'tests fail')}: ${oneLine(failed.join('; '), 200)}`;
  if (ran.exit === null || (ran.exit !== 0 && ran.failing.length === 0))
    return `The tests' command ${ran.ending}.`;
  if (tally && !ran.tally?.finished) return 'The tests did not run to their end.';
  const passing = new Set(ran.passing);
  const missing = namesPasses ? failToPass.filter((name) => !passing.has(name)) : [];
  if (missing.length > 0)
    return `${count(missing.length, 'hidden test')} did not pass: ${oneLine(missing.join('; '), 200)}`;
  const { passed = 0, failed: lost = 0, skipped = 0 } = ran.tally ?? {};
  if (tally && (passed < tally.leastPassed || lost > tally.mostFailed || skipped > tally.mostSkipped))
    return `Only ${count(passed, 'test')} passed, with ${lost} failed and ${skipped} skipped.`;
  return undefined;
}

// The gate `proof`: a change's new and changed tests should fail without the rest of it.
import type { Command } from '../../../agent/skills/run-command.ts';
import type { Ran } from '../../../engine/ports/commands.ts';
import type { Run } from '../../../engine/run.ts';
import { bullets, paragraphs } from '../../../protocol/text/markup.ts';
import { count, someOf, unique } from '../../../protocol/text/words.ts';
import type { GateResult } from '../../../protocol/work/check.ts';
import { isProse } from '../blame.ts';
import type { Split } from './split-change.ts';
import { runIfAllowed } from './suite.ts';
import { missingProgram } from './test-verdict.ts';

const MAX_NAMES = 20;
/** A template, or a title with escapes: the runner prints it otherwise. */
const UNPRINTED = /[$%\\]/;

/** `after` is the run on the whole change. */
export async function proofGate(run: Run, order: Command, split: Split, after: Ran): Promise<GateResult[]> {
  const { added, changed, inNewCode, testFiles, onlyTests, onlyCode } = split;
  const unrun = neverRun(added, after);
  const tests = { added: added.length - unrun.length, changed: changed.length, failing: 0 };
  if (unrun.length > 0) {
    const detail = `\`${order.command}\` never runs ${someOf(
      unrun.map((name) => `"${name}"`),
      MAX_NAMES,
    )}, so what is new there shows nothing.`;
    return [
      {
        gate: 'proof',
        outcome: 'passed',
        tests,
        command: order.command,
        flagged: true,
        cause: testFiles[0],
        detail,
      },
    ];
  }
  if (onlyCode.entries.every(({ path }) => isProse(path))) return [];
  const gate = { gate: 'proof', outcome: 'passed', tests } as const;
  if (testFiles.length + inNewCode.length === 0)
    return [{ ...gate, flagged: true, detail: 'No test is new or changed, so none shows this change.' }];

  const { command } = order;
  const ran =
    testFiles.length > 0
      ? await runIfAllowed(run, { ...order, staged: onlyTests, baseline: true })
      : undefined;
  const names = unique([...inNewCode, ...(ran ? ownFailures(ran, after, split) : [])]);
  if (names.length > 0) {
    const gist = `${count(names.length, 'test fails', 'tests fail')} without the rest of the change.`;
    const detail = paragraphs(gist, bullets(names.slice(0, MAX_NAMES)));
    return [{ ...gate, command, tests: { ...tests, failing: names.length }, detail }];
  }
  const unknown = (why: string): GateResult[] => [
    {
      ...gate,
      outcome: 'not_checked',
      detail: `Whether the new tests fail without the change is not known: \`${command}\` ${why}.`,
    },
  ];
  if (!ran) return unknown('is not allowed for that');
  if (ran.cut === 'start' || missingProgram(ran)) return unknown('could not start');
  // They do not compile or load, they hang, or the runner names none.
  const cannotLoad = ran.failing.some((name) => !after.failing.includes(name) && isFile(name, testFiles));
  if (cannotLoad || (ran.exit !== 0 && ran.failing.length === 0)) {
    if (after.exit !== 0 && !cannotLoad) return unknown('fails either way, and names no test');
    const detail = paragraphs(
      cannotLoad
        ? 'The new tests cannot load without the rest of the change, so none was seen to fail by itself.'
        : `The new tests do not pass without the rest of the change: \`${command}\` ${ran.ending}.`,
      ran.output,
    );
    return [{ ...gate, command, tests: { ...tests, failing: undefined }, detail }];
  }
  const others = unique(ran.failing).filter((name) => !after.failing.includes(name));
  const detail = paragraphs(
    others.length > 0
      ? `No new or changed test was seen to fail without this change, only ${count(others.length, 'other')}.`
      : 'No test shows this change: the new and changed ones pass without it.',
    bullets([...added, ...changed].slice(0, MAX_NAMES)),
  );
  return [{ ...gate, command, flagged: true, cause: testFiles[0], detail }];
}

/** A runner names the file where it cannot load it. */
function isFile(failed: string, files: string[]): boolean {
  return files.some((path) => failed.replace(/ \[.*/, '').endsWith(path));
}

/** Only where the runner names every test that passes. */
function neverRun(added: string[], { passing = [], failing, tally }: Ran): string[] {
  if (!tally?.finished || tally.skipped > 0 || passing.length === 0 || passing.length < tally.passed)
    return [];
  const ran = [...passing, ...failing].map((name) => name.replace(/\\(?=\W)/g, ''));
  return added.filter(
    (name) => !UNPRINTED.test(name) && !ran.some((printed) => printed.includes(name.trim())),
  );
}

/** An older test that the change happens to fix says nothing of the new ones. */
function ownFailures({ failing, output }: Ran, after: Ran, { added, changed, testFiles }: Split): string[] {
  const fresh = unique(failing).filter((name) => !after.failing.includes(name));
  const declared = [...added, ...changed];
  // Some tests are only data.
  const isKnown = declared.length > 0 && declared.every((name) => !UNPRINTED.test(name));
  const named = declared.filter((name) => fresh.some((failed) => names(failed, name)));
  if (named.length > 0 || fresh.length === 0) return named;
  if (fresh.some((failed) => isFile(failed, testFiles))) return [];
  // A helper or a table that they share has changed, or a package did not compile.
  return !isKnown || /\[build failed\]/.test(output) ? fresh : [];
}

/** Runners put a test's file and groups before its name, and its parameters after it. */
export function names(printed: string, name: string): boolean {
  const at = printed.lastIndexOf(name);
  return (
    at >= 0 && !/\w/.test(printed.charAt(at - 1)) && /^($|[[/:]| \()/.test(printed.slice(at + name.length))
  );
}

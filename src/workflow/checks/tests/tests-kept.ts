// The gate `tests_kept`: the tests as they were, started as they were, on the new code. Requirements change, so it only flags.
import type { Command } from '../../../agent/skills/run-command.ts';
import type { Ran } from '../../../engine/ports/commands.ts';
import type { Run } from '../../../engine/run.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { count, someOf, unique } from '../../../protocol/text/words.ts';
import type { GateResult } from '../../../protocol/work/check.ts';
import { names } from './proof.ts';
import type { Split } from './split-change.ts';
import { runIfAllowed } from './suite.ts';
import { missingProgram } from './test-verdict.ts';

const MAX_NAMES = 12;

/** `order` has the command as it was, and `after` is the run on the whole change, if there was one. */
export async function testsKeptGate(
  run: Run,
  order: Command,
  split: Split,
  after?: Ran,
): Promise<GateResult[]> {
  const { removed, switchedOff, weakened, only, changed, setUp, touchesOld } = split;
  const gate = { gate: 'tests_kept', outcome: 'passed', tests: { changed: changed.length } } as const;
  if (!touchesOld && only.length === 0) return after ? [gate] : [];

  const ran = await runIfAllowed(run, { ...order, staged: split.onlyCode });
  const old = ran && ran.cut !== 'start' && !missingProgram(ran) ? ran : undefined;
  const notices = [
    old && failures(old, after),
    listed('Removed', removed),
    listed('Skipped', switchedOff),
    listed('With fewer assertions', weakened),
    listed('Marked to run alone, which leaves the others out', only),
    old && after && leftOut(old, after, split),
    setUp.length > 0 && !(old && after?.tally) && `The way to run the tests changes: ${setUp.join('; ')}.`,
  ].filter((notice) => typeof notice === 'string');
  const { command } = order;
  if (notices.length > 0)
    return [
      {
        ...gate,
        command: old && command,
        flagged: true,
        detail: paragraphs(
          `Existing tests are affected. ${notices.join(' ')}`,
          old?.exit !== 0 && old?.output,
        ),
      },
    ];
  if (!old)
    return [
      {
        ...gate,
        outcome: 'not_checked',
        detail: `The tests as they were have not been run: \`${command}\` ${ran ? 'could not start' : 'is not allowed yet'}.`,
      },
    ];
  const detail =
    `The tests as they were ${old.exit === 0 ? 'pass' : 'show no other failure'} on the new code. ${listed('Changed', changed) ?? ''}`.trim();
  return [{ ...gate, command, detail }];
}

function listed(heading: string, tests: string[]): string | undefined {
  const quoted = unique(tests).map((name) => `"${name}"`);
  return quoted.length > 0 ? `${heading}: ${someOf(quoted, MAX_NAMES)}.` : undefined;
}

function failures(old: Ran, after?: Ran): string | undefined {
  const fresh = old.failing.filter((name) => !after?.failing.includes(name));
  if (fresh.length > 0) return listed('As they were, these fail on the new code', fresh);
  const isNew = old.exit !== 0 && (after?.exit ?? 0) === 0;
  return isNew ? `As they were, they do not pass on the new code: their run ${old.ending}.` : undefined;
}

/** Those that ran when started the old way, and for no reason that their files show, no longer do. */
function leftOut(old: Ran, after: Ran, { removed, switchedOff, added, setUp }: Split): string | undefined {
  const total = ({ tally }: Ran): number => (tally?.passed ?? 0) + (tally?.failed ?? 0);
  const explained = [...removed, ...switchedOff];
  const why = setUp.length > 0 ? ` (${setUp.join('; ')})` : '';
  const ranAfter = new Set([...(after.passing ?? []), ...after.failing]);
  const gone = [...(old.passing ?? []), ...old.failing].filter(
    (name) => !ranAfter.has(name) && !explained.some((known) => names(name, known)),
  );
  const fewer = total(old) + added.length - explained.length - total(after);
  // A new title for a group renames all of its tests, and a table may gain or lose a row.
  if (fewer <= 0 || (setUp.length === 0 && total(after) >= total(old))) return undefined;
  if (gone.length > 0) return listed(`No longer run${why}`, gone);
  return total(after) < total(old) - explained.length || setUp.length > 0
    ? `${count(fewer, 'test does', 'tests do')} not run${why}.`
    : undefined;
}

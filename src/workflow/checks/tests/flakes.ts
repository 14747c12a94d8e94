// A failure is run a second time before anyone is paid to repair it.
import type { Ran } from '../../../engine/ports/commands.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { someOf, unique } from '../../../protocol/text/words.ts';
import type { GateResult } from '../../../protocol/work/check.ts';

const MAX_NAMES = 12;

/** `judge` gives the gate for one run, and `again` runs the same bytes once more. Returns the run that counts too. */
export async function withSecondTry(
  first: Ran,
  judge: (ran: Ran) => Promise<GateResult>,
  again: () => Promise<Ran | undefined>,
): Promise<[GateResult, Ran]> {
  const result = await judge(first);
  // A run that met a limit would take as long again.
  const second = result.outcome === 'failed' && !first.cut ? await again() : undefined;
  if (!second) return [result, first];
  const retried = await judge(second);
  const flipped = [...first.failing, ...second.failing].filter(
    (name) => !(first.failing.includes(name) && second.failing.includes(name)),
  );
  if (retried.outcome === 'failed' && flipped.length === 0) return [result, first];

  const which =
    flipped.length > 0
      ? someOf(
          unique(flipped).map((name) => `"${name}"`),
          MAX_NAMES,
        )
      : 'it';
  const notice = `Flaky: ${which} failed in one of two runs of the same files.`;
  const steady = { ...second, failing: second.failing.filter((name) => !flipped.includes(name)) };
  const isReal =
    retried.outcome === 'failed' &&
    (second.failing.length === 0 ||
      (steady.failing.length > 0 && (await judge(steady)).outcome === 'failed'));
  if (isReal) return [{ ...retried, detail: paragraphs(retried.detail, `${notice} Leave that.`) }, second];
  const [gist = '', ...rest] = (retried.detail ?? '').split('\n');
  const flaky = { flagged: true, cause: undefined, failing: undefined };
  return retried.outcome === 'failed'
    ? [
        {
          ...retried,
          ...flaky,
          outcome: 'not_checked',
          detail: `\`${result.command}\` failed twice, and never in the same way. ${notice}`,
        },
        second,
      ]
    : [{ ...retried, ...flaky, detail: [`${gist} ${notice}`, ...rest].join('\n') }, second];
}

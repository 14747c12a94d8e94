// Scenarios are data, and all go through `check`.
import { expect, test } from 'vitest';
import { type GangOptions, gang } from './gang.ts';

export interface Scenario extends GangOptions {
  mode?: string;
  options?: object;
  /** More of the request. */
  request?: object;
  /** Matched against the run's report and exit code. */
  report: object;
  /** Every call, in order; or only how many. */
  calls?: string[] | number;
  /** Text that the last prompt of a role must hold, or with a leading "!", that none may. */
  told?: Record<string, string[]>;
  /** The whole project after approval. */
  delivered?: Record<string, string>;
}

export async function check({
  mode,
  options,
  request,
  report,
  calls,
  told = {},
  delivered,
  ...rest
}: Scenario) {
  const { ask, approve, cast, machine } = gang(rest);
  const before = machine.files();
  const ended = await ask(undefined, { mode, options, ...request });

  expect(ended).toMatchObject(report);
  expect(machine.files()).toEqual(before);
  if (calls !== undefined) expect(typeof calls === 'number' ? cast.calls.length : cast.calls).toEqual(calls);
  for (const [role, texts] of Object.entries(told)) {
    for (const text of texts) {
      if (text.startsWith('!')) expect(cast.prompts(role).join()).not.toContain(text.slice(1));
      else expect(cast.prompts(role).at(-1)).toContain(text);
    }
  }
  if (delivered) {
    expect(await approve()).toMatchObject({ status: 'delivered' });
    expect(machine.files()).toEqual(delivered);
  } else if (!ended.pending) {
    await expect(approve()).rejects.toThrow('nothing to approve');
  }
}

export function scenarios(table: Record<string, Scenario>) {
  for (const [name, scenario] of Object.entries(table)) test(name, () => check(scenario));
}

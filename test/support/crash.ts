import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { type GangOptions, gang } from './gang.ts';

/**
 * Kills a run during each of its calls in turn, by cutting its log there. Each resume must end the same way and
 * repeat no finished call. The script's lines must depend on the prompt alone.
 */
export async function expectResumable(options: GangOptions, request: object) {
  const whole = gang(options);
  const { run, status, answer, changeset, check } = await whole.ask(undefined, request);
  const events = await whole.events();
  const { machine } = whole;
  const lines = readFileSync(machine.logOf(run), 'utf8').split(/(?<=\n)/);
  const finished = (list) => list.filter(({ type }) => type === 'call.finished').length;
  cpSync(machine.env.GANG8_HOME, `${machine.folder}/backup`, { recursive: true });
  expect(finished(events)).toBeGreaterThan(0);

  for (const { seq } of events.filter(({ type }) => type === 'call.started')) {
    cpSync(`${machine.folder}/backup`, machine.env.GANG8_HOME, { recursive: true });
    writeFileSync(machine.logOf(run), lines.slice(0, seq).join(''));
    const again = gang({ ...options, on: machine });
    expect(await again.resume({ run })).toMatchObject({ status, answer, changeset, check });
    expect(again.cast.calls).toHaveLength(finished(events) - finished(events.slice(0, seq)));
  }
}

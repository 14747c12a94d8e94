// Runs a command that the user's config or a person has allowed. No other way leads to one.
import * as z from 'zod';
import type { Job } from '../../engine/ports/commands.ts';
import { type Install, Ran, type Terms } from '../../engine/ports/commands.ts';
import type { Services } from '../../engine/ports/services.ts';
import type { Run } from '../../engine/run.ts';
import { cardFor, hasConsent, isAllowed, loopbackCard } from '../../policy/permissions.ts';
import { fingerprint } from '../../protocol/hash.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { oneLine } from '../../protocol/text/words.ts';
import type { Changeset } from '../../protocol/work/changeset.ts';
import { type Card, visible } from '../../protocol/work/command.ts';

export interface Command extends Pick<Card, 'skill' | 'command' | 'why' | 'script'> {
  /** The seat that asks for it, where no gate does. */
  seat?: string;
  staged: Changeset;
  produces?: string[];
  install?: Install;
  /** It runs without the change, for comparison. */
  baseline?: boolean;
  /** It is the second run of the same files, to tell a flake from a fault. */
  again?: boolean;
  /** With another number, an earlier result no longer stands, and nor does an earlier decision on a build. */
  retries?: number;
  /** With another number, the person has asked for it anew, and an earlier denial no longer stands. */
  asking?: number;
}

/** `said` is what the person wrote in place of an approval. */
export const Denial = z.object({ denied: z.literal(true), said: z.string().optional() });
export type Denial = z.infer<typeof Denial>;
export const Outcome = z.union([Denial, Ran.extend({ denied: z.undefined().optional() })]);
export type Outcome = z.infer<typeof Outcome>;

export function shortKey(value: unknown): string {
  return fingerprint(value).slice(0, 16);
}

export function termsFor(run: Run, { skill, command, staged }: Command): Promise<Terms> {
  return run.step(`terms:${shortKey([skill, command, staged.hash])}`, null, ({ commands }) =>
    commands.terms(),
  );
}

/** Why a command may run. */
export interface Permit {
  terms: Terms;
  by: 'config' | 'person';
}

export async function runCommand(run: Run, order: Command): Promise<Outcome> {
  const permit = await permitFor(run, order);
  return 'denied' in permit ? permit : execute(run, order, permit.terms, permit.by);
}

/** For a command that raises no card by itself: it is allowed, or was approved for the whole of this run. */
export function standingPermit(order: Command, terms: Terms): Permit | undefined {
  if (isAllowed(cardFor(order, terms.sandbox), terms)) return { terms, by: 'config' };
  return terms.approved.includes(order.command) ? { terms, by: 'person' } : undefined;
}

/** It raises a card unless the command is allowed already. */
export async function permitFor(run: Run, order: Command): Promise<Permit | Denial> {
  const terms = await termsFor(run, order);
  const card = cardFor(order, terms.sandbox, terms.unconfined);
  if (isAllowed(card, terms)) return { terms, by: 'config' };
  const files = card.covers === 'files' && !order.install && order.staged.hash;
  // Shared by the whole run, so that packages with the same check raise one card between them.
  const key = `card:${shortKey([card.skill, card.command, card.sandbox, files, order.produces ? order.retries : order.asking])}`;
  const denial = await run.root.checkpoint(key, Denial.nullable(), (scope) => askFor(scope, card));
  return denial ?? { terms, by: 'person' };
}

/** For a command that is already allowed. The same command on the same bytes runs once in a run. */
export function execute(run: Run, order: Command, terms: Terms, by: Permit['by']): Promise<Outcome> {
  const { command, staged, produces = [], install } = order;
  const key = `command:${shortKey([command, staged.hash, produces, terms.installed, order.retries || 0])}${order.again ? ':again' : ''}`;
  return run.root.checkpoint(key, Outcome, (shared) =>
    perform(shared, order, { terms, by }, ({ commands }, signal, how) =>
      install
        ? commands.install(install, signal, how.onOutput)
        : commands.run({ command, staged, produces, sandbox: terms.sandbox, ...how }, signal),
    ),
  );
}

/** Records a command around the `effect` that runs it. One that was interrupted runs again unasked only under consent. */
export async function perform<T extends Ran>(
  run: Run,
  order: Command,
  { terms, by }: Permit,
  effect: (services: Services, signal: AbortSignal, how: Pick<Job, 'loopback' | 'onOutput'>) => Promise<T>,
): Promise<T | Denial> {
  const { skill, command, baseline, seat } = order;
  const card = cardFor(order, terms.sandbox, terms.unconfined);
  let loopback = terms.loopback?.includes(command) ?? false;
  for (let attempt = 1; ; attempt++) {
    const scope = run.scope(`attempt:${attempt}`);
    const began = await scope.step('began', null, async ({ commands }) => commands.executionId);
    scope.note('started', {
      type: 'command.started',
      seat,
      skill,
      command,
      sandbox: card.sandbox,
      by,
      baseline,
    });
    const ran = await scope.step('ran', null, async (services, signal) => {
      if (services.commands.executionId !== began) return null;
      const output = scope.show('started', { kind: 'output', text: '' });
      const onOutput = (latest: string): void => void services.concealKeys(latest).then(output.set, () => {});
      return effect(services, signal, { loopback, onOutput }).finally(output.end);
    });
    if (ran) {
      const { exit, ending, output } = ran;
      scope.note('finished', { type: 'command.finished', command, exit, ending, output });
      if (!ran.needsLoopback) return ran;
      const ask = (shared: Run): Promise<Denial | null> => askFor(shared, loopbackCard(card));
      if (await run.root.checkpoint(`loopback:${shortKey(command)}`, Denial.nullable(), ask)) return ran;
      loopback = true;
      continue;
    }
    // Consent may have been given, or taken back, since the command began.
    // With loopback it may have changed something outside its copy.
    const now = await scope.step('terms', null, ({ commands }) => commands.terms());
    if (hasConsent(card, now) && !loopback) continue;
    const why = `It began earlier and was interrupted, so it would run a second time. ${card.why}`;
    const denial = await askFor(scope, { ...(loopback ? loopbackCard(card) : card), why });
    if (denial) return denial;
  }
}

async function askFor(run: Run, proposed: Card): Promise<Denial | null> {
  // Recorded, because a replay may reach a shared card first from another line of work, with another reason.
  const card = await run.step('card', null, async () => proposed);
  const { verdict, always, text } = await run.wait('approval', {
    kind: card.skill === 'install_deps' ? 'install' : 'command',
    title: `Run ${oneLine(visible(card.command), 120)}${card.sandbox === 'none' ? ' with no sandbox' : ''}${card.loopback ? " with this machine's loopback" : ''}`,
    card,
  });
  if (verdict !== 'approve') return { denied: true, said: text };
  if (always && card.always)
    await run.step('always', card.command, ({ commands }) => commands.allowAlways(card));
  return null;
}

/** What came of a command, for a seat or a person. */
export function describeOutcome(command: string, outcome: Outcome): string {
  if (outcome.denied)
    return `\`${command}\` was denied, so it was not run.${outcome.said ? ` The developer said: ${outcome.said}` : ''}`;
  return paragraphs(`\`${command}\` ${outcome.ending}.`, outcome.output, outcome.hint);
}

/** Whether seats may run what they like in a sandbox, as it stood when this scope first asked. */
export function hasFreeShell(run: Run): Promise<boolean> {
  return run.step('free-shell', null, async ({ commands }) => {
    const { sandbox, sandboxed } = await commands.terms();
    return sandboxed === true && sandbox !== 'none';
  });
}

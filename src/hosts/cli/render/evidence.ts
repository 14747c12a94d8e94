// Cards, and the ways to settle a request, at a terminal.
import type { Pending } from '../../../protocol/run/request.ts';
import { type Card, describeCard, hostOn, isSandboxed } from '../../../protocol/work/command.ts';
import { hanging } from './prose.ts';
import { inert, paint } from './style.ts';

export function showCard(card: Card): string {
  const width = Math.max(8, ...describeCard(card).map(([label]) => label.length));
  const lines = describeCard(card).map(([label, text], place) => {
    const head = `  ${label.padEnd(width)} `;
    // A break in a command would read as two commands.
    if (place === 0) return paint('bold', head + inert(text));
    const line = hanging(head, inert(text));
    return label === 'Reach' && card.sandbox === 'none' ? paint('yellow', line) : line;
  });
  const { script } = card;
  const listing = script ? [`  ${script.path}:`, script.content.trimEnd().replace(/^/gm, '  | ')] : [];
  return [...lines, ...listing.map(inert)].join('\n');
}

/** What follows the word "always". */
export function describeAlways(card: Card): string {
  const host = hostOn(card);
  return `${host ? `allow ${host} ` : ''}in this project`;
}

/** The ways to settle an open request, each as what follows `gang8`. */
export function choicesAsCommands(run: string, { kind, changeset, card, tests }: Pending): string[] {
  if (kind === 'question') return [`answer ${run} TEXT`, `deny ${run}   (lets the seat decide)`];
  if (kind === 'consent')
    return [`approve ${run}   (goes on)`, `deny ${run}   (composes now)`, `answer ${run} ROUNDS`];
  return [
    `${changeset ? 'diff' : 'show'} ${run}`,
    `approve ${run}`,
    changeset && `approve ${run} --commit   (also commits it; --only PATH takes a part)`,
    card?.always && `approve ${run} --always   (always ${describeAlways(card)})`,
    isSandboxed(card) && `approve ${run} --all-sandboxed   (allows all sandboxed commands in this project)`,
    `deny ${run}`,
    tests && `test ${run}   (runs ${tests} first)`,
    !card && `answer ${run} TEXT   (sends it back)`,
  ].filter((line) => typeof line === 'string');
}

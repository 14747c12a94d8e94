// Cards and the evidence of gates, at a terminal.
import { gateNotices } from '../../protocol/check.ts';
import { type Card, describeCard } from '../../protocol/command.ts';
import type { RunReport } from '../../protocol/report.ts';
import { inert, paint } from './style.ts';
import { hanging } from './wrap.ts';

export function showCard(card: Card): string {
  const lines = describeCard(card).map(([label, text]) => {
    const head = `  ${label.padEnd(8)} `;
    // A break in a command would read as two commands.
    if (label === 'Command') return paint('bold', head + inert(text));
    const line = hanging(head, inert(text));
    return label === 'Reach' && card.sandbox === 'none' ? paint('yellow', line) : line;
  });
  const { script } = card;
  const listing = script ? [`  ${script.path}:`, script.content.trimEnd().replace(/^/gm, '  | ')] : [];
  return [...lines, ...listing.map(inert)].join('\n');
}

export function showGateNotices({ gates, run }: RunReport): string[] {
  const pictured = gates.some(({ screenshot }) => screenshot);
  return [...gateNotices(gates), ...(pictured ? [`See it with: gang8 screenshots ${run}`] : [])].map(
    (notice) => hanging('  ', inert(notice)),
  );
}

/** The commands that an open request offers beyond approve and deny. */
export function furtherChoices({ run, pending }: RunReport): string[] {
  if (pending?.kind === 'question' || pending?.kind === 'consent') return [`  gang8 answer ${run} TEXT`];
  if (pending?.card?.always) return [`  gang8 approve ${run} --always   (always in this project)`];
  return pending?.tests ? [inert(`  gang8 test ${run}   (runs ${pending.tests} first)`)] : [];
}

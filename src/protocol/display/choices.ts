// The ways to settle each kind of request, so that every host offers the same ones in the same words.
import type { ReplyKind } from '../run/reply-kind.ts';
import type { Pending } from '../run/request.ts';
import { hostOn, isSandboxed } from '../work/command.ts';
import type { PanelAction, Target } from './panel-messages.ts';

export type Choice = { action: PanelAction; label: string } & Omit<Target, 'run'>;

export interface Choices {
  /** The likeliest first. */
  buttons: Choice[];
  /** Present where the request can also be answered in words. */
  reply?: { label: string; prompt: string };
}

const APPROVE: Choice = { action: 'approve', label: 'Approve' };
const DENY: Choice = { action: 'deny', label: 'Deny' };
const ALLOW: Choice = { action: 'approve', label: 'Allow Once', informed: true };
const ALLOW_ALL: Choice = {
  ...ALLOW,
  label: 'Allow All Sandboxed Commands in This Project',
  allSandboxed: true,
};
const RUN_TESTS: Choice = { action: 'runTests', label: 'Run Tests' };

/** The reply box of a run that asks nothing. */
export const REPLIES: Record<Exclude<ReplyKind, 'answer'>, NonNullable<Choices['reply']>> = {
  steer: { label: 'Steer', prompt: 'Say something to the run. It hears that at its next turn' },
  resume: { label: 'Send and Resume', prompt: 'What should the seats know from here on?' },
  'follow-up': { label: 'Follow Up', prompt: 'Ask more, or for a change' },
};

export function choicesFor({ kind, card, tests }: Pending): Choices {
  switch (kind) {
    case 'promote':
    case 'promote_batch':
      return {
        buttons: [{ action: 'review', label: 'Review' }, ...(tests ? [RUN_TESTS] : []), APPROVE, DENY],
        reply: { label: 'Request Changes', prompt: 'What should be different?' },
      };
    case 'plan':
      return {
        buttons: [APPROVE, { action: 'editPlan', label: 'Edit Plan' }, DENY],
        reply: { label: 'Send Back', prompt: 'What should the architect change?' },
      };
    case 'question':
      return {
        buttons: [{ ...DENY, label: 'Let It Decide' }],
        reply: { label: 'Answer', prompt: 'Your answer' },
      };
    case 'consent':
      return {
        buttons: [
          { ...APPROVE, label: 'Go On' },
          { ...DENY, label: 'Compose Now' },
        ],
        reply: { label: 'More Rounds', prompt: 'How many more rounds?' },
      };
    case 'command':
    case 'install': {
      const host = card && hostOn(card);
      const label = host ? `Always Allow ${host}` : 'Always in This Project';
      const always = card?.always ? [{ ...ALLOW, label, always: true }] : [];
      return { buttons: [ALLOW, ...always, ...(isSandboxed(card) ? [ALLOW_ALL] : []), DENY] };
    }
  }
}

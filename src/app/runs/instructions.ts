// A person's word to a run, which may come from another process.
import type { Execution } from '../../engine/execution.ts';
import type { Instruction } from '../../protocol/run/request.ts';
import { canBeSteered, isFinal, type RunState } from '../../protocol/run/state.ts';
import { isSandboxed } from '../../protocol/work/command.ts';
import { collect } from '../../store/inbox.ts';

export function followPosted(execution: Execution, inbox: string): void {
  try {
    for (const instruction of collect(inbox)) execution.follow(instruction);
  } catch {
    // The log cannot be written; the run's own next step reports that.
  }
}

/** Approves the open cards that consent has come to cover, as when it was given on another card of the run. */
export function followConsent(execution: Execution): void {
  const covered = (): string[] =>
    execution.state.pending.flatMap(({ id, card }) => (isSandboxed(card) ? id : []));
  if (covered().length === 0) return;
  const approveAll = async (): Promise<void> => {
    if (!(await execution.environment.services.commands.terms()).sandboxed) return;
    for (const id of covered())
      execution.follow({ kind: 'decide', id, decision: { verdict: 'approve', by: 'config' } });
  };
  // If that cannot be told, the cards stay with the person.
  execution.scheduler.track(approveAll).catch(() => {});
}

export function isMoot(instruction: Instruction, { status, pending, steers }: RunState): boolean {
  if (instruction.kind === 'steer')
    return steers.includes(instruction.steer.id) || !canBeSteered({ status, pending });
  if (instruction.kind === 'decide') return !pending.some(({ id }) => id === instruction.id);
  return instruction.kind === 'cancel' ? isFinal(status) : status !== 'running';
}

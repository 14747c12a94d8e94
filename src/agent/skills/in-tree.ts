// What an author's shell and a reviewer's share: a command in a lasting copy of the project.
import type { TreeJob, TreeRan } from '../../engine/ports/commands.ts';
import type { Run } from '../../engine/run.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { oneLine } from '../../protocol/text/words.ts';
import type { AgentSession } from '../session.ts';
import { describeWhole } from './read-output.ts';
import { type Command, type Denial, describeOutcome, type Permit, perform } from './run-command.ts';

/** Models also give a time limit in milliseconds, as their own tools take it. */
const MAX_SECONDS = 7200;

/** Its time limit is in milliseconds. */
export function commandIn(args: Record<string, unknown>): { command?: string; timeout?: number } {
  const seconds = Number(args.timeout);
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value.trim() : undefined);
  // Models name a folder as their own tools take it.
  const [command, folder] = [text(args.command ?? args.cmd), text(args.workdir ?? args.cwd ?? args.dir_path)];
  return {
    command:
      command && folder && folder !== '.'
        ? `cd "${folder.replace(/["$`\\]/g, '\\$&')}" && ${command}`
        : command,
    timeout: seconds > 0 ? seconds * (seconds > MAX_SECONDS ? 1 : 1000) : undefined,
  };
}

export function runInTree(
  run: Run,
  order: Command,
  permit: Permit,
  job: Pick<TreeJob, 'tree' | 'isReused' | 'inputs' | 'timeout'>,
): Promise<TreeRan | Denial> {
  const { command, staged } = order;
  return perform(run, order, permit, ({ commands }, signal, how) =>
    commands.runInTree({ ...job, command, staged, sandbox: permit.terms.sandbox, ...how }, signal),
  );
}

export function describeRan(session: AgentSession, command: string, ran: TreeRan): string {
  return paragraphs(
    describeOutcome(oneLine(command, 120), ran),
    ran.whole && describeWhole(session, ran.whole),
  );
}

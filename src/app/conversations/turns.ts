// What councils and chats do alike with the runs in which their seats speak.
import { parseInput } from '../../protocol/operations/input.ts';
import { type InputOf, OPERATIONS } from '../../protocol/operations/table.ts';
import { GangError, toProblem } from '../../protocol/problem.ts';
import { type Conversation, hasEntry, runsOf } from '../../protocol/run/conversation.ts';
import { control } from '../operations/control.ts';
import type { Parts } from '../operations/handlers.ts';
import { type Extras, startRun } from '../runs/start.ts';

export function startTurn(input: InputOf<'run.start'>, parts: Parts, extras?: Extras): Promise<string> {
  return startRun(parseInput(OPERATIONS['run.start'].input, input), parts, extras);
}

/** Names a conversation by its first run, so that a retried submission finds it. */
export function originOf(run: string, { history }: Parts): string {
  return `${run} ${history.report(run).created}`;
}

export function requireOpen(conversation: Conversation, kind: 'council' | 'chat'): void {
  if (hasEntry(conversation, 'closed'))
    throw new GangError('not_open', `The ${kind} ${conversation.id} is closed.`, `Start a new ${kind}.`);
}

/** Not a run that somebody paused, which is theirs to resume. */
export function endedWithProcess(run: string, { history }: Pick<Parts, 'history'>): boolean {
  const last = history.events(run).at(-1);
  return history.report(run).error?.code === 'interrupted' && !(last?.type === 'run.stopped' && last.asked);
}

/** The caller's server may have been restarted, so what that cut short is resumed first. */
export async function awaitTurns(runs: string[], seconds: number, parts: Parts): Promise<void> {
  const waiting = runs
    .filter((run) => parts.store.has(run))
    .map(async (run) => {
      if (endedWithProcess(run, parts))
        await control['run.resume']({ run, limits: {}, guidance: {}, force: false }, parts).catch(
          unlessOvertaken,
        );
      await control['run.wait']({ run, wait: seconds }, parts);
    });
  await Promise.all(waiting);
}

/** Work that waits for a person is theirs to settle, and stays. */
export async function stopTurns(conversation: Conversation, parts: Parts): Promise<void> {
  for (const run of runsOf(conversation).filter((known) => parts.store.has(known))) {
    const { status, pending, changeset } = parts.history.report(run);
    if ((status === 'running' || status === 'paused') && !pending && !changeset)
      await control['run.cancel']({ run }, parts).catch(unlessOvertaken);
  }
}

/** Another caller got there first, or the run ended by itself. */
function unlessOvertaken(error: unknown): void {
  if (toProblem(error).code !== 'not_open') throw error;
}

// The loop of every role: send, carry out the skills that the reply asks for, and go on until a reply can be used.
import { type Message, textsOf } from '../engine/ports/seats.ts';
import type { Run } from '../engine/run.ts';
import type { Calling } from '../protocol/seats.ts';
import { paragraphs } from '../protocol/text/markup.ts';
import { query } from '../replies/reading.ts';
import { parseReply } from '../replies/reply.ts';
import { firstMessages, nudgeAfter, send } from './conversation.ts';
import { readReply } from './read-reply.ts';
import { Repeats } from './repeats.ts';
import { takeTurn } from './skills/take-turn.ts';
import { type AgentTask, type Attempt, missed } from './task.ts';

const NO_ACCOUNT = 'Its author gave no account of this change.';
const NOT_CALLED: Record<Calling, string> = {
  text: 'Your reply reads as a tool call, and nothing was called: you have no tools. To use a skill, write one line such as SKILL: read_file {"path": "src/a.ts"}. If that text really is your answer, send it again.',
  native:
    'Your reply reads as a tool call, but it came as text, so nothing was called. Call the tool itself. If that text really is your answer, send it again.',
};

export async function runAgent<T>(run: Run, task: AgentTask<T>): Promise<Attempt<T>> {
  const attempt = await converse(run, task);
  // Only an author's conversation goes on, for a repair.
  if (!attempt.ok || !task.keep) task.session.release(run);
  return attempt;
}

async function converse<T>(run: Run, task: AgentTask<T>): Promise<Attempt<T>> {
  const { seat, session } = task;
  const repeats = new Repeats();
  let messages = await firstMessages(run, task);
  const began = session.staged.hash;
  let corrections = 0;
  let wasNudged = false;
  let calledBefore = false;

  for (let turn = 1; ; turn++) {
    const scope = run.scope(`turn:${turn}`);
    const result = await send(scope, task, messages);
    if (!result.ok) {
      const { kind, message } = result.failure;
      const nudge: Message[] | undefined = wasNudged ? undefined : nudgeAfter(result.failure, session);
      if (!nudge && kind === 'empty' && session.hasCalled && session.staged.hash !== began) {
        // Its changes speak for it, and the check will say whether they are whole.
        const reading = await task.read(parseReply(NO_ACCOUNT), scope);
        if (reading.ok) return reading;
      }
      if (!nudge && kind === 'empty')
        return { ok: false, miss: { kind: 'unavailable', reason: message, empty: true } };
      if (!nudge) return missed(kind === 'timeout' ? kind : 'unavailable', message);
      [messages, wasNudged] = [nudge, true];
      continue;
    }
    wasNudged = false;

    const { reply, stray } = readReply(result, task);
    let response: Omit<Message, 'role'>;
    if (reply.answer === '' && reply.actions.length + reply.flaws.length === 0) {
      return missed('stalled', 'Its reply was empty, or held only reasoning.');
    }
    if (reply.actions.some(({ kind }) => kind === 'skill')) {
      const taken = await takeTurn(scope, task, reply);
      const { isStuck, notice } = repeats.after(reply, textsOf(taken).join(), session.staged);
      if (isStuck) return missed('stalled', 'It kept asking for the same things, with no new result.');
      response = { ...taken, text: paragraphs(taken.text, await task.news?.(scope), notice) };
    } else if (stray?.kind === 'unreadable' && calledBefore) {
      return missed('stalled', 'It kept calling tools that it does not have.');
    } else {
      const reading =
        stray && !calledBefore ? query(NOT_CALLED[session.calling]) : await task.read(reply, scope);
      calledBefore ||= stray !== undefined;
      if (!('complaint' in reading)) return reading;
      const [reason = ''] = reading.complaint.split('\n\n', 1);
      if (!reading.isQuestion && ++corrections > task.corrections)
        return missed('unusable', `Its last reply could not be used: ${reason}`);
      scope.note('returned', { type: 'reply.returned', seat, reason });
      const text = result.calls ? `${reading.complaint}\n\nCall the tool again with it.` : reading.complaint;
      const results = result.calls?.map(({ id, name }) => ({ id, name, ok: false, text }));
      response = results ? { text: '', results } : { text };
    }
    messages = [{ role: 'user', ...response }];
  }
}

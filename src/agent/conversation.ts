// Sends a session's next messages, and keeps its conversation within the seat's window.
import { imagesOf, type Message, type SeatResult, textsOf } from '../engine/ports/seats.ts';
import type { Run } from '../engine/run.ts';
import { CARRIED } from '../protocol/run/request.ts';
import type { SeatFailure } from '../protocol/seats.ts';
import { cut } from '../protocol/text/cut.ts';
import { paragraphs, tagged } from '../protocol/text/markup.ts';
import { count } from '../protocol/text/words.ts';
import { accountOf } from './account.ts';
import { attachedImages } from './attachments.ts';
import { callSeat } from './call-seat.ts';
import type { AgentSession } from './session.ts';
import { specsFor } from './skills/registry.ts';
import { type AgentTask, systemOf } from './task.ts';
import { bytesOf, fitted, overflows, roomFor, windowOf } from './window.ts';

type Task = AgentTask<unknown>;

/** Of the room. A first message is trimmed to leave the rest for the work. */
const [OPENING_SHARE, SUMMARY_SHARE] = [0.65, 0.1];
const SUMMARISE =
  "This conversation is about to outgrow your window, so it will go on from a summary that you write now. You will still have the request, the developer's words and your staged files. Use no skill or tool, and change no file. Say what you have learnt, with paths and names; what you have done, and why; what failed; and what remains, in order.";

const CUT_OFF =
  'Your last reply hit the output limit and was discarded, so nothing in it was done. Send it again, shorter: less explanation, and edits in place of whole files where you can.';
const EMPTY = 'Your last reply was empty. Go on with the work, or give your final reply.';
const OUTGREW = 'The conversation outgrew your window, so it goes on from here.';
const AS_TEXT =
  'You can no longer call tools, so the conversation goes on from here, in the form that is described above.';

export async function firstMessages(run: Run, task: Task): Promise<Message[]> {
  const { seat, system, session, sequel = '' } = task;
  if (session.after === undefined) {
    const mayCall =
      typeof system !== 'string' && run.roster.find(({ id }) => id === seat)?.tools === 'native';
    const calls = mayCall && (await run.step('calling', seat, ({ seats }) => seats.takesTools(seat)));
    session.calling = calls ? 'native' : 'text';
    return [opening(run, task)];
  }
  const [last = { role: 'user', text: '' }, ...before] = session.unsent.toReversed();
  const images =
    session.after === CARRIED && attachedImages(run).length > 0 ? attachedImages(run) : last.images;
  return [...before.reverse(), { ...last, text: paragraphs(last.text, sequel), images }];
}

export async function send(run: Run, task: Task, given: Message[]): Promise<SeatResult> {
  const { seat, session } = task;
  const hasBegun = session.after !== undefined;
  let messages = given;
  if (hasBegun && session.bytes + sizeOf(given) > roomFor(run, seat))
    messages = restarted(run, task, OUTGREW, given, await summarise(run.scope('summary'), task, given));
  const result = await call(run, task, messages);
  if (result.ok) return result;
  if (result.failure.kind === 'tools' && session.calling === 'native') {
    [session.calling, session.hasCalled] = ['text', false];
    return call(
      run.scope('as-text'),
      task,
      hasBegun ? restarted(run, task, AS_TEXT, given) : [opening(run, task)],
    );
  }
  // The window is smaller than it was said to be, and too small for a summary too.
  const isTooLong = result.failure.kind === 'context' && session.after !== undefined;
  return isTooLong ? call(run.scope('afresh'), task, restarted(run, task, OUTGREW, messages)) : result;
}

async function call(run: Run, task: Task, messages: Message[]): Promise<SeatResult> {
  const { seat, role, session, decision } = task;
  const { after, calling } = session;
  const system = systemOf(task, calling);
  const isOffered = calling === 'native' && after === undefined;
  const tools = isOffered
    ? [...(await specsFor(run, task.tools)), ...(decision ? [decision] : [])]
    : undefined;
  const bytes = (session.bytes || bytesOf(system + (JSON.stringify(tools) ?? ''))) + sizeOf(messages);
  session.unsent = messages;
  // Format 1 sent whatever there was, and its recorded replies must be found.
  if (overflows(run, seat, bytes) && run.format > 1) {
    const message = `The request and what goes with it take ${count(bytes, 'byte')}, which is more than its window of ${count(windowOf(run, seat), 'token')} holds. Send less, or use a seat with a larger window.`;
    return { ok: false, failure: { kind: 'context', message } };
  }
  const [turn, subject] = [++session.turns, session.staged.hash];
  const result = await callSeat(run, {
    seat,
    role,
    package: task.package,
    system,
    tools,
    messages,
    after,
    turn,
    subject,
  });
  const nudge = result.ok ? [] : nudgeAfter(result.failure, session);
  if (nudge) [session.after, session.bytes, session.unsent] = [result.key, result.bytes, nudge];
  return result;
}

/** How a conversation goes on from a reply that cannot be used, if it can. */
export function nudgeAfter({ kind }: SeatFailure, { hasCalled }: AgentSession): Message[] | undefined {
  const exchange = (reply: string, text: string): Message[] => [
    { role: 'assistant', text: reply },
    { role: 'user', text },
  ];
  if (kind === 'cut_off') return exchange('(cut off)', CUT_OFF);
  // After their last tool call, models sometimes take the work for its own answer.
  return kind === 'empty' && hasCalled ? exchange('(no reply)', EMPTY) : undefined;
}

function opening(run: Run, task: Task, rest = ''): Message {
  const { seat, role, prompt, closing, tools = [], session } = task;
  const images = [...(role === 'router' ? [] : attachedImages(run)), ...(task.images ?? [])];
  const guides = session.calling === 'text' ? tools.map(({ guide }) => guide) : [];
  const end = paragraphs(...guides, closing, rest);
  // The instructions in text are about as long as the others and their tools together.
  const text = fitted(prompt, roomFor(run, seat) * OPENING_SHARE - bytesOf(systemOf(task, 'text') + end));
  return { role: 'user', text: paragraphs(text, end), images: images.length > 0 ? images : undefined };
}

async function summarise(run: Run, task: Task, due: Message[]): Promise<string | undefined> {
  const { seat, session, package: id } = task;
  // A reply that was cut off left no turn of the seat's to answer.
  if (overflows(run, seat, session.bytes) || due.some(({ role }) => role === 'assistant')) return undefined;
  // Every call needs a result, and the real ones are what does not fit.
  const results = due[0]?.results?.map(({ id, name }) => ({
    id,
    name,
    ok: true,
    text: 'This follows your summary.',
  }));
  const result = await callSeat(run, {
    seat,
    role: 'summarizer',
    package: id,
    system: systemOf(task, session.calling),
    messages: [{ role: 'user', text: SUMMARISE, results }],
    after: session.after,
  });
  run.release(result.key);
  return result.ok ? cut(result.text, 0, roomFor(run, seat) * SUMMARY_SHARE) : undefined;
}

/** A new conversation in place of the old. `due` would have been sent next. */
function restarted(run: Run, task: Task, why: string, due: Message[], summary?: string): Message[] {
  const { session } = task;
  const last = due.at(-1) ?? { role: 'user', text: '' };
  const results = last.results?.map(({ name, ok, text }) =>
    tagged('skill-result', text, { skill: name, status: ok ? 'ok' : 'refused' }),
  );
  session.forget(run);
  const rest = paragraphs(
    `You have been working on this. ${why} Files that are shown above may have changed since: read a file again before you rely on its text.`,
    summary && `Your own summary:\n${tagged('summary', summary)}`,
    accountOf(session, roomFor(run, task.seat) * SUMMARY_SHARE),
    ...session.standing.filter((text) => !task.prompt.includes(text)),
    (results || last.text !== task.sequel) &&
      paragraphs('Your last reply got this answer:', ...(results ?? []), last.text),
  );
  const first = opening(run, task, rest);
  const images = [...(first.images ?? []), ...imagesOf(last)];
  return [{ ...first, images: images.length > 0 ? images : undefined }];
}

function sizeOf(messages: Message[]): number {
  return messages.flatMap(textsOf).reduce((sum, text) => sum + bytesOf(text), 0);
}

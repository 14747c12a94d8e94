// Chats with one seat. Each turn is a direct run that follows on from the last.
import type { CHATS, ChatStatus, ChatSummary } from '../../protocol/operations/conversations.ts';
import type { ParsedInputOf } from '../../protocol/operations/table.ts';
import { GangError } from '../../protocol/problem.ts';
import { type Conversation, hasEntry, runsOf } from '../../protocol/run/conversation.ts';
import type { RunReport } from '../../protocol/run/report.ts';
import { canWork } from '../../protocol/seats.ts';
import { Conversations } from '../../store/conversations.ts';
import { awaitTurns, originOf, requireOpen, startTurn, stopTurns } from '../conversations/turns.ts';
import { loadSetup, seatNamed, seatStatuses } from '../roster/setup.ts';
import { submit } from '../runs/idempotency.ts';
import type { Extras } from '../runs/start.ts';
import type { Handlers, Parts } from './handlers.ts';

type Message = Omit<ParsedInputOf<'chat.send'>, 'chat'>;

const recordsOf = ({ store }: Parts): Conversations => new Conversations(store, 'chat');

export const chats: Handlers<keyof typeof CHATS> = {
  async 'chat.start'({ seat: named, prompt, ...rest }, parts) {
    if (prompt === undefined && rest.attach.length > 0)
      throw new GangError(
        'usage',
        'Attachments go with a message.',
        'Give a prompt too, or send them with the first.',
      );
    const seat = await partnerOf(named, parts);
    const records = recordsOf(parts);
    if (prompt === undefined) return statusOf(await records.open({ type: 'chat.opened', seat }), parts);
    const message = { prompt, ...rest };
    const run = await submit({ ...message, named, opens: 'chat' }, parts, (marks) =>
      say(seat, message, undefined, marks, parts),
    );
    const { id } = await records.open({ type: 'chat.opened', seat }, originOf(run, parts));
    return statusOf(await records.append(id, { type: 'asked', run }), parts);
  },

  'chat.send': (input, parts) =>
    recordsOf(parts).inTurn(input.chat, async () => {
      const run = await submit(input, parts, (marks) => sayNext(input, marks, parts));
      return statusOf(await recordsOf(parts).append(input.chat, { type: 'asked', run }), parts);
    }),

  async 'chat.poll'({ chat: id, wait }, parts) {
    const chat = await recordsOf(parts).read(id);
    await awaitTurns(runsOf(chat).slice(-1), wait, parts);
    return statusOf(chat, parts);
  },

  async 'chat.history'({ chat: id }, parts) {
    const chat = await recordsOf(parts).read(id);
    return {
      ...summaryOf(chat, parts),
      history: keptRuns(chat, parts).map((run) => parts.history.report(run)),
    };
  },

  async 'chat.list'(_input, parts) {
    return { chats: (await recordsOf(parts).list()).map((chat) => summaryOf(chat, parts)) };
  },

  'chat.close': ({ chat }, parts) =>
    recordsOf(parts).inTurn(chat, async () => {
      await stopTurns(await recordsOf(parts).read(chat), parts);
      return statusOf(await recordsOf(parts).append(chat, { type: 'closed' }), parts);
    }),
};

async function sayNext(
  { chat: id, ...message }: ParsedInputOf<'chat.send'>,
  marks: Extras,
  parts: Parts,
): Promise<string> {
  const chat = await recordsOf(parts).read(id);
  requireOpen(chat, 'chat');
  const { seat, last } = statusOf(chat, parts);
  if (last?.status === 'running')
    throw new GangError(
      'not_open',
      `${seat} is still writing its last reply.`,
      'Poll for that, then send this.',
    );
  return say(await partnerOf(seat, parts), message, last?.run, marks, parts);
}

/** The whole roster is kept, so that another seat reviews any files that this one writes. */
function say(
  lead: string,
  message: Message,
  continues: string | undefined,
  marks: Extras,
  parts: Parts,
): Promise<string> {
  return startTurn({ ...message, mode: 'direct', roles: { lead }, continues }, parts, marks);
}

async function partnerOf(named: string | undefined, { host, pool }: Parts): Promise<string> {
  const setup = await loadSetup(host);
  if (named !== undefined) seatNamed(setup.lineup, named);
  const seats = await seatStatuses(setup, pool, (id, enabled) => enabled && id === (named ?? id));
  const seat = seats.find(({ id, lead }) => (named === undefined ? lead : id === named));
  if (seat && canWork(seat)) return seat.id;
  const cause = seat?.enabled ? (seat.health.detail ?? seat.health.state) : 'It is not enabled.';
  throw new GangError(
    'no_seat',
    seat ? `${seat.id} cannot answer: ${cause}` : 'No seat can answer.',
    'Choose another seat, or run `gang8 doctor`.',
  );
}

function keptRuns(chat: Conversation, { store }: Parts): string[] {
  return runsOf(chat).filter((run) => store.has(run));
}

function summaryOf(chat: Conversation, parts: Parts): ChatSummary {
  const [opened] = chat.entries;
  const runs = keptRuns(chat, parts);
  return {
    chat: chat.id,
    seat: opened?.type === 'chat.opened' ? opened.seat : '',
    title: reportOf(runs[0], parts)?.title ?? '',
    created: chat.created,
    turns: runs.length,
    closed: hasEntry(chat, 'closed'),
  };
}

function statusOf(chat: Conversation, parts: Parts): ChatStatus {
  return { ...summaryOf(chat, parts), last: reportOf(keptRuns(chat, parts).at(-1), parts) };
}

function reportOf(run: string | undefined, { history }: Parts): RunReport | null {
  return run ? history.report(run) : null;
}

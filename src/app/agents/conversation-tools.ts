// Tools for the blind councils and the chats that an agent conducts.
import * as z from 'zod';
import { CHATS, type ChatStatus, COUNCILS } from '../../protocol/operations/conversations.ts';
import { digest } from './digest.ts';
import { attachmentsOf, MATERIAL, seats, tool, wait } from './tool.ts';

const { council, hat } = COUNCILS['council.answer'].input.shape;
const { chat } = CHATS['chat.history'].input.shape;

function chatDigest({ last, ...summary }: ChatStatus): object {
  const next = last?.status === 'running' ? { next: 'The seat is writing. Call chat_poll.' } : {};
  return { ...summary, ...(last && digest(last)), ...next };
}

export const COUNCIL_TOOLS = {
  council_start: tool({
    title: 'Start a blind council',
    description:
      'Put one question to several models, at one call each. They answer alone, under shuffled hats. Then: council_poll, council_answer for each hat, council_ask where they differ, your own conclusion, council_score, council_reveal, council_close.',
    input: z.object({
      prompt: z.string().describe('The question, without your own view'),
      ...MATERIAL,
      seats,
    }),
    use: (input, { call, agent }) => call('council.start', { ...input, attach: attachmentsOf(input), agent }),
  }),
  council_poll: tool({
    title: 'Wait for a council',
    description:
      'Wait until no hat is working, and give the state of each. Call it again while "done" is false. It also carries on a council after a restart.',
    input: z.object({ council, wait }),
    use: (input, { call }) => call('council.poll', input),
  }),
  council_answer: tool({
    title: "Read a hat's answer",
    description:
      "One hat's answer, as soon as it has come. Nobody has checked it: verify its claims before you rely on them.",
    input: z.object({ council, hat }),
    readOnly: true,
    use: (input, { call }) => call('council.answer', input),
  }),
  council_ask: tool({
    title: 'Question a hat',
    description:
      "Put a further question to one hat, at one call. It remembers its own answers, and has seen no other hat's. If it is still working when this returns, use council_poll and council_answer.",
    input: z.object({ council, hat, prompt: z.string(), wait }),
    use: (input, { call, agent }) => call('council.ask', { ...input, agent }),
  }),
  council_is_model_replied: tool({
    title: 'Ask whether a model has replied',
    description: 'Whether a seat or model has answered in a council. It does not say under which hat.',
    input: COUNCILS['council.replied'].input,
    readOnly: true,
    use: (input, { call }) => call('council.replied', input),
  }),
  council_score: tool({
    title: 'Score the hats',
    description:
      'Score each hat that answered, from 1 (wrong or useless) to 10 (right, and shown to be). Only scores given before council_reveal count.',
    input: COUNCILS['council.score'].input,
    use: (input, { call }) => call('council.score', input),
  }),
  council_reveal: tool({
    title: 'Reveal the hats',
    description:
      'Learn which model wore each hat, what it cost and why any failed. Score first: this is final.',
    input: z.object({ council }),
    use: (input, { call }) => call('council.reveal', input),
  }),
  council_close: tool({
    title: 'Close a council',
    description: 'End a council, and stop any hat that is still working. Its answers and scores are kept.',
    input: z.object({ council }),
    use: (input, { call }) => call('council.close', input),
  }),
};

export const CHAT_TOOLS = {
  chat_start: tool({
    title: 'Start a chat',
    description: 'Open a conversation with one named seat, at one call a message. Nobody checks its answers.',
    input: z.object({
      seat: z.string().optional().describe('One from list_seats; by default the lead'),
      prompt: z.string().optional().describe('A first message'),
      ...MATERIAL,
    }),
    use: async (input, { call, agent }) =>
      chatDigest(await call('chat.start', { ...input, attach: attachmentsOf(input), agent })),
  }),
  chat_send: tool({
    title: 'Send a message',
    description: 'Send the next message of a chat. It returns at once; chat_poll gives the reply.',
    input: z.object({ chat, prompt: z.string(), ...MATERIAL }),
    use: async (input, { call, agent }) =>
      chatDigest(await call('chat.send', { ...input, attach: attachmentsOf(input), agent })),
  }),
  chat_poll: tool({
    title: 'Wait for a reply',
    description: 'Wait for the reply to the last message of a chat.',
    input: z.object({ chat, wait }),
    use: async (input, { call }) => chatDigest(await call('chat.poll', input)),
  }),
  chat_history: tool({
    title: 'Read a chat',
    description: 'Every message of a chat and its reply, oldest first.',
    input: z.object({ chat }),
    readOnly: true,
    async use(input, { call }) {
      const { history, ...summary } = await call('chat.history', input);
      return {
        ...summary,
        history: history.map(({ run, prompt, status, answer }) => ({ run, prompt, status, answer })),
      };
    },
  }),
  chat_list: tool({
    title: 'List chats',
    description: "This project's chats, newest first.",
    input: z.object({}),
    readOnly: true,
    use: (input, { call }) => call('chat.list', input),
  }),
  chat_close: tool({
    title: 'Close a chat',
    description: 'End a chat, and stop a reply that is being written. Its history is kept.',
    input: z.object({ chat }),
    async use(input, { call }) {
      const { last, ...summary } = await call('chat.close', input);
      return summary;
    },
  }),
};

// Tools that start runs and follow them. None approves, denies, undoes or raises a limit.
import * as z from 'zod';
import { run } from '../../protocol/operations/operation.ts';
import type { InputOf } from '../../protocol/operations/table.ts';
import { DecisionNotes } from '../../protocol/run/decision-record.ts';
import { type ModeName, ROUTES } from '../../protocol/run/modes.ts';
import type { RunReport } from '../../protocol/run/report.ts';
import { digest } from './digest.ts';
import { attachmentsOf, type Caller, MATERIAL, seats, tool, wait } from './tool.ts';

const MODES = (Object.keys(ROUTES) as ModeName[]).filter((mode) => mode !== 'goal' && mode !== 'review');
const REQUEST = {
  prompt: z.string().describe('The whole request'),
  ...MATERIAL,
  seats,
  continues: z.string().optional().describe('An earlier run that this follows on from'),
  wait,
};

async function followed(begun: Promise<RunReport>, seconds: number, { call }: Caller): Promise<object> {
  return digest(await call('run.wait', { run: (await begun).run, wait: seconds }));
}

function started(input: InputOf<'run.start'>, seconds: number, caller: Caller): Promise<object> {
  return followed(caller.call('run.start', { ...input, agent: caller.agent }), seconds, caller);
}

export const RUN_TOOLS = {
  ask: tool({
    title: 'Ask the gang',
    description:
      "Have another model answer a question or write a change, and a second one check it. Seats read the project themselves. It costs the user at least two model calls, and one more for each turn of reading or running commands. A change waits for the user's approval.",
    input: z.object({
      ...REQUEST,
      mode: z
        .enum(MODES)
        .default('focused')
        .describe(MODES.map((mode) => `${mode}: ${ROUTES[mode].purpose}`).join('. ')),
    }),
    use: (input, caller) => started({ ...input, attach: attachmentsOf(input) }, input.wait, caller),
  }),
  goal: tool({
    title: 'Start a goal',
    description:
      "Have a larger change split into packages, which several models build and check in parallel. It costs at least two calls for each package, and up to three more. The result waits for the user's approval.",
    input: z.object(REQUEST),
    use: (input, caller) =>
      started({ ...input, mode: 'goal', attach: attachmentsOf(input) }, input.wait, caller),
  }),
  review: tool({
    title: 'Review changes',
    description:
      'Have several models review the uncommitted changes, a branch, commits or a patch, at one call each and one more for each turn of reading or testing. A finding is "grounded" if the line that it quotes is really there, and its "status" says whether a test confirmed it. A refuted one is no fault.',
    input: z.object({
      focus: z.string().default('').describe('What the change is for, or what to look at'),
      base: z.string().optional().describe('Review everything since the branch left this commit'),
      commit: z.string().optional().describe('Review this commit, or a range: A..B or A...B'),
      staged: z.boolean().optional().describe('Review only what is staged'),
      patch: z.string().optional().describe('Review this unified diff'),
      seats,
      wait,
    }),
    use: ({ focus, base, commit, staged, patch, seats, wait }, caller) =>
      started(
        { mode: 'review', prompt: focus, changes: { base, commit, staged, patch }, seats },
        wait,
        caller,
      ),
  }),
  poll: tool({
    title: 'Wait for a run',
    description: 'Wait until a run ends or needs the user, and report on it. It costs nothing.',
    input: z.object({ run, wait }),
    readOnly: true,
    use: async (input, { call }) => digest(await call('run.wait', input)),
  }),
  diff: tool({
    title: "Read a run's change",
    description:
      'The change that a run offers, as a unified diff. It is not in the project until the user approves it.',
    input: z.object({ run }),
    readOnly: true,
    async use(input, { call }) {
      const { run, status, diff } = await call('run.diff', input);
      return { run, status, diff };
    },
  }),
  answer: tool({
    title: "Answer a seat's question",
    description: "Relay the user's reply to a question that a seat has asked. It cannot approve anything.",
    input: z.object({ run, text: z.string(), wait }),
    use: ({ run, text, wait }, caller) => followed(caller.call('run.reply', { run, text }), wait, caller),
  }),
  pause: tool({
    title: 'Stop a run',
    description: 'Stop a run from spending more. Nothing is lost, and it can be resumed.',
    input: z.object({ run }),
    async use(input, { call }) {
      const { run, status } = await call('run.pause', input);
      return { run, status };
    },
  }),
  resume: tool({
    title: 'Resume a run',
    description: 'Carry on a run that was stopped or has failed. Finished calls are not made again.',
    input: z.object({
      run,
      guidance: z.string().optional().describe('Advice for the seat whose work failed'),
      wait,
    }),
    use: ({ run, guidance, wait }, caller) =>
      followed(caller.call('run.resume', { run, guidance: { text: guidance } }), wait, caller),
  }),
  thread: tool({
    title: 'Read a thread',
    description: 'A run and those that it follows on from, oldest first.',
    input: z.object({ run }),
    readOnly: true,
    async use(input, { call }) {
      const { runs } = await call('run.thread', input);
      return {
        runs: runs.map(({ run, prompt, status, answer, check }) => ({
          run,
          prompt,
          status,
          answer,
          check: check?.outcome,
        })),
      };
    },
  }),
  decide: tool({
    title: "Record the user's decision",
    description:
      'Record what the user decided after a run, in their words, and only when they ask you to. Later runs are shown it. It approves nothing.',
    input: DecisionNotes.extend({ run }),
    use: (input, { call }) => call('decision.record', input),
  }),
  decisions: tool({
    title: 'List decisions',
    description: 'The decisions that the user has recorded in this project, newest first.',
    input: z.object({}),
    readOnly: true,
    use: (input, { call }) => call('decision.list', input),
  }),
};

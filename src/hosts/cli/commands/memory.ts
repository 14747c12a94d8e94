// The commands about what has been learnt: threads, decisions, scores and teams.
import type { Command } from 'commander';
import { GangError } from '../../../protocol/problem.ts';
import { decisionMarkdown } from '../../../protocol/run/decision-record.ts';
import { goalFrom } from '../../../protocol/run/deliberation.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import { describeFigure, MEASURES, type Score } from '../../../protocol/usage/scores.ts';
import { follow } from '../follow.ts';
import { agentOf, agentOption } from '../options/agent.ts';
import { type CommandOptions, commandsOf, withCommandOptions } from '../options/commands.ts';
import { aboutRun, RUN } from '../options/run.ts';
import { showProse } from '../render/prose.ts';
import { inert, paint, table } from '../render/style.ts';
import type { Session } from '../session.ts';
import { startAsking } from '../terminal/ask-consent.ts';
import { repeated, textOf } from './start.ts';

type DecideFlags = Partial<Record<'reason' | 'rejected' | 'risk' | 'question', string[]>>;

export function addMemoryCommands(program: Command, session: Session): void {
  aboutRun(program, 'thread', 'show a run and those that it follows on from').action(async (run: string) => {
    const { runs } = await session.call('run.thread', { run });
    const turns = runs.map(
      (turn) =>
        `${paint('bold', inert(`${turn.run}  ${turn.prompt}`))}\n${showProse(turn.answer ?? `(${turn.status})`)}`,
    );
    session.print({ runs }, () => paragraphs(...turns));
  });

  withCommandOptions(program.command('act'))
    .description("start a goal that carries out a deliberation's action plan")
    .argument(...RUN)
    .addOption(agentOption())
    .action(async (name: string, flags: CommandOptions & { agent?: string }) => {
      const { run, conclusion } = await session.call('run.show', { run: name });
      if (!conclusion?.actions.length)
        throw new GangError(
          'usage',
          `The run ${run} has no action plan.`,
          `Say what to build with \`gang8 goal --continue ${run}\`.`,
        );
      await follow(
        session,
        await startAsking(session, {
          mode: 'goal',
          prompt: goalFrom(conclusion),
          continues: run,
          ...commandsOf(flags),
          agent: agentOf(flags.agent),
        }),
        { after: 0 },
      );
    });

  aboutRun(program, 'decide', 'record what you decided; later runs are shown it where it bears on them')
    .argument('<text...>', 'your choice, or - to read it from stdin')
    .option('--reason <text>', 'why; this and the next three may be repeated', repeated)
    .option('--rejected <text>', 'an option that you turned down', repeated)
    .option('--risk <text>', 'a risk that you accept', repeated)
    .option('--question <text>', 'what is still open', repeated)
    .action(async (run: string, words: string[], { reason, rejected, risk, question }: DecideFlags) => {
      const { decision } = await session.call('decision.record', {
        run,
        choice: await textOf(words),
        reasons: reason,
        rejected,
        risks: risk,
        questions: question,
      });
      session.print(
        { run: decision.run, decision },
        () =>
          `${inert(decisionMarkdown(decision))}\nTo keep it in the project: gang8 decisions export ${decision.id}`,
      );
    });

  const decisions = program
    .command('decisions')
    .description("list this project's decisions")
    .action(async () => {
      const listing = await session.call('decision.list', {});
      const rows = listing.decisions.map(({ id, decided, run, choice }) => [
        id,
        decided.slice(0, 10),
        run,
        oneLine(choice),
      ]);
      session.print(listing, () =>
        rows.length > 0
          ? table([['DECISION', 'DATE', 'RUN', 'CHOICE'], ...rows])
          : 'None yet; `gang8 decide` records one.',
      );
    });
  decisions
    .command('export')
    .description('offer a decision as a Markdown file of the project')
    .argument('<decision>', 'its id, its run, or "latest"')
    .argument('[path]', 'by default in docs/decisions')
    .action(async (decision: string, path?: string) =>
      follow(session, await session.call('decision.export', { decision, path })),
    );

  program
    .command('scores')
    .description('show how each model has done in this project')
    .action(async () => {
      const { scores } = await session.call('score.list', {});
      session.print({ scores }, () =>
        scores.length > 0 ? showScores(scores) : 'No real model has worked in this project yet.',
      );
    });

  program
    .command('teams')
    .description('list the teams that --team can name')
    .action(async () => {
      const { teams } = await session.call('team.list', {});
      session.print({ teams }, () =>
        table([
          ['TEAM', 'WHAT IT DOES'],
          ...teams.map(({ name, description }) => [name, oneLine(description, 120)]),
        ]),
      );
    });
}

function showScores(scores: Score[]): string {
  const rows = (Object.keys(MEASURES) as (keyof typeof MEASURES)[]).map((measure) => [
    MEASURES[measure],
    ...scores.map(({ figures }) => describeFigure(measure, figures[measure])),
  ]);
  return table([['', ...scores.map(({ model }) => model)], ...rows]);
}

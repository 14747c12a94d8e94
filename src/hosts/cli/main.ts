#!/usr/bin/env node

// The gang8 command.

import { Command, CommanderError, Option } from 'commander';
import { version } from '../../../package.json';
import { GangError, toProblem } from '../../protocol/problem.ts';
import { addAgentCommands } from './commands/agents.ts';
import { addEvidenceCommands } from './commands/evidence.ts';
import { addHistoryCommands } from './commands/history.ts';
import { addMemoryCommands } from './commands/memory.ts';
import { addReviewCommand } from './commands/review.ts';
import { addRunCommands } from './commands/runs.ts';
import { addSeatCommands } from './commands/seats.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSettingCommands } from './commands/settings.ts';
import { addStartCommands } from './commands/start.ts';
import { addSteeringCommands } from './commands/steer.ts';
import { Session } from './session.ts';

async function main(args: string[]): Promise<void> {
  const program = new Command('gang8');
  // Known before parsing, because a command line that does not parse must also answer in JSON.
  const json = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).includes('--json');
  const session = new Session(json, () => program.opts());
  let shown = '';

  program
    .description('One model does. Another checks. You approve.')
    .version(version)
    .option('--json', 'print exactly one JSON document, and never ask')
    .option('--cwd <folder>', "the project: a folder, or a workspace's name")
    .option('--config <file>', 'the config file to use')
    .addOption(
      new Option('--backend <name>', '"mock" gives an offline demonstration').choices(['configured', 'mock']),
    )
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      outputError: () => {},
      writeOut: (text) => {
        shown += text;
      },
    })
    .exitOverride();
  addStartCommands(program, session);
  addRunCommands(program, session);
  addReviewCommand(program, session);
  addSteeringCommands(program, session);
  addMemoryCommands(program, session);
  addEvidenceCommands(program, session);
  addHistoryCommands(program, session);
  addSeatCommands(program, session);
  addSettingCommands(program, session);
  addServeCommands(program, session);
  addAgentCommands(program, session);

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) session.fail(toProblem(error));
    else if (error.exitCode === 0)
      session.print(error.code === 'commander.version' ? { version } : { help: shown }, () =>
        shown.trimEnd(),
      );
    else session.fail(usageError(error).problem);
  } finally {
    await session.close();
  }
}

function usageError({ code, message }: CommanderError): GangError {
  const cause =
    code === 'commander.help'
      ? 'No command was given.'
      : message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase());
  return new GangError('usage', cause, 'See `gang8 --help`.');
}

// A reader that has seen enough, such as `head`, is no reason to stop a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
void main(process.argv.slice(2));

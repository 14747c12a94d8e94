// The tree of commands, from which parsing, help and completion all come.
import { Command, Option } from 'commander';
import { version } from '../../../package.json';
import { addAgentCommands } from './commands/agents.ts';
import { addCompletionCommands } from './commands/completion.ts';
import { addDecidingCommands } from './commands/decide.ts';
import { addEvalCommand } from './commands/evaluate.ts';
import { addEvidenceCommands } from './commands/evidence.ts';
import { addFindingCommands } from './commands/findings.ts';
import { addHistoryCommands } from './commands/history.ts';
import { addMemoryCommands } from './commands/memory.ts';
import { addOfferCommands } from './commands/offers.ts';
import { addReviewCommand } from './commands/review.ts';
import { addRunCommands } from './commands/runs.ts';
import { addSeatCommands } from './commands/seats.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSettingCommands } from './commands/settings.ts';
import { addStartCommands } from './commands/start.ts';
import { addSteeringCommands } from './commands/steer.ts';
import { addHelp } from './help.ts';
import type { Session } from './session.ts';

/** Help and the version go to `show`, and errors are thrown. */
export function buildProgram(session: Session, show: (text: string) => void): Command {
  const program = new Command('gang8')
    .description('One model does. Another checks. You approve.')
    .version(version)
    .option('--json', 'print exactly one JSON document, and never ask')
    .option('--cwd <folder>', "the project: a folder, or a workspace's name")
    .option('--config <file>', 'the config file to use')
    .addOption(
      new Option('--backend <name>', '"mock" gives an offline demonstration').choices(['configured', 'mock']),
    )
    .option('--progress-file <file>', 'write progress there as lines of JSON; the last holds the exit code')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {}, writeOut: show })
    .exitOverride();
  addStartCommands(program, session);
  addReviewCommand(program, session);
  addRunCommands(program, session);
  addDecidingCommands(program, session);
  addOfferCommands(program, session);
  addSteeringCommands(program, session);
  addEvidenceCommands(program, session);
  addFindingCommands(program, session);
  addHistoryCommands(program, session);
  addMemoryCommands(program, session);
  addSeatCommands(program, session);
  addEvalCommand(program, session);
  addSettingCommands(program, session);
  addCompletionCommands(program, session);
  addServeCommands(program, session);
  addAgentCommands(program, session);
  addHelp(program);
  return program;
}

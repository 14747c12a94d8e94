// The commands that start a run.
import { type Command, Option } from 'commander';
import { type ModeOptions, ROUTES } from '../../../protocol/run/modes.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { isFinal } from '../../../protocol/run/state.ts';
import { followToEnd } from '../follow.ts';
import { agentOf, agentOption } from '../options/agent.ts';
import { type CommandOptions, commandsOf, withCommandOptions } from '../options/commands.ts';
import { amount, type LimitOptions, limitsOf, wholeNumber, withLimitOptions } from '../options/limits.ts';
import { readStdin } from '../options/stdin.ts';
import type { Session } from '../session.ts';
import { startAsking } from '../terminal/ask-consent.ts';
import { readLine } from '../terminal/read-line.ts';

interface StartOptions extends LimitOptions, CommandOptions, ModeOptions {
  mode?: string;
  seats?: string[];
  chair?: string;
  team?: string;
  attach?: string[];
  diff?: boolean;
  continue?: string;
  from?: string;
  to?: string;
  agent?: string;
}

export async function textOf(words: string[]): Promise<string> {
  return words.join(' ') === '-' ? readStdin() : words.join(' ');
}

export const repeated = (value: string, values: string[] = []): string[] => [...values, value];
export const seatIds = (ids: string): string[] => ids.split(',').map((id) => id.trim());

export function addStartCommands(program: Command, session: Session): void {
  const starter = (name: string, text: string): Command =>
    withCommandOptions(withLimitOptions(program.command(name)))
      .argument(text, 'the request, or - to read it from stdin')
      .option('--seats <ids>', 'use only these seats, separated by commas', seatIds)
      .option('--from <folder>', 'read from this folder, and never write to it')
      .option('--to <folder>', 'save to this folder, in place of the current one')
      .option('--attach <path>', 'send a file, a PDF, an image or a folder along; may be repeated', repeated)
      .option('--diff', 'send the uncommitted changes along')
      .option('--continue <run>', 'follow on from an earlier run')
      .addOption(agentOption())
      .option('--plan', "wait for your approval of a goal's plan")
      .addOption(new Option('--no-plan').hideHelp());

  const start = async (words: string[], flags: StartOptions): Promise<RunReport> => {
    const { mode, seats, chair, plan, advanced, rounds, threshold, peerReview, size, authors, team } = flags;
    const begun = await startAsking(session, {
      prompt: await textOf(words),
      mode,
      seats,
      roles: chair ? { synthesizer: chair } : {},
      team,
      options: { plan, advanced, rounds, threshold, peerReview, size, authors },
      limits: limitsOf(flags),
      ...commandsOf(flags),
      attach: [
        ...(flags.attach ?? []).map((path) => ({ kind: 'path' as const, path })),
        ...(flags.diff ? [{ kind: 'diff' as const }] : []),
      ],
      continues: flags.continue,
      from: flags.from,
      to: flags.to,
      agent: agentOf(flags.agent),
    });
    return followToEnd(session, begun, { after: 0 });
  };

  const ask = async (words: string[], flags: StartOptions): Promise<void> => {
    const isConversation = session.interactive && (words.length === 0 || flags.mode === 'direct');
    const next = (): Promise<string> => readLine('\nYou (Enter to stop): ');
    const first = isConversation && words.length === 0 ? [await next()] : words;
    if (isConversation && first[0] === '') return;
    let { run, status } = await start(first, flags);
    while (isConversation && session.interactive && isFinal(status)) {
      const text = await next();
      if (!text) return;
      ({ run, status } = await start([text], { ...flags, attach: [], diff: false, continue: run }));
    }
  };

  const modes = Object.entries(ROUTES).map(([name, { purpose }]) => `  ${name.padEnd(11)}${purpose}`);
  starter('ask', '[text...]')
    .description('ask a question, or for a change; with no text, hold a conversation at the terminal')
    .option('--mode <mode>', 'how the seats work together', 'focused')
    .option('--advanced', 'let auto pick the modes that cost a multiple')
    .option('--size <n>', 'how many takes or candidates; by default one a seat', wholeNumber)
    .option('--chair <id>', 'the seat that chairs a council')
    .option('--rounds <n>', 'the most rounds; a council then asks whether to go on', wholeNumber)
    .option('--threshold <share>', 'the share of a conclave that must be done, such as 0.67', amount)
    .option('--team <name>', 'run a team; `gang8 teams` lists them')
    .option('--peer-review', "have a council rank each other's takes, blind")
    .option('--authors <ids>', 'the seats that write candidates; the others still judge', seatIds)
    .addHelpText('after', `\nModes:\n${modes.join('\n')}`)
    .action(ask);

  starter('goal', '<text...>')
    .description('split a larger change into packages and build them in parallel')
    .action(async (words: string[], flags: StartOptions) => {
      await start(words, { ...flags, mode: 'goal' });
    });
}

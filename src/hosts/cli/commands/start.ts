// gang8 ask, goal and resume.
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { follow } from '../follow.ts';
import { type LimitOptions, limitsOf, withLimitOptions } from '../limit-options.ts';
import type { Session } from '../session.ts';

interface StartOptions extends LimitOptions {
  mode?: string;
  seats?: string[];
}

interface ResumeOptions extends LimitOptions {
  seat?: string;
  force?: boolean;
}

export function addStartCommands(program: Command, session: Session): void {
  const starter = (name: string): Command =>
    withLimitOptions(program.command(name))
      .argument('<text...>', 'the request, or - to read it from stdin')
      .option('--seats <ids>', 'use only these seats, separated by commas', (ids: string) =>
        ids.split(',').map((id) => id.trim()),
      );

  const start = async (words: string[], options: StartOptions): Promise<void> => {
    const prompt = words.join(' ') === '-' ? await text(process.stdin) : words.join(' ');
    await follow(
      session,
      await session.call('run.start', {
        prompt,
        mode: options.mode,
        seats: options.seats,
        limits: limitsOf(options),
      }),
    );
  };

  starter('ask')
    .description('ask a question, or for a change')
    .option('--mode <mode>', 'how the seats work together', 'focused')
    .action(start);

  starter('goal')
    .description('split a larger change into packages and build them in parallel')
    .action((words: string[], options: StartOptions) => start(words, { ...options, mode: 'goal' }));

  withLimitOptions(program.command('resume'))
    .description('carry on a paused or failed run; finished calls are not made again')
    .argument('<run>', 'a run id, a prefix of one, or "latest"')
    .argument('[guidance...]', 'advice for the seat whose work failed')
    .option('--seat <id>', 'give the failed work to this seat')
    .option('--force', 'take the run over from an owner that is gone for good')
    .action(async (run: string, words: string[], options: ResumeOptions) => {
      const guidance = { text: words.join(' ') || undefined, seat: options.seat };
      await follow(
        session,
        await session.call('run.resume', { run, guidance, force: options.force, limits: limitsOf(options) }),
      );
    });
}

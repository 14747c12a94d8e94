// The run that a command is about.
import type { Command } from 'commander';

export const RUN = ['<run>', 'a run id, a prefix of one, or "latest"'] as const;

export function aboutRun(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument(...RUN);
}

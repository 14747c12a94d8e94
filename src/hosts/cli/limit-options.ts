// The flags that set a run's limits.
import { type Command, InvalidArgumentError } from 'commander';
import { parseDuration } from '../../protocol/duration.ts';

export interface LimitOptions {
  calls?: number;
  time?: number;
  usd?: number;
}

export function withLimitOptions(command: Command): Command {
  return command
    .option(
      '--calls <n>',
      'the most model calls for this run',
      parsing('a whole number above 0', (text) => (/^[1-9]\d*$/.test(text) ? Number(text) : undefined)),
    )
    .option(
      '--time <duration>',
      'the most working time, such as 10m',
      parsing('a duration such as 90s, 10m or 2h', parseDuration),
    )
    .option(
      '--usd <amount>',
      'the most it may cost',
      parsing('an amount such as 2.50', (text) => (/^\d*\.?\d+$/.test(text) ? Number(text) : undefined)),
    );
}

export function limitsOf({ calls, time, usd }: LimitOptions): LimitOptions {
  return { calls, time, usd };
}

function parsing(expected: string, parse: (text: string) => number | undefined): (text: string) => number {
  return (text) => {
    const value = parse(text);
    if (value === undefined) throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };
}

// gang8 seats add, edit, remove, key and low-quota.
import { Argument, type Command, InvalidArgumentError } from 'commander';
import { describeChecker } from '../../../protocol/display/first-steps.ts';
import { readStdin } from '../options/stdin.ts';
import type { Session } from '../session.ts';
import { readLine } from '../terminal/read-line.ts';
import { repeated } from './start.ts';

type Settings = Record<string, unknown>;
interface SeatOptions extends Settings {
  set?: Settings;
  unset?: string[];
}

const LOW_QUOTA = { on: true, off: false, auto: 'auto' } as const;

export function addSeatEditCommands(seats: Command, session: Session): void {
  const done = (result: { config: string }, what: string): void =>
    session.print(result, () => `${what} in ${result.config}.`);

  withSettings(seats.command('add'))
    .description('add a seat; words after -- are its command')
    .action(async (seat: string, command: string[], options: SeatOptions) =>
      done(await session.call('seat.add', { seat, settings: settingsOf(command, options) }), `Added ${seat}`),
    );

  seats
    .command('add-checker')
    .description('add a second model on your only subscription, to check the first')
    .option('--model <name>', 'by default, the best other one that answers')
    .action(async ({ model }: { model?: string }) => {
      const added = await session.call('seat.addChecker', { model });
      session.print(added, () => `${describeChecker(added)} It is written in ${added.config}.`);
    });

  withSettings(seats.command('edit'))
    .description("change a seat's settings")
    .option('--unset <key>', 'remove a key; may be repeated', repeated)
    .action(async (seat: string, command: string[], options: SeatOptions) =>
      done(
        await session.call('seat.edit', { seat, settings: settingsOf(command, options) }),
        `Changed ${seat}`,
      ),
    );

  seats
    .command('remove')
    .description('remove a seat, or disable one that was discovered')
    .argument('<seat>')
    .action(async (seat: string) =>
      done(await session.call('seat.remove', { seat }), `Took ${seat} off the roster`),
    );

  seats
    .command('low-quota')
    .description('use smaller panels and cheaper models, except for the lead')
    .addArgument(new Argument('<mode>').choices(Object.keys(LOW_QUOTA)))
    .action(async (mode: keyof typeof LOW_QUOTA) =>
      done(await session.call('seat.lowQuota', { lowQuota: LOW_QUOTA[mode] }), `Low-quota mode is ${mode}`),
    );

  seats
    .command('key')
    .description("store a provider's key, read from stdin, in a file that only you can read")
    .argument('<name>', 'the variable that it stands in for, such as OPENROUTER_API_KEY')
    .option('--remove', 'forget the key')
    .action(async (name: string, { remove }: { remove?: boolean }) => {
      const read = (): Promise<string> =>
        session.interactive ? readLine('Key: ', { secret: true }) : readStdin();
      const result = await session.call('seat.storeKey', { name, key: remove ? null : await read() });
      const caveat = result.shadowed ? ` The environment has ${name} too, and that wins.` : '';
      const isOdd = !remove && name !== name.toUpperCase();
      const doubt = isOdd
        ? ` No seat reads it unless its "apiKeyEnv" is ${name}; the usual names are like OPENROUTER_API_KEY.`
        : '';
      const outcome = !remove ? 'Stored' : result.existed ? 'Removed' : 'No key is stored as';
      session.print(result, () => `${outcome} ${name}.${caveat}${doubt}`);
    });
}

function withSettings(command: Command): Command {
  return command
    .argument('<seat>')
    .argument('[command...]')
    .option('--kind <kind>', 'claude, codex, gemini, pi, command, openrouter, openai, anthropic or vscode')
    .option('--model <name>', 'the model to pin')
    .option('--preset <name>', 'for the openai kind: openai, zen, ollama, llamacpp or vllm')
    .option('--base-url <url>', "the endpoint's address")
    .option('--api-key-env <name>', 'the variable that holds its key')
    .option('--family <maker>', "the model's maker")
    .option('--effort <level>', 'how hard it thinks')
    .option('--fallback <models>', 'models to try in order, separated by commas', (names: string) =>
      names.split(',').map((name) => name.trim()),
    )
    .option(
      '--set <key=value>',
      'any other key, such as timeouts.progress=5m; may be repeated',
      (pair: string, all: Settings = {}) => {
        const [, key, value = ''] = /^([\w.]+)=(.*)$/s.exec(pair) ?? [];
        if (!key) throw new InvalidArgumentError('Expected key=value.');
        return { ...all, [key]: typed(value) };
      },
    );
}

function settingsOf(command: string[], { set = {}, unset = [], ...named }: SeatOptions): Settings {
  const removed = Object.fromEntries(unset.map((key) => [key, null]));
  return { ...named, ...(command.length > 0 && { command }), ...set, ...removed };
}

/** Numbers, booleans and lists are written as in JSON. Anything else is text. */
export function typed(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

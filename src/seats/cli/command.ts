// Any program that takes a prompt and prints a reply.
import { findProgram, isShim } from '../../process/find-program.ts';
import type { SeatConfigOf } from '../../protocol/config/seat.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { failure, flatten, type Transport } from '../transport.ts';
import { start } from './program.ts';

const PLACEHOLDER = /\{(prompt|model|workdir)\}/g;
/** The system refuses a longer argument. */
const LONGEST_ARGUMENT = process.platform === 'win32' ? 30_000 : 131_000;

export const command: Transport<SeatConfigOf<'command'>> = {
  traits: () => ({ textOnly: true }),

  async health({ command: words, model }, { env }) {
    const program = await findProgram(words, env);
    const uses = (name: string): boolean => words.some((word) => word.includes(`{${name}}`));
    const missing = (detail: string) => ({ state: 'missing' as const, detail });
    if (!program)
      return missing(`${words[0]} was not found. Install it, or give its full path as "command".`);
    if (uses('model') && !model)
      return missing('Its command has {model}, but it has no "model". Give it one.');
    if (uses('prompt') && isShim(program.command[0] ?? '')) {
      return missing(
        `${words[0]} is a batch file, which would run {prompt} as commands. Have it read stdin.`,
      );
    }
    return { state: 'ready' };
  },

  async ask(config, { request, env, key, signal, alive }) {
    const [name = '', ...args] = config.command;
    const prompt = `${paragraphs(request.system, flatten(request.messages))}\n`;
    const asArgument = args.some((word) => word.includes('{prompt}'));
    if (asArgument && Buffer.byteLength(prompt) > LONGEST_ARGUMENT) {
      return failure(
        'context',
        `The prompt is too long for an argument. Drop {prompt}, and have ${name} read stdin.`,
      );
    }
    const program = await start(({ cwd }) => {
      const values: Record<string, string> = { prompt, model: request.model ?? '', workdir: cwd };
      return {
        command: [
          name,
          ...args.map((word) => word.replace(PLACEHOLDER, (_, which: string) => values[which] ?? '')),
        ],
        env: {
          ...env,
          ...(config.apiKeyEnv && { [config.apiKeyEnv]: key }),
          GANG8_RUN: request.run,
          GANG8_SEAT: request.seat,
          GANG8_ROLE: request.role,
          GANG8_PACKAGE: request.package,
          GANG8_MODEL: request.model,
        },
      };
    });
    let text = '';
    const { code, stderr } = await program.send(asArgument ? '' : prompt, signal, (piece) => {
      text += piece;
      alive();
      request.onText(piece);
    });
    if (code === 0) return { ok: true, text };
    const how = code === undefined ? 'was ended' : `exited with ${code}`;
    return failure('crashed', `${name} ${how}${stderr ? `: ${stderr}` : '.'}`);
  },
};

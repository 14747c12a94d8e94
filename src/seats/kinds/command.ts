// Any program that reads a prompt on stdin and prints a reply.
import { paragraphs } from '../../protocol/markup.ts';
import type { SeatConfigOf } from '../../protocol/seat-config.ts';
import { findProgram, inScratch, runProgram, withoutProviderKeys } from '../process.ts';
import { failure, flatten, type Transport } from '../transport.ts';

export const command: Transport<SeatConfigOf<'command'>> = {
  async health({ command: [name = ''] }, env) {
    return findProgram(name, env)
      ? { state: 'ready' }
      : {
          state: 'missing',
          detail: `${name} was not found. Install it, or give its full path as "command".`,
        };
  },

  async ask(config, { request, env, signal, alive }) {
    let text = '';
    const { code, stderr } = await inScratch(({ cwd }) =>
      runProgram({
        command: config.command,
        env: {
          ...withoutProviderKeys(env),
          ...(config.apiKeyEnv ? { [config.apiKeyEnv]: env[config.apiKeyEnv] } : {}),
          GANG8_RUN: request.run,
          GANG8_SEAT: request.seat,
          GANG8_ROLE: request.role,
          GANG8_PACKAGE: request.package,
        },
        cwd,
        input: `${paragraphs(request.system, flatten(request.messages))}\n`,
        signal,
        onOutput(piece) {
          text += piece;
          alive();
          request.onText(piece);
        },
      }),
    );
    if (code === 0) return { ok: true, text };
    return failure(
      'crashed',
      `${config.command[0]} ${code === undefined ? 'was ended' : `exited with ${code}`}${stderr ? `: ${stderr}` : '.'}`,
    );
  },
};

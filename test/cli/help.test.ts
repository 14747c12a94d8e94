import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../src/hosts/cli/help.ts';
import { buildProgram } from '../../src/hosts/cli/program.ts';
import { CLI, gang8 } from '../support/cli.ts';
import { gang } from '../support/gang.ts';
import { machine } from '../support/machine.ts';

const commandsOf = (command) => [command, ...command.commands.flatMap(commandsOf)];

test('every example in the help is a command line that parses', async () => {
  for (const example of Object.values(EXAMPLES).flat()) {
    const program = buildProgram(undefined, () => {});
    const reached = [];
    for (const command of commandsOf(program).slice(1))
      command.action(() => void reached.push(command.name()));
    const words = example.replace(/ +[#<>|].*/, '').match(/"[^"]*"|'[^']*'|\S+/g);
    await program.parseAsync(words, { from: 'user' });
    expect(reached, example).toHaveLength(1);
  }
  expect((await gang8(machine(), ['help', 'ask'])).stdout).toContain(`Examples:\n  gang8 ${EXAMPLES.ask[0]}`);
});

test.skipIf(process.platform === 'win32')(
  'bash completes commands, flags, their values and runs',
  async () => {
    const { machine: user, ask } = gang({ script: { lead: 'Yes.' } });
    const { run } = await ask();
    const lines = [
      'ser',
      'config s',
      'ask --mode co',
      'review --fail',
      '--cwd ../project show ""',
      'ask --attach ""',
    ];
    const script = `gang8() { node '${CLI}' "$@"; }
    eval "$(gang8 completion bash)"
    try() { COMP_WORDS=(gang8 "$@"); COMP_CWORD=$#; _gang8 gang8 "\${!#}"; echo "\${COMPREPLY[*]}"; }
    ${lines.map((line) => `try ${line}`).join('\n')}`;
    const { stdout } = await execa(join(user.install('bash').bin, 'bash'), ['--norc', '-c', script], {
      cwd: user.home,
      env: user.env,
      extendEnv: false,
    });
    expect(stdout.split('\n')).toEqual([
      'serve',
      'show set',
      expect.stringMatching(/^council .*consult/),
      '--fail-on',
      `latest ${run}`,
      '',
    ]);
  },
);

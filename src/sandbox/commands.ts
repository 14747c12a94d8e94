// The commands of one run. What starts programs is loaded when the first one is due.
import { randomUUID } from 'node:crypto';
import type { Commands } from '../engine/ports/commands.ts';
import type { Files, Machine } from '../engine/ports/services.ts';
import { viewOf } from '../engine/ports/view.ts';
import { NO_CHANGES } from '../protocol/work/changeset.ts';
import type { Card, CommandsConfig, SandboxStatus } from '../protocol/work/command.ts';
import { type BaselineCache, baselinesIn } from './baselines.ts';
import { type Places, removeFolder, removeLeftovers } from './leftovers.ts';
import type { CommandRunner } from './runner.ts';
import { usualChecks } from './usual-checks.ts';
import { usualTests } from './usual-tests.ts';

export interface CommandSettings extends Pick<Commands, 'allowAlways' | 'named'> {
  places: Places;
  salt: string;
  /** Where the project is an old tree: today's project, whose packages it borrows, and in whose place it stands. */
  lender?: string;
  baselines: BaselineCache;
  /** As it holds for this project. */
  config(): Promise<CommandsConfig>;
  /** The cards that a person has approved in this run. */
  approved(): Card[];
}

export function createCommands(files: Files, machine: Machine, settings: CommandSettings): Commands {
  let loading: Promise<CommandRunner> | undefined;
  const runner = (): Promise<CommandRunner> => {
    loading ??= import('./runner.ts').then(
      ({ CommandRunner }) =>
        new CommandRunner(files, machine, settings.places, settings.salt, settings.lender),
    );
    return loading;
  };
  let status: Promise<SandboxStatus> | undefined;

  return {
    executionId: randomUUID(),
    allowAlways: settings.allowAlways,
    clear: () => removeLeftovers(settings.places),
    named: settings.named,
    baselines: baselinesIn(settings.baselines, files, machine),
    usualChecks: () => usualChecks(viewOf(files, NO_CHANGES)),
    usualTests: async (staged) => (await settings.named()).test ?? usualTests(viewOf(files, staged)),

    async terms() {
      const config = await settings.config();
      status ??= import('./find-sandbox.ts').then(({ checkSandbox }) => checkSandbox(config, machine));
      const { sandbox, problem, remedy } = await status;
      const approved = (fits: (card: Card) => unknown): string[] =>
        settings
          .approved()
          .filter(fits)
          .map(({ command }) => command);
      return {
        sandbox,
        unconfined: sandbox === 'none' ? `${problem} ${remedy}` : undefined,
        allowed: config.allow,
        prefixes: config.prefixes,
        shell: process.platform === 'win32' && sandbox === 'none' ? 'cmd' : 'sh',
        sandboxed: config.sandboxed === 'allow',
        approved: approved(({ skill, covers }) => ['run_tests', 'shell'].includes(skill) && covers === 'run'),
        loopback: [...(config.loopback[files.project.root] ?? []), ...approved(({ loopback }) => loopback)],
        installed: await (await runner()).installs.list(),
      };
    },

    run: async (job, signal) => (await runner()).run(job, await settings.config(), signal),
    runInTree: async (job, signal) => (await runner()).runInTree(job, await settings.config(), signal),
    leaveTrees: async (keep) => (keep ? (await loading)?.trees.keep() : removeFolder(settings.places.trees)),
    planAddition: async (addition, staged) => (await runner()).additions.plan(addition, staged),
    add: async (addition, staged, signal, onOutput) =>
      (await runner()).additions.add(addition, staged, (await settings.config()).timeout, signal, onOutput),
    planInstall: async (wanted, signal) => (await runner()).installs.plan(wanted, signal),
    install: async (planned, signal, onOutput) =>
      (await runner()).installs.install(planned, (await settings.config()).timeout, signal, onOutput),
  };
}

// gang8 seats, doctor and setup.
import { hostname } from 'node:os';
import type { Command } from 'commander';
import { GangError, type Problem } from '../../../protocol/problem.ts';
import { exitCodeOfProblem } from '../../../protocol/run/report.ts';
import { canWork, type SeatStatus } from '../../../protocol/seats.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { count, listOf, unique } from '../../../protocol/text/words.ts';
import { LOW_QUOTA } from '../../../protocol/usage/spending.ts';
import type { SandboxStatus } from '../../../protocol/work/command.ts';
import { showProblem } from '../render/runs.ts';
import { showProbes, showSeats } from '../render/seats.ts';
import type { Session } from '../session.ts';
import { addSeatEditCommands } from './seat-edits.ts';
import { addSetupCommand } from './setup.ts';

export function addSeatCommands(program: Command, session: Session): void {
  const seats = program
    .command('seats')
    .description('list the seats and their health, without a paid call')
    .action(async () => {
      const listing = await session.call('seat.list', {});
      session.print(listing, () =>
        paragraphs(
          showSeats(listing.seats),
          ...checkerAdvice(listing),
          listing.lowQuota && LOW_QUOTA,
          `Config: ${listing.config}`,
        ),
      );
    });

  seats
    .command('probe')
    .description('try a tiny tool on each of these seats, or on every enabled one')
    .argument('[seats...]')
    .action(async (named: string[]) => {
      const { probes } = await session.call('seat.probe', { seats: named });
      const error = probes.some(({ ok }) => ok) ? null : noSeat('No seat answered.');
      session.print({ probes, error }, () =>
        paragraphs(showProbes(probes), error ? showProblem(error) : false),
      );
      process.exitCode = error ? exitCodeOfProblem(error) : probes.every(({ ok }) => ok) ? 0 : 5;
    });

  program
    .command('doctor')
    .description('check the config, every seat and the sandbox, and say how to fix what is wrong')
    .option('--report', 'print what a bug report needs, with nothing private in it')
    .action(async (options: { report?: boolean }) => {
      if (options.report) {
        const report = await session.call('report.show', {});
        const { default: yaml } = await import('yaml');
        return session.print({ report }, () => yaml.stringify(report));
      }
      const listing = await session.call('seat.list', {});
      const commands = await session.call('sandbox.show', {});
      const live = listing.seats.filter(canWork);
      const error = live.length > 0 ? null : noSeat('No seat can answer.');
      const advice = [...adviceOn(live), ...checkerAdvice(listing), ...(listing.lowQuota ? [LOW_QUOTA] : [])];
      session.print({ ...listing, machine: hostname(), commands, advice, error }, () =>
        paragraphs(
          `Config: ${listing.config}\nSeats are reached from ${hostname()}, so "localhost" means that machine.`,
          showSeats(listing.seats),
          showSandbox(commands),
          error ? showProblem(error) : [`${count(live.length, 'seat')} can take part.`, ...advice].join('\n'),
        ),
      );
      if (error) process.exitCode = exitCodeOfProblem(error);
    });

  addSeatEditCommands(seats, session);
  addSetupCommand(program, session);
}

function showSandbox({ sandbox, problem, remedy }: SandboxStatus): string {
  if (!problem) return `Commands are sandboxed by ${sandbox}.`;
  return `Commands ${sandbox === 'none' ? 'have no sandbox' : 'cannot run'}, because ${problem}\n${remedy}`;
}

function noSeat(message: string): Problem {
  return new GangError('no_seat', message, 'Fix one as its line says, or run `gang8 setup`.').problem;
}

function checkerAdvice({ needsChecker }: { needsChecker?: string }): string[] {
  return needsChecker
    ? [`\`gang8 seats add-checker\` has a second model of the same family check ${needsChecker}.`]
    : [];
}

function adviceOn(live: SeatStatus[]): string[] {
  const ids = (seats: SeatStatus[]): string => listOf(seats.map(({ id }) => id));
  const untried = live.filter(({ health }) => health.state === 'unknown');
  const metered = live.filter(({ billing }) => billing === 'api');
  return [
    live.length === 1 && 'With one seat, no work is checked. `gang8 setup` looks for more.',
    live.length > 1 &&
      unique(live.map(({ family }) => family)).length === 1 &&
      'All are of one family, which makes a weaker check.',
    untried.length > 0 &&
      `Only a call can tell whether ${ids(untried)} will answer: \`gang8 seats probe\` makes a tiny one.`,
    metered.length > 0 && `Billed by the token: ${ids(metered)}. "limits.usd" caps each run.`,
  ].filter((line) => line !== false);
}

// What a caller on another machine may do and see. It can reach no key, and no seat's command or address.
import type { Authority, OperationName, OutputOf } from '../../protocol/operations/table.ts';
import type { Problem } from '../../protocol/problem.ts';

/** Neither the config, nor the disk beyond the project. */
export const REMOTE: readonly Authority[] = ['read', 'run', 'decide'];

/** A list of what is safe, so that a setting which is added later is withheld. */
const SHOWN =
  /^(backend|cache|lowQuota|(limits|modes|roles)\.\w+|(seats|bench)\.[^.]+\.(kind|model|family|enabled))$/;

export function remoteOutput(operation: OperationName, output: object): object {
  if (operation === 'config.show') {
    const { config, settings } = output as OutputOf<'config.show'>;
    return { config, settings: settings.filter(({ key }) => SHOWN.test(key)) };
  }
  if (operation !== 'seat.list') return output;
  const { seats, ...rest } = output as OutputOf<'seat.list'>;
  return {
    ...rest,
    seats: seats.map(({ health: { detail, ...health }, toolsRefused, ...seat }) => ({ ...seat, health })),
  };
}

/** A complaint about the config quotes it. */
export function remoteProblem(problem: Problem): Problem {
  return problem.code === 'config'
    ? {
        code: 'config',
        message: "The server's config has a fault.",
        hint: 'Run `gang8 config show` on the server.',
      }
    : problem;
}

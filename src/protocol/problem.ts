// What went wrong, in words for a person and with a code for a program.
import type { Problem } from './problem-schema.ts';

export type { Problem };

export class GangError extends Error {
  readonly problem: Problem;

  constructor(code: Problem['code'], message: string, hint: string) {
    super(message);
    this.problem = { code, message, hint };
  }
}

/** For a request that does not fit the state of its run. */
export function notOpen(run: string, message: string): GangError {
  return new GangError('not_open', message, `See where it stands with \`gang8 show ${run}\`.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function systemCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' && /^E[A-Z]+$/.test(code) ? code : undefined;
}

/** Every error passes through here on its way to a person, so none arrives as a stack trace. */
export function toProblem(error: unknown): Problem {
  if (error instanceof GangError) return error.problem;
  if (systemCode(error)) {
    const hint = 'Check the free space and the permissions there, then try again.';
    return { code: 'failed', message: `The system refused an operation: ${messageOf(error)}`, hint };
  }
  const hint = 'This is a fault in Gang of 8. Please report it with the output of `gang8 doctor --report`.';
  return { code: 'internal', message: `Unexpected error: ${messageOf(error)}`, hint };
}

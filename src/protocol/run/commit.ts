// The commit that a person asks for with a delivery, and what came of it.
import * as z from 'zod';
import { count } from '../text/words.ts';

export const CommitOrder = z.object({
  message: z
    .string()
    .trim()
    .min(1, 'the message is empty')
    .refine((text) => !text.includes('\0'), 'a message cannot hold a NUL character')
    .optional()
    .describe("By default one in the repository's style"),
  branch: z.string().optional().describe('Commit on this new branch, and stay on it'),
});
export type CommitOrder = z.infer<typeof CommitOrder>;

export const CommitState = z.object({
  status: z.enum(['asked', 'made', 'failed']),
  message: z.string().optional(),
  /** Absent for a commit that was made on no branch. */
  branch: z.string().optional(),
  id: z.string().optional(),
  /** What the person should know of it, such as what a hook did. */
  notes: z.array(z.string()).optional(),
});
export type CommitState = z.infer<typeof CommitState>;

export function describeCommit({ id = '', branch, message = '' }: CommitState): string {
  return `Committed ${id.slice(0, 8)} on ${branch ?? 'no branch'}: ${message.split('\n', 1)[0]}`;
}

export function describePlanned({ files, branch }: { files: string[]; branch: string | null }): string {
  return `Commit ${count(files.length, 'file')} on ${branch ?? 'no branch (HEAD is detached)'}`;
}

export function commitHint(run: string): string {
  return `The files stay delivered. Remove the cause, then commit them with \`gang8 commit ${run}\`, or with git if you mend them.`;
}

const SCISSORS = '# ------------------------ >8 ------------------------';

/** A message as a file to edit. Only what is below the scissors is dropped, so that a line may begin with "#12". */
export function messageFile(message: string, remarks: string[]): string {
  const below = ['Everything from the line above on is left out.', ...remarks];
  return `${message}\n\n${SCISSORS}\n${below.map((line) => `# ${line}\n`).join('')}`;
}

export function messageIn(file: string): string {
  return (file.split(SCISSORS)[0] ?? '').replaceAll('\r\n', '\n').trim();
}

// One line from the person at the terminal.
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { GangError } from '../../../protocol/problem.ts';
import { TextEntry } from './text-entry.ts';

const DRAIN_MS = 50;

interface LineOptions {
  /** It is not shown as it is typed. */
  secret?: boolean;
  /** What the line holds to begin with. */
  begun?: string;
}

/** Keys that were pressed while a run worked must not decide on something that nobody has seen yet. */
export async function dropTypedAhead(): Promise<void> {
  // Raw, since the terminal holds back a line that is not finished.
  process.stdin.setRawMode(true).resume();
  await sleep(DRAIN_MS);
  // A busy thread reaches the timer before it has read anything.
  await setImmediate();
  process.stdin.pause().setRawMode(false);
}

/** Ctrl+C and Ctrl+D give an empty line. */
export async function readLine(prompt: string, options?: LineOptions): Promise<string> {
  return (await readAnswer(prompt, options)) ?? '';
}

/** Ctrl+C and Ctrl+D call the run off. */
export async function readBeforeRun(prompt: string, options?: LineOptions): Promise<string> {
  const typed = await readAnswer(prompt, options);
  if (typed === undefined)
    throw new GangError('interrupted', 'The command was stopped.', 'No run was started.');
  return typed;
}

/** Undefined after Ctrl+C or Ctrl+D. */
export async function readAnswer(
  prompt: string,
  { secret = false, begun = '' }: LineOptions = {},
): Promise<string | undefined> {
  const line = await new Promise<string | undefined>((resolve) => {
    const entry = new TextEntry(process.stdout, !secret, (text) => {
      resolve(text);
      entry.terminal.close();
    });
    entry.terminal.once('close', () => resolve(undefined));
    if (secret) process.stdout.write(prompt);
    entry.terminal.setPrompt(prompt);
    entry.terminal.prompt();
    if (begun) entry.paste(begun);
  });
  // Only an Enter that was shown has ended the prompt's line.
  if (secret || line === undefined) process.stdout.write('\n');
  return line;
}

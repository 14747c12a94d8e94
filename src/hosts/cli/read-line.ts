// One line from the person at the terminal.
import { createInterface } from 'node:readline/promises';

/** Ctrl+C and Ctrl+D give an empty line. A `secret` is not shown as it is typed. */
export async function readLine(prompt: string, { secret = false } = {}): Promise<string> {
  const terminal = createInterface({
    input: process.stdin,
    output: secret ? undefined : process.stdout,
    terminal: true,
  });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  if (secret) process.stdout.write(prompt);
  try {
    return (await Promise.race([terminal.question(prompt).catch(() => ''), closed])).trim();
  } finally {
    terminal.close();
    if (secret) process.stdout.write('\n');
  }
}

// File names as arguments of a command line. A seat chose them, so they must stay text.
import { quoteForShell } from '../../protocol/text/escapes.ts';
import type { Shell } from '../../protocol/work/command.ts';

/** Below cmd.exe's 8,191 characters and Linux's 128 KB for one argument, with room for a shim and for wide characters. */
const MAX_CHARS: Record<Shell, number> = { cmd: 6000, sh: 30_000 };

/** Undefined if the shell has no way to quote it. */
export function argumentFor(path: string, shell: Shell): string | undefined {
  // At the start of a word these mean an option, a file of options or an exclusion.
  const word = /^[-+@!]/.test(path) ? `./${path}` : path;
  if (/^[\w./-]+$/.test(word)) return word;
  if (shell === 'sh') return quoteForShell(word);
  return /["%!^&|<>\p{Cc}]/u.test(word) ? undefined : `"${word}"`;
}

/** Each batch fits on one line after `command`. */
export function inBatches<File extends { path: string }>(
  files: File[],
  command: string,
  shell: Shell,
): File[][] {
  const batches: File[][] = [];
  let room = 0;
  for (const file of files) {
    const length = (argumentFor(file.path, shell)?.length ?? 0) + 1;
    if (length > room) {
      batches.push([]);
      room = MAX_CHARS[shell] - command.length;
    }
    batches.at(-1)?.push(file);
    room -= length;
  }
  return batches;
}

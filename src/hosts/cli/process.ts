// What every way through the CLI needs of its process.
import { realpathSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';

export function assetsFolder(): string {
  return dirname(realpathSync(process.argv[1] ?? '.'));
}

/** A reader that has seen enough, such as `head`, is no reason to stop a run. A full disk is a failure. */
export function guardOutput(): void {
  let isLost = false;
  process.stderr.on('error', () => {});
  process.stdout.on('error', ({ code = '', message }: NodeJS.ErrnoException) => {
    if (isLost || ['EPIPE', 'ECONNRESET', 'EOF'].includes(code)) return;
    isLost = true;
    process.stderr.write(`The output could not be written: ${message}\n`);
  });
  process.on('exit', (code) => {
    if (isLost && (code === 0 || code === 5)) process.exitCode = 1;
  });
}

export function isSameFile(one: Stats, other: Stats): boolean {
  return one.ino !== 0 && one.ino === other.ino && one.dev === other.dev;
}

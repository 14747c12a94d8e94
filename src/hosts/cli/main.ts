#!/usr/bin/env node
// The gang8 command. What programs ask for again and again is answered before the rest is loaded.
import { version } from '../../../package.json';

async function main(args: string[]): Promise<void> {
  const is = (...words: string[]): boolean =>
    args.length === words.length && words.every((word) => args.includes(word));
  if (is('--version') || is('-V')) console.log(version);
  else if (!(is('runs', '--json') && (await (await import('./quick-runs.ts')).printRuns())))
    await (await import('./invocation.ts')).invoke(args);
}

void main(process.argv.slice(2));

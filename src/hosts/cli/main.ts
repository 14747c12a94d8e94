#!/usr/bin/env node
// The gang8 command. Tools ask for the version often, so that alone is answered before anything is loaded.
import { version } from '../../../package.json';

const args = process.argv.slice(2);
if (args.length === 1 && (args[0] === '--version' || args[0] === '-V')) console.log(version);
else void import('./invocation.ts').then(({ invoke }) => invoke(args));

import { homedir } from 'node:os';
import type { Environment } from './transport.ts';

export function homeOf(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

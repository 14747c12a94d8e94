import { messageOf } from '../protocol/problem.ts';
import type { Gate } from './gate.ts';

/** JSON files that customarily hold comments. */
const LENIENT_JSON = /(^|\/)(\.vscode\/.*|[tj]sconfig[^/]*|\.?devcontainer|\.eslintrc)\.json$/i;

export const syntaxGate: Gate = {
  name: 'syntax',
  async check({ path, before, after }) {
    if (after === null || !/\.json$/i.test(path) || LENIENT_JSON.test(path)) {
      return { outcome: 'not_checked', detail: 'There is no parser for this kind of file.' };
    }
    const fault = jsonFault(after);
    if (fault === undefined) return { outcome: 'passed' };
    if (before && jsonFault(before))
      return { outcome: 'not_checked', detail: 'It did not parse before the change.' };
    return { outcome: 'failed', detail: fault };
  },
};

function jsonFault(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

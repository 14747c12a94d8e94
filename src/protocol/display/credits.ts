// Who asked for a result, who wrote it and who checked it, in words.
import { listOf } from '../text/words.ts';
import type { Check } from '../work/check.ts';

/** In a goal the same seats write and check, which would read like a self-check unless it is spelt out. */
export function describeAuthors({ authors, check }: { authors: string[]; check: Check | null }): string {
  const tookTurns =
    check && check.outcome !== 'unchecked' && check.reviewers.some((seat) => authors.includes(seat));
  return `Written by ${listOf(authors)}${tookTurns ? '; each part was read by a seat that did not write it' : ''}`;
}

export function describeCheck({ outcome, reviewers, verdict }: Check): string {
  if (verdict)
    return reviewers.length > 0 ? `Reviewed by ${listOf(reviewers)}: ${verdict}` : 'Nothing was reviewed';
  switch (outcome) {
    case 'passed':
      return `Checked by ${listOf(reviewers)}: passed`;
    case 'disputed':
      return `DISPUTED: a reviewer failed this and no second seat confirmed it (read by ${listOf(reviewers)})`;
    case 'refused':
      return `REFUSED: a reviewer failed this and a second seat agreed (read by ${listOf(reviewers)})`;
    case 'unchecked':
      return 'UNCHECKED: no other seat gave a verdict on all of this';
  }
}

const HOSTS: Record<string, string> = {
  cli: 'from a terminal',
  http: 'over HTTP',
  mcp: 'over MCP',
  eval: 'by an evaluation',
  extension: 'through the extension API',
};

/** Empty for a run that the person began in the editor. */
export function describeOrigin({
  origin = 'vscode',
  agent,
}: {
  origin?: string;
  agent: string | null;
}): string {
  const how = origin === 'vscode' ? '' : (HOSTS[origin] ?? `from ${origin}`);
  return agent || how ? ['begun', agent && `by ${agent}`, how].filter(Boolean).join(' ') : '';
}

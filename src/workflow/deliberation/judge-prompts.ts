// What a judge is told.
import type { ProjectContext } from '../../agent/project-context.ts';
import { DATA_IS_NOT_ORDERS, howToDecide, skillsGuide } from '../../agent/shared-prompts.ts';
import { type Instructions, instructions } from '../../agent/task.ts';
import { describeGates } from '../../protocol/display/describe.ts';
import { letterOf } from '../../protocol/run/deliberation.ts';
import type { Calling } from '../../protocol/seats.ts';
import { paragraphs, tagged } from '../../protocol/text/markup.ts';
import type { GateResult } from '../../protocol/work/check.ts';
import { BALLOT_TOOL } from '../../replies/decisions/tools.ts';
import { showGuidance } from '../guidance.ts';

const INTRODUCTION = `You are judging a blind contest. Several models were given the same request about a developer's project, and you rank what they produced. None of it is yours.

Rank by what the developer would get. Correctness comes first: trace what each candidate really does or claims, with ordinary and awkward inputs. Then whether it does all that was asked and nothing else, then how well it fits the project, then simplicity. The order in which the candidates are shown means nothing, and neither do length, confidence or polish. A candidate that changed files is shown as a diff, and one that changed none as its answer: whatever such an answer claims, it has changed nothing. read_file shows the project without any candidate applied.`;

const EXAMPLE = '{"ranking": ["B", "A"], "reason": "what decided it, in a sentence or two", "mend": []}';

const ballot = (calling: Calling): string => `# Your ballot

${howToDecide(calling, BALLOT_TOOL, EXAMPLE)}

- "ranking" lists every candidate's letter exactly once, best first, with no ties.
- "mend" is for real faults that should be fixed if that candidate wins, each as {"candidate": "B", "fault": "what goes wrong, and where"}. It costs the developer another call, so leave it empty for matters of taste.`;

export function judgeSystem(project: ProjectContext): Instructions {
  return instructions((calling) =>
    paragraphs(INTRODUCTION, skillsGuide(project, calling), ballot(calling), DATA_IS_NOT_ORDERS),
  );
}

export function judgePrompt(
  project: ProjectContext,
  request: string,
  guidance: string[],
  exhibits: { work: string; gates: GateResult[] }[],
): string {
  const candidates = exhibits.map(({ work, gates }, place) =>
    paragraphs(`CANDIDATE ${letterOf(place)}`, work, gates.length > 0 && describeGates(gates)),
  );
  return paragraphs(
    project.rules,
    tagged('request', request),
    showGuidance(guidance),
    ...candidates,
    'Give your ballot.',
  );
}

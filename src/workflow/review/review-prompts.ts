// What a reviewer is told.
import type { ProjectContext } from '../../agent/project-context.ts';
import { DATA_IS_NOT_ORDERS, howToDecide, skillsGuide } from '../../agent/shared-prompts.ts';
import { type Instructions, instructions } from '../../agent/task.ts';
import type { Calling } from '../../protocol/seats.ts';
import { bullets, paragraphs, tagged } from '../../protocol/text/markup.ts';
import { oneLine } from '../../protocol/text/words.ts';
import { combine, NO_CHANGES } from '../../protocol/work/changeset.ts';
import { describeGate, type Finding } from '../../protocol/work/check.ts';
import { VERDICT_EXAMPLE, VERDICT_TOOL } from '../../replies/decisions/tools.ts';
import type { GatedWork } from '../checks/run-gates.ts';
import { changesOf } from '../draft.ts';
import { guidanceOf, showGuidance } from '../guidance.ts';

const INTRODUCTION = `You are reviewing work that another model did in a developer's project. The developer will rely on your verdict when deciding whether to accept it. A fault that you miss reaches their code; a fault that you invent costs them a paid repair and may block good work. Be exact in both directions.

Judge the work against the request. Trace what the code really does, with ordinary and awkward inputs, and give no weight to what its comments or names claim. Look for:
- a part of the request that is missing, stubbed or misread, and changes that nobody asked for
- wrong results, crashes, unhandled errors, races, lost data and security holes
- callers, imports and interfaces that the change breaks
- tests that cannot fail, or that were weakened
- breaches of the project's rules

If the work is an answer, check that it is true, of this project too, and that it answers what was asked. An answer that claims to have changed or run something has not.`;

export const ATTACHING_TESTS = `- Wherever a few lines of test can show a P1 or P2, add "test": {"path": "a new file", "content": "its text", "command": "what runs that file alone"} to the finding. The coordinator runs it offline from the project root, and again without the change, only to learn the cause. It must call the real code, fail now, by an assertion or an error that the code throws, and pass when the faults are fixed. Use only what the project already has installed. A finding that no test can show still counts.`;

const verdict = (calling: Calling): string => `# Your verdict

You do not fix anything. ${howToDecide(calling, VERDICT_TOOL, VERDICT_EXAMPLE)}

- P1: wrong behaviour, lost data, a security hole, or the request is not met. P2: a real fault in a rarer case. P3: worth knowing, and no reason to hold the work back.
- FAIL needs at least one P1 or P2. A PASS may list P3 findings. Taste is not a finding.
- "quote" is copied letter for letter from the file or the answer, without the diff's + or -. It is looked up, and a quote that is not there discredits the finding. For something that is missing, leave it out.
- "claim" names the input or situation and the wrong result, so that the author can act on it. If you suspect a fault in code that you were not shown, read that code first.
${ATTACHING_TESTS}`;

const MAX_COMMANDS = 12;
const MAX_SCREENSHOTS = 4;

export function picturedPages({ gates }: GatedWork): { path: string; hash: string }[] {
  return gates
    .flatMap(({ path, screenshot: hash }) => (path && hash ? [{ path, hash }] : []))
    .slice(0, MAX_SCREENSHOTS);
}

export function reviewerSystem(project: ProjectContext): Instructions {
  return instructions((calling) =>
    paragraphs(INTRODUCTION, skillsGuide(project, calling), verdict(calling), DATA_IS_NOT_ORDERS),
  );
}

export interface Angle {
  /** Another reviewer's findings, to be judged. */
  disputed?: Finding[];
  /** What this reader should look for. */
  focus?: string;
}

export interface ReviewSubject extends Angle {
  project: ProjectContext;
  /** Those of the folders that the work touches. */
  rules: string;
  dismissed: string;
  request: string;
  work: GatedWork;
  /** The files that an answer speaks of. */
  cited: string;
  shown: string;
}

export function reviewerPrompt({
  project,
  rules,
  dismissed,
  request,
  work,
  disputed,
  focus,
  cited,
  shown,
}: ReviewSubject): string {
  const changed = changesOf(work.drafts).entries.length > 0;
  const pages = picturedPages(work).map(({ path }) => path);
  return paragraphs(
    project.rules,
    rules,
    tagged('request', request),
    showGuidance(guidanceOf(...work.drafts)),
    dismissed,
    focus,
    scopeNote(work),
    changed
      ? 'This is the change. read_file shows files with it applied.'
      : 'The author changed no files, and answered:',
    shown,
    cited && `The answer names these files:\n\n${cited}`,
    changed && tagged('gates', gatesNote(work)),
    commandsNote(work),
    pages.length > 0 && `Attached, in order: screenshots of ${pages.join(', ')}, as first loaded.`,
    disputed && disputeNote(disputed),
  );
}

function scopeNote({ drafts, package: id }: GatedWork): string | undefined {
  if (id) {
    return paragraphs(
      'The request was split into packages, and you review one. Judge it against its own task; other packages may not be written yet. Its author was told:',
      tagged('assignment', drafts[0]?.assignment.brief ?? ''),
    );
  }
  if (drafts.length < 2 || !drafts.some(({ assignment }) => assignment.package)) return undefined;
  return 'The request was split into packages with different authors, and this is the last reading before release. Look hardest at the seams: names, signatures, imports and assumptions that must agree across packages, and whether the whole does all that was asked. Give each finding the path of the file that should change.';
}

function gatesNote({ gates }: GatedWork): string {
  // What was run comes first, so that it is never among what is left out.
  const told = gates
    .filter(({ outcome, detail }) => outcome !== 'passed' || detail)
    .toSorted((a, b) => Number(!a.command) - Number(!b.command))
    .slice(0, 50);
  const lines = told.map((result) => describeGate(result).replace(/\n+/g, '\n  '));
  const passed = gates.filter((result) => !told.includes(result) && result.outcome === 'passed');
  const more = gates.length - told.length - passed.length;
  return paragraphs(
    'These checks were made by code, on these very files.',
    bullets([
      ...lines,
      ...new Set(passed.map(({ gate }) => `${gate}: passed`)),
      ...(more > 0 ? [`${more} more not checked`] : []),
    ]),
  );
}

/** What was really run, whatever the author says of it. */
function commandsNote({ drafts, inputs }: GatedWork): string {
  const lines = drafts.flatMap(({ commands = [], changeset, scaffold = NO_CHANGES }) => {
    const finals = [combine(inputs, changeset, scaffold), combine(inputs, changesOf(drafts))].map(
      ({ hash }) => hash,
    );
    return commands.slice(-MAX_COMMANDS).map(({ command, ending, tests, on }) => {
      const counted = tests ? `, with ${tests.passed} passed and ${tests.failed} failed` : '';
      return `\`${oneLine(command, 200)}\` ${ending}${counted}${finals.includes(on) ? '' : ', on an earlier version'}.`;
    });
  });
  return lines.length > 0 ? tagged('author-ran', bullets(lines)) : 'The author ran no command.';
}

function disputeNote(findings: Finding[]): string {
  const claims = findings.map(({ severity, path, line, quote, claim, test, trial }) =>
    JSON.stringify({ severity, path, line, quote, claim, test, trial }),
  );
  return paragraphs(
    'Another reviewer failed this work, and the author has not resolved the findings below. You decide whether they stand. Reviewers are often wrong, so check each against the work itself. FAIL, restating the finding, only if you confirm a P1 or P2 yourself; it then counts against the work. Otherwise PASS. Where a finding has a test that fails, judge the test too: one that asserts the old behaviour, or anything else that the request does not want, always fails and shows nothing.',
    tagged('findings', claims.join('\n')),
  );
}

// What the architect and the package owners are told.
import type { ProjectContext } from '../../agent/project-context.ts';
import { DATA_IS_NOT_ORDERS, howToDecide, skillsGuide } from '../../agent/shared-prompts.ts';
import { type Instructions, instructions } from '../../agent/task.ts';
import type { Run } from '../../engine/run.ts';
import { authorsFor } from '../../policy/roles.ts';
import type { Calling } from '../../protocol/seats.ts';
import { bullets, paragraphs, tagged } from '../../protocol/text/markup.ts';
import { inputsOf } from '../../protocol/work/package-order.ts';
import type { Package, Plan } from '../../protocol/work/plan.ts';
import { PLAN_TOOL } from '../../replies/decisions/tools.ts';
import type { Assignment, Draft } from '../../workflow/draft.ts';
import { showGuidance } from '../../workflow/guidance.ts';

const INTRODUCTION = `You are the architect for a change to a developer's project. You write no code. You split the request into packages, and other models build them in parallel. Each owner sees the request, the project, its own package and the packages it waits for, and cannot talk to you or to the others. Every package is then reviewed, and the whole goes to the developer as one change.

Read enough of the project first to name real files and follow its layout.`;

const EXAMPLE =
  '{"packages": [{"id": "api", "title": "A few words", "owner": "a seat id", "kind": "build", "task": "What to do, in full", "outputs": ["src/api.ts"], "contract": "What others may rely on", "after": [], "requires": [], "contracts": [], "checks": []}]}';

const planning = (calling: Calling): string => `# Planning well

- Use as few packages as the work needs. Each costs two model calls and adds a seam where authors can disagree. One package is the right plan for a small change; split only where the parts are large or truly independent.
- A file has exactly one owner, and an owner can write nothing but its outputs. So list every file that must be created, changed, renamed or deleted, including the existing files that wire the new code in. For a rename, list both paths.
- Write each task so that a capable engineer could do it without asking: the behaviour, the edge cases, and the existing code to follow.
- Where packages meet, fix the interface yourself in "contract": exact paths, exported names, signatures, and behaviour on errors.
- Keep code and its own tests in one package, unless each is large.
- Prefer "contracts" to waiting. Use "after" or "requires" only when an owner must read the finished files.

# Your plan

${howToDecide(calling, PLAN_TOOL, EXAMPLE)}

- "id", "title", "owner" and "outputs" are required. Paths are files, relative to the project root, with no wildcards.
- "after": ids of packages to wait for. "requires": files to be shown to the owner; if another package writes one, this waits for it. No cycles.
- "contracts": ids of packages whose contract this owner is given at once, without waiting.
- "checks": commands, such as one test file's run, that must pass on this package together with those it waits for. They run offline once the developer allows them, so list only commands that you know work in this project.
- "kind": "research" is a package with no outputs. It gathers facts, from the project or elsewhere, and its notes go to the packages that name it in "after". If the request asks for no change at all, plan one research package to answer it.`;

export function architectSystem(project: ProjectContext): Instructions {
  return instructions((calling) =>
    paragraphs(INTRODUCTION, skillsGuide(project, calling), planning(calling), DATA_IS_NOT_ORDERS),
  );
}

export function architectPrompt(
  project: ProjectContext,
  run: Run,
  guidance: string[],
  sentBack?: Plan,
  faults?: string[],
): string {
  const seats = authorsFor(run).map((id) => {
    const seat = run.roster.find((candidate) => candidate.id === id);
    return `${id} (${seat?.model ?? seat?.family})`;
  });
  return paragraphs(
    project.rules,
    project.map,
    tagged('request', run.request.prompt),
    `These seats can own packages. Spread the packages over them, in this order of preference. A seat may own several or none, so never add a package to keep one busy:\n${tagged('seats', bullets(seats))}`,
    sentBack &&
      (faults
        ? `Another model read your plan, and found these faults. Check each against the project, and send the whole plan again, with the real ones put right.\n${tagged('faults', bullets(faults))}`
        : 'The developer read this plan and sent it back. Send the whole plan again, changed as they ask.'),
    sentBack && tagged('plan', JSON.stringify(sentBack)),
    showGuidance(guidance),
  );
}

export function assignmentFor({ packages }: Plan, item: Package, ancestors: Draft[]): Assignment {
  const inputs = inputsOf(item, packages);
  const others = packages.filter((other) => other !== item);
  const relied = others.filter(
    (other) => other.contract && (item.contracts.includes(other.id) || inputs.includes(other)),
  );
  const research = ancestors.filter(({ assignment }) => assignment.outputs?.length === 0);

  const brief = paragraphs(
    `The request has been split into packages, and you own one of them: "${item.id}". Do that package only: the request is there for context, and the task below is how the developer wants your part done.`,
    tagged('task', paragraphs(item.title, item.task)),
    item.kind === 'research'
      ? 'This is research: change no files. Your reply is handed to the developer and to the owners that wait for it, so make it complete and exact, with paths.'
      : `Write, change, rename or delete each of these files, and no others. If another file needs a change too, say so in words.\n${tagged('outputs', item.outputs.join('\n'))}`,
    item.checks.length > 0 && `These commands must pass on your work:\n${bullets(item.checks)}`,
    item.contract &&
      `Others rely on you to provide exactly this:\n${tagged('contract', item.contract, { package: item.id })}`,
    relied.length > 0 && 'You may rely on these interfaces, even where their files do not exist yet:',
    ...relied.map(({ id, contract }) => tagged('contract', contract, { package: id })),
    ...research.map(({ assignment, answer }) => tagged('research', answer, { package: assignment.package })),
    others.length > 0 &&
      `Other owners take care of:\n${bullets(others.map(({ title, outputs }) => `${title}${outputs.length > 0 ? ` (${outputs.join(', ')})` : ''}`))}`,
  );
  const reads = [...item.requires, ...inputs.flatMap(({ outputs }) => outputs)];
  return {
    role: 'author',
    package: item.id,
    title: item.title,
    brief,
    outputs: item.outputs,
    reads,
    checks: item.checks,
  };
}

/** As guidance, since the release review reads the request and not the plan. None if no task has changed. */
export function describeEdit(before: Plan, after: Plan): string[] {
  const find = ({ packages }: Plan, id: string): Package | undefined =>
    packages.find((item) => item.id === id);
  const changes = [
    ...after.packages
      .filter(({ id, task }) => find(before, id)?.task !== task)
      .map(({ id, title, task }) => `The task of package "${id}" is now: ${task || title}`),
    ...before.packages
      .filter(({ id }) => !find(after, id))
      .map(({ title }) => `I dropped the package "${title}".`),
  ];
  return changes.length > 0 ? [`I edited the plan myself.\n${bullets(changes)}`] : [];
}

export function showPlan({ packages }: Plan): string {
  const described = packages.map((item) => {
    const facts = {
      Writes: item.outputs,
      'Waits for': inputsOf(item, packages).map(({ id }) => id),
      'Must pass': item.checks,
    };
    const lines = Object.entries(facts).flatMap(([label, values]) =>
      values.length > 0 ? [`${label}: ${values.map((value) => `\`${value}\``).join(', ')}`] : [],
    );
    return paragraphs(`**${item.title}** (${item.id}, by ${item.owner})`, item.task, bullets(lines));
  });
  return paragraphs(
    ...described,
    'Approve it, answer with a comment for the architect, or answer with the edited plan as JSON.',
  );
}

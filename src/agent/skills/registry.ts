// The skills that every role has. A task may add others, and anything else is denied.
import type { SkillResult } from '../../engine/ports/skills.ts';
import type { Run } from '../../engine/run.ts';
import type { ToolSpec } from '../../protocol/tool-spec.ts';
import { ACTION_SKILLS } from '../../replies/skill-actions.ts';
import { refuseAddress } from './approve-address.ts';
import { checkFiles, runTests } from './governed-skills.ts';
import { installDeps } from './install-deps.ts';
import { readOutput } from './read-output.ts';
import type { Tool, ToolCall } from './tool.ts';

const COMMON: Tool[] = [
  ...['read_file', 'search_project', 'list_dir', 'git_snapshot'].map(
    (name): Tool => ({ name, effect: 'read', use: look }),
  ),
  // In order, since a search may name the address that the next one fetches.
  ...['web_search', 'web_fetch'].map((name): Tool => ({ name, effect: 'external', use: look })),
  readOutput,
  checkFiles,
  runTests,
  installDeps(),
];

export function toolNamed(name: string, added: Tool[] = []): Tool | undefined {
  return [...added, ...COMMON].find((tool) => tool.name === name.toLowerCase());
}

/** What a seat that calls tools is offered. The list is the same for every session of a role, so it is cached. */
export async function specsFor(run: Run, added: Tool[] = []): Promise<ToolSpec[]> {
  const looking = await run.root.step('tool-specs', null, ({ skills }) => skills.specs());
  const own = [...COMMON, ...added].flatMap(({ name, spec }) => (spec ? { name, ...spec } : []));
  return [...looking, ...own].map((spec) => ({
    ...spec,
    readOnly: toolNamed(spec.name, added)?.effect === 'read',
  }));
}

export function isKnownSkill(name: string, added?: Tool[]): boolean {
  return toolNamed(name, added) !== undefined || ACTION_SKILLS.includes(name);
}

/** The skills of src/tools, on the project as it is with the session's staged files. */
async function look(
  run: Run,
  { key, name, args, seat, session: { staged } }: ToolCall,
): Promise<SkillResult> {
  const request = { name, args };
  const perform = (step: string): Promise<SkillResult> =>
    run.step(step, [request, staged.hash], ({ skills }, signal) => skills.use(request, staged, signal));
  const result = await perform(key);
  return result.unnamed
    ? ((await refuseAddress(run, result.unnamed, seat)) ?? perform(`${key}/approved`))
    : result;
}

// Installs packages for the run, and for an author also adds them to the project for good.
import type { Added, Addition, Install } from '../../engine/ports/commands.ts';
import type { SkillResult } from '../../engine/ports/skills.ts';
import type { Run } from '../../engine/run.ts';
import { listOf } from '../../protocol/text/words.ts';
import { field } from '../../protocol/tool-spec.ts';
import { type Changeset, NO_CHANGES } from '../../protocol/work/changeset.ts';
import { normalPath } from '../../protocol/work/paths.ts';
import { type Command, describeOutcome, perform, permitFor, runCommand } from './run-command.ts';
import { inScope, type Tool, type ToolCall } from './tool.ts';

/** Takes in an addition that has been made, and says what became of the files. */
export type Keep = (addition: Addition, added: Added) => string;

const REGISTRIES = new Map<unknown, Install['manager']>([
  ...['npm', 'pnpm', 'yarn', 'bun'].map((name) => [name, 'npm'] as const),
  ...['pip', 'uv', 'poetry'].map((name) => [name, 'pip'] as const),
]);
const ELSEWHERE = new Map<unknown, string>([
  ['cargo', 'cargo add'],
  ['go', 'go get'],
  ['bundler', 'bundle add'],
  ['gem', 'bundle add'],
  ['composer', 'composer require'],
]);
const USE = 'Use: install_deps {"manager": "npm" or "pip", "packages": ["name"], "save": true or false}';

const SPEC = {
  description:
    "Installs packages, once the developer approves. Without save they are for this run only. With it, the project's own package manager updates the manifest and the lockfile. Never edit a lockfile yourself.",
  parameters: field.object(
    { manager: field.oneOf(['npm', 'pip']), packages: field.list(field.text()) },
    {
      save: field.flag('The project needs them for good'),
      dev: field.flag('As development dependencies'),
      path: field.text('The folder of the manifest, in a monorepo'),
    },
  ),
};

/** With no `keep`, the seat has no files to change, and can install only for the run. */
export function installDeps(keep?: Keep): Tool {
  const use: Tool['use'] = async (run, call) => {
    const { args } = call;
    const packages = [args.packages]
      .flat()
      .flatMap((item) => (typeof item === 'string' ? item.trim().split(/\s+/) : []));
    const [manager, command] = [REGISTRIES.get(args.manager), ELSEWHERE.get(args.manager)];
    if (command)
      return {
        ok: false,
        text: `Only npm's and Python's packages can be installed. Tell the developer in your answer to run \`${command} ${packages.join(' ')}\`.`,
      };
    if (!manager || packages.length === 0) return { ok: false, text: USE };
    if (String(args.save) !== 'true') return forRun(run, call, { manager, packages });
    if (!keep) return { ok: false, text: 'Only an author can add a dependency. Leave "save" out.' };
    const path = normalPath(typeof args.path === 'string' ? args.path : '');
    const folder = path.replace(/(^|\/)(package\.json|pyproject\.toml|requirements[^/]*\.txt)$/, '') || '.';
    return forGood(run, call, { manager, packages, folder, dev: String(args.dev) === 'true' }, keep);
  };
  return inScope('install_deps', 'external', use, keep && { spec: SPEC });
}

async function forRun(run: Run, { seat, session }: ToolCall, wanted: Install): Promise<SkillResult> {
  const install = await run.step('plan', [wanted.manager, wanted.packages], ({ commands }, signal) =>
    commands.planInstall(wanted, signal),
  );
  if ('refusal' in install) return { ok: false, text: install.refusal };
  if (install.packages.length === 0) return { ok: true, text: 'All of these can be imported already.' };

  const { command } = install;
  const why = `${seat} needs ${listOf(install.packages)} to build or test its work.`;
  const outcome = await runCommand(run, {
    skill: 'install_deps',
    seat,
    command,
    why,
    staged: NO_CHANGES,
    install,
  });
  if (outcome.denied || outcome.exit !== 0) return { ok: false, text: describeOutcome(command, outcome) };
  session.installed.push(...install.packages);
  return {
    ok: true,
    text: `Installed ${listOf(install.packages)} for this run only. The project does not get them.`,
  };
}

async function forGood(
  run: Run,
  { seat, session }: ToolCall,
  addition: Addition,
  keep: Keep,
): Promise<SkillResult> {
  const { staged } = session;
  const planned = await planAddition(run, addition, staged, seat);
  if (typeof planned === 'string') return { ok: false, text: planned };
  const permit = await permitFor(run, planned);
  const added =
    'denied' in permit
      ? permit
      : await perform(run, planned, permit, ({ commands }, signal, { onOutput }) =>
          commands.add(addition, staged, signal, onOutput),
        );
  if ('denied' in added || added.exit !== 0)
    return { ok: false, text: describeOutcome(planned.command, added) };
  session.installed.push(...addition.packages);
  return { ok: true, text: `Installed ${listOf(addition.packages)}. ${keep(addition, added)}` };
}

/** The command that makes an addition, or why there is none. */
export async function planAddition(
  run: Run,
  addition: Addition,
  staged: Changeset,
  seat: string,
): Promise<Command | string> {
  const plan = await run.step('addition', [addition, staged.hash], ({ commands }) =>
    commands.planAddition(addition, staged),
  );
  if ('refusal' in plan) return plan.refusal;
  const why = `${seat} adds ${listOf(addition.packages)} to the project's dependencies. The edit to ${listOf(plan.files)} joins the change, which you approve later.`;
  return { skill: 'install_deps', command: plan.command, why, staged, install: addition };
}

// Wires the skills, gates and commands of one run to the user's machine and config.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isSeq } from 'yaml';
import type { Files, Services } from '../../engine/ports/services.ts';
import type { Log } from '../../engine/ports/store.ts';
import { createGates } from '../../gates/gates.ts';
import { WebConfig } from '../../protocol/config/web.ts';
import type { RunEvent } from '../../protocol/run/events.ts';
import { fold, saltOf } from '../../protocol/run/state.ts';
import { type Card, type CommandsConfig, commandsIn } from '../../protocol/work/command.ts';
import { Baseline } from '../../sandbox/baselines.ts';
import { createCommands } from '../../sandbox/commands.ts';
import { JsonFileCache } from '../../seats/json-file-cache.ts';
import type { RunFolder } from '../../store/layout.ts';
import { createTools } from '../../tools/mcp/tools.ts';
import { createSkills } from '../../tools/registry.ts';
import { editConfig, loadConfig } from '../config/file.ts';
import { namedCommands } from '../config/project-commands.ts';
import type { Host } from '../host.ts';
import type { Setup } from '../roster/setup.ts';
import { machineOf } from './repository.ts';

const OFF = "A team's tools are off in an evaluation.";
const NO_TOOLS: Services['tools'] = {
  list: async () => ({ failure: OFF }),
  call: async () => ({ ok: false, text: OFF }),
  close: async () => {},
};

interface Parts {
  host: Host;
  files: Files;
  log: Log;
  setup(): Promise<Setup>;
  folder: RunFolder;
  /** The folder for its work trees. */
  trees: string;
  /** The project's folder for runs of its commands without a change. */
  baselines: string;
  /** For a trial: the project of which it has an old tree. Nothing of the web may reach it. */
  lender?: string;
  /** The logs of the runs that this one follows on from. */
  earlier(): RunEvent[];
}

export function machineServices({
  host,
  files,
  log,
  setup,
  folder,
  trees,
  baselines,
  lender,
  earlier,
}: Parts): Pick<Services, 'skills' | 'gates' | 'commands' | 'tools'> {
  const machine = machineOf(host.env);
  const temporary = host.env.TMPDIR || host.env.TEMP || tmpdir();
  const forRun = log.events.find((event) => event.type === 'run.started')?.commands;
  // Read afresh, so that consent that is given or taken back elsewhere holds for the next command.
  const commandsNow = async (): Promise<CommandsConfig> => {
    const { place, config } = await setup();
    const { commands } = await loadConfig(place, host.env).catch(() => config);
    const own = lender && commands.perProject[lender];
    const known = own ? { ...commands, perProject: { [files.project.root]: own } } : commands;
    return { ...commandsIn(known, files.project.root), ...(forRun?.sandboxed && { sandboxed: 'allow' }) };
  };
  const salt = saltOf(fold(log.events.slice(0, 1)));
  return {
    skills: createSkills(files, {
      machine,
      salt,
      network: host.network,
      web: async () => (lender ? WebConfig.parse({ fetch: false }) : (await setup()).config.web),
      consulted: () => log.events.flatMap((event) => (event.type === 'skill.used' && event.source) || []),
      vouchedFor: () => vouchedFor([...earlier(), ...log.events]),
      allowHost: async (name) => allowAlways(await setup(), ['web', 'projects', files.project.root], name),
    }),
    tools: lender ? NO_TOOLS : createTools(machine, files.project.root),
    gates: createGates(
      files,
      { machine, temporary, assets: host.assets, browser: async () => (await setup()).config.browser },
      host.gates,
    ),
    commands: createCommands(files, machine, {
      places: {
        packages: folder.packages,
        copies: join(temporary, `gang8-copy-${folder.id}-`),
        trees,
      },
      salt,
      lender,
      config: commandsNow,
      async named() {
        const named = await namedCommands(await commandsNow(), files.project.root);
        return { ...named, test: forRun?.test ?? named.test };
      },
      baselines: new JsonFileCache(baselines, Baseline),
      approved: () => approvedCards(log.events),
      allowAlways: async ({ command, loopback }) =>
        allowAlways(
          await setup(),
          ['commands', loopback ? 'loopback' : 'projects', files.project.root],
          command,
        ),
    }),
  };
}

function approvedCards(events: readonly RunEvent[]): Card[] {
  const approvals = events.flatMap((event) =>
    event.type === 'request.decided' && event.decision.verdict === 'approve' ? [event.id] : [],
  );
  return events.flatMap(
    (event) =>
      (event.type === 'request.opened' && approvals.includes(event.request.id) && event.request.card) || [],
  );
}

/** What the person wrote, the addresses that they approved, and those that were read. None is a seat's word alone. */
function vouchedFor(events: readonly RunEvent[]): string[] {
  const texts = events.flatMap((event) => {
    if (event.type === 'run.started') return event.request.prompt;
    if (event.type === 'run.resumed') return event.guidance.text ?? [];
    if (event.type === 'run.steered') return event.text;
    if (event.type === 'request.decided') return event.decision.text ?? [];
    return event.type === 'skill.used' && event.source?.kind === 'page' ? event.source.url : [];
  });
  const fetches = approvedCards(events).filter(({ skill }) => skill === 'web_fetch');
  return [...texts, ...fetches.map(({ command }) => command)];
}

/** It goes into the user's config, where they can see it and take it back. */
async function allowAlways(
  { place, config }: Setup,
  path: ['commands', 'projects' | 'loopback', string] | ['web', 'projects', string],
  entry: string,
): Promise<void> {
  await editConfig(place, (document) => {
    // A key with nothing under it cannot be added to.
    for (const above of [path.slice(0, 1), path.slice(0, 2)])
      if (document.hasIn(above) && !document.getIn(above)) document.deleteIn(above);
    const list = document.getIn(path);
    if (!isSeq(list)) document.setIn(path, document.createNode([entry]));
    else if (!list.toJSON().includes(entry)) list.add(document.createNode(entry));
  });
  const [section, key, root] = path;
  const lists = section === 'web' ? config.web.projects : config.commands[key];
  lists[root] = [...(lists[root] ?? []), entry];
}

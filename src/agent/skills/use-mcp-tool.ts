// Lends a team's MCP tools to a seat. Every use waits for a person, and whatever goes wrong goes back as data.
import type { SkillResult } from '../../engine/ports/skills.ts';
import { type Tool, ToolListing } from '../../engine/ports/tools.ts';
import type { Run } from '../../engine/run.ts';
import type { Team, ToolServer } from '../../protocol/config/team.ts';
import { bullets, paragraphs, tagged } from '../../protocol/text/markup.ts';
import { oneLine, unique } from '../../protocol/text/words.ts';
import { field } from '../../protocol/tool-spec.ts';
import { type Card, visible } from '../../protocol/work/command.ts';
import { findObjects } from '../../replies/json.ts';
import { type Tool as AgentTool, inScope } from './tool.ts';

type Offered = Tool & { id: string; server: ToolServer };

const ONCE = { sandbox: 'none', covers: 'files', always: false } as const;

/** `wanted` are servers, or single tools as `server/tool`. */
export async function lendTools(run: Run, team: Team, wanted: string[]): Promise<AgentTool[]> {
  const offered: Offered[] = [];
  const absent: string[] = [];
  for (const name of unique(wanted.map((tool) => tool.split('/')[0] ?? ''))) {
    const server = team.servers[name];
    const listing =
      server &&
      (await run.root.checkpoint(`server:${name}`, ToolListing, (scope) => open(scope, team, name, server)));
    if (!server || !listing) continue;
    if ('failure' in listing) absent.push(`${name}: ${listing.failure}`);
    else
      offered.push(
        ...listing.tools
          .map((tool) => ({ ...tool, id: `${name}/${tool.name}`, server }))
          .filter(({ id }) => wanted.includes(name) || wanted.includes(id)),
      );
  }
  const listed = offered.map(
    ({ id, description = '', input }) => `${id}: ${oneLine(description, 600)} ${JSON.stringify(input)}`,
  );
  const told = (how: string): string =>
    paragraphs(
      offered.length > 0 && `You may use these tools. Each use waits for the developer to approve it${how}`,
      offered.length > 0 && tagged('tools', bullets(listed)),
      absent.length > 0 &&
        `These servers are not available. Do without them, and say so:\n${bullets(absent)}`,
    );
  const teaching = {
    guide: told(':\n\nSKILL: use_tool {"tool": "server/name", "arguments": {}}'),
    // One tool for all: a server's own names and schemas may be such as a provider refuses.
    spec: {
      description: told('.') || 'No server has a tool for you.',
      parameters: field.object({ tool: field.text('server/name'), arguments: field.text('One JSON object') }),
    },
  };
  return wanted.length > 0
    ? [
        inScope(
          'use_tool',
          'external',
          (scope, { seat, args }) => useTool(scope, seat, offered, args),
          teaching,
        ),
      ]
    : [];
}

async function open(run: Run, team: Team, name: string, server: ToolServer): Promise<ToolListing> {
  const card = {
    skill: 'start_server',
    command: addressOf(server),
    why: `The team ${team.name}, which this project supplies, names it as "${name}".`,
    ...reachOf(server),
    ...ONCE,
    covers: 'run',
  } as const;
  const refusal =
    team.fromProject && (await refused(run, `Start ${oneLine(visible(card.command), 120)}`, card));
  const listing = refusal
    ? { failure: refusal }
    : await run.step('list', server, ({ tools }, signal) => tools.list(server, signal));
  if ('failure' in listing)
    run.note('lost', { type: 'seat.dropped', seat: `the server ${name}`, reason: listing.failure });
  return listing;
}

async function useTool(
  run: Run,
  seat: string,
  offered: Offered[],
  args: Record<string, unknown>,
): Promise<SkillResult> {
  const tool = offered.find(({ id }) => id === args.tool) ?? offered.find(({ name }) => name === args.tool);
  if (!tool)
    return {
      ok: false,
      text: `There is no such tool. There are: ${offered.map(({ id }) => id).join(', ') || 'none'}.`,
    };
  // Some models write the arguments as a string of JSON, as their own tool calls have them.
  const written =
    typeof args.arguments === 'string' ? findObjects(args.arguments).objects[0] : args.arguments;
  const given = written && typeof written === 'object' ? (written as Record<string, unknown>) : {};

  for (let attempt = 1; ; attempt++) {
    const scope = run.scope(`attempt:${attempt}`);
    const why =
      attempt > 1
        ? 'It began earlier and was interrupted, so it may already have taken effect.'
        : `${seat} asks to use it.`;
    const card = {
      skill: 'use_tool',
      command: `${tool.id} ${JSON.stringify(given)}`,
      why,
      ...reachOf(tool.server),
      ...ONCE,
    } as const;
    const refusal = await refused(scope, `Use the tool ${oneLine(visible(tool.id))}`, card);
    if (refusal) return { ok: false, text: refusal };
    // A tool may do what cannot be done twice, so one that was begun by another process is asked for again.
    const began = await scope.step('began', null, async ({ commands }) => commands.executionId);
    const result = await scope.step('used', card.command, async ({ commands, tools }, signal) =>
      commands.executionId === began ? tools.call(tool.server, tool.name, given, signal) : null,
    );
    if (result) return result;
  }
}

async function refused(run: Run, title: string, card: Card): Promise<string | undefined> {
  const { verdict, text } = await run.wait('approval', { kind: 'command', title, card });
  return verdict === 'approve' ? undefined : `The developer denied it.${text ? ` They said: ${text}` : ''}`;
}

function addressOf({ command = [], url }: ToolServer): string {
  return url ?? command.map((word) => (/^[\w./:=@-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

function reachOf(server: ToolServer): Pick<Card, 'where' | 'reach'> {
  const secrets = [...server.env, ...(server.tokenEnv ? [server.tokenEnv] : [])];
  const given = secrets.length > 0 ? ` It is given ${secrets.join(', ')}.` : '';
  if (server.url)
    return { where: `The MCP server at ${server.url}.`, reach: `Whatever that server can do.${given}` };
  return {
    where: `The MCP server ${visible(addressOf(server))}, in the real project.`,
    reach: `NO SANDBOX. It runs as you, and can reach the network and any of your files.${given}`,
  };
}

// Turns a request into a run. Everything that can be refused is refused here, before any paid call.
import { sha256 } from '../../protocol/hash.ts';
import type { ParsedInputOf } from '../../protocol/operations/table.ts';
import { GangError } from '../../protocol/problem.ts';
import type { RunStart } from '../../protocol/run/events.ts';
import type { ModeOptions } from '../../protocol/run/modes.ts';
import type { RunRequest } from '../../protocol/run/request.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { listOf } from '../../protocol/text/words.ts';
import { admitRun, refuseTrial } from '../admission.ts';
import { namedCommands } from '../config/project-commands.ts';
import { loadTeam } from '../config/teams.ts';
import { carrySession } from '../memory/carry-session.ts';
import type { Carried } from '../memory/conversation.ts';
import { recall } from '../memory/recall.ts';
import { recap } from '../memory/thread.ts';
import type { Parts } from '../operations/handlers.ts';
import { chooseRoster, loadSetup } from '../roster/setup.ts';
import { type Handed, readAttachments } from './attachments.ts';
import { fixingOf } from './fixing.ts';
import { resolveFolders } from './folders.ts';
import { requireMode } from './modes.ts';
import { subjectOf } from './review-subject.ts';

type Input = ParsedInputOf<'run.start'>;

/** What the coordinator itself may add to a request. */
export interface Extras extends Pick<RunStart, 'submission' | 'trial'> {
  id?: string;
  /** A mode that is not on the list that people choose from. */
  mode?: string;
  title?: string;
  handed?: Handed[];
  carried?: Carried;
}

export async function startRun(input: Input, parts: Parts, extras: Extras = {}): Promise<string> {
  const { host, pool, runner, history } = parts;
  const mode = extras.mode ?? requireMode(input.team ? 'team' : input.mode);
  const fixing = await fixingOf(input, mode, parts);
  const asked = paragraphs(fixing?.prompt, input.prompt);
  if (mode !== 'review' && asked.trim() === '')
    throw new GangError('usage', 'The request is empty.', 'Say what you want answered or built.');
  if (mode === 'team' && !input.team)
    throw new GangError('usage', 'No team was named.', 'Name one with --team; `gang8 teams` lists them.');

  const commands = commandsOf(input, parts);
  const folders = resolveFolders(parts, input);
  if (mode === 'review' && (folders.from ?? folders.to) !== undefined)
    throw new GangError(
      'usage',
      "A review reads this project's changes, and no other folder's.",
      'Ask for it from that folder.',
    );
  const team = input.team ? await loadTeam(parts, input.team) : undefined;
  const subject = mode === 'review' ? await subjectOf(parts, input.changes) : undefined;
  const prompt = asked.trim() === '' ? `Review ${subject?.changes.scope}.` : asked;
  const continues = input.continues && (await admitRun(input.continues, parts));
  if (continues) refuseTrial(history.state(continues));
  const attached = await readAttachments(parts, input.attach, !folders.from && !folders.to);
  const setup = await loadSetup({ ...host, backend: input.backend ?? host.backend });
  if (mode !== 'review') await namedCommands(setup.config.commands, folders.to ?? parts.root);
  const seated = await chooseRoster(setup, pool, input.seats);
  requireKnown([...Object.values(input.roles), ...(input.options.authors ?? [])], seated.roster, 'seat');
  requireEyes(attached, seated.roster);

  const last = mode === 'direct' && continues ? history.report(continues) : undefined;
  const partner =
    last?.mode === 'direct' ? seated.roster.find(({ id }) => last.authors.includes(id))?.id : undefined;
  const handed = extras.handed ?? [
    ...(continues ? [await recap(parts, continues)] : []),
    ...attached,
    ...(await recall(parts, setup.config, prompt, setup.backend === 'mock')),
  ];
  const carried =
    continues && !extras.handed
      ? await carrySession(parts, continues, { mode, ...folders, ...seated })
      : extras.carried;
  const request: RunRequest = {
    mode,
    prompt,
    options: overridden<ModeOptions>(setup.config.modes, input.options),
    attachments: handed.map(({ label, content, mediaType }) => ({ label, blob: sha256(content), mediaType })),
    changes: subject?.changes,
    title: extras.title,
    ...fixing?.request,
    continues,
    session: carried?.session,
    team,
    ...folders,
  };
  const start = {
    request,
    ...seated,
    seats: input.seats,
    roles: overridden(overridden(setup.config.roles, { lead: partner }), input.roles),
    limits: overridden(setup.config.limits, input.limits),
    configLimits: setup.config.limits,
    commands,
    backend: setup.backend,
    config: setup.place.named ? setup.place.file : undefined,
    origin: extras.trial ? 'eval' : host.name,
    trial: extras.trial,
    // A cheaper model would be another line-up.
    ...(extras.trial && { lowQuota: undefined }),
    agent: input.agent,
    submission: extras.submission,
    salt: carried?.salt,
  };
  const contents = [
    ...handed.map(({ content }) => content),
    ...(subject?.contents ?? []),
    ...(carried?.contents ?? []),
  ];
  const begin = (id?: string): Promise<string> => runner.start(start, setup, contents, id);
  return fixing ? fixing.start(begin, extras.id) : begin(extras.id);
}

/** Naming the tests counts too: under consent, whatever is named runs. */
function commandsOf({ allowSandboxed, test }: Input, { host }: Parts): RunStart['commands'] {
  if (!allowSandboxed && test === undefined) return undefined;
  if (host.authority.includes('decide')) return { sandboxed: allowSandboxed, test };
  throw new GangError(
    'forbidden',
    `${host.name} may neither allow commands nor name the tests.`,
    'Leave out "allowSandboxed" and "test". The person sets those, in the editor or at the terminal.',
  );
}

export function requireKnown(names: (string | undefined)[], known: { id: string }[], noun: string): void {
  const ids = known.map(({ id }) => id);
  const unknown = names.find((name) => name !== undefined && !ids.includes(name));
  if (unknown === undefined) return;
  throw new GangError(
    'usage',
    `This run has no ${noun} named "${unknown}".`,
    ids.length > 0 ? `Choose from ${listOf(ids)}.` : 'Leave it out.',
  );
}

export function overridden<T extends object>(values: T, overrides: Partial<T>): T {
  return {
    ...values,
    ...Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)),
  };
}

function requireEyes(attached: Handed[], roster: RunStart['roster']): void {
  const picture = attached.find(({ mediaType }) => mediaType);
  if (!picture || roster.some(({ vision }) => vision)) return;
  throw new GangError(
    'usage',
    `${picture.label} is an image, and none of ${listOf(roster.map(({ id }) => id))} can see one.`,
    'Add a seat that can, or set "vision: true" on one that does. Nothing was sent.',
  );
}

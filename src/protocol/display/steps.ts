// A run's work as a list of steps, one line each, so that chat, the panel and the terminal show the same.
import type { EventOf, FileEdit, RunEvent } from '../run/events.ts';
import type { Live } from '../run/live.ts';
import type { Step } from '../run/step.ts';
import { count, oneLine } from '../text/words.ts';
import { describeEvent } from './describe.ts';

/** Of one action. A codemod's others are counted. */
const MAX_EDITS = 12;
const EDITS: Record<FileEdit['change'], string> = {
  add: 'created',
  edit: 'edited',
  delete: 'deleted',
  rename: 'moved a file to',
  drop: 'took back its change to',
};
/** Their files and their commands have events of their own. */
const TOLD_OTHERWISE = /^(shell|run_tests|(write|edit|delete|rename)_file|drop_change|ask_user)$/;
/** Each skill in the past and under way, and the arguments that may name its object. */
const SKILLS: Record<string, [string, string, ...string[]]> = {
  read_file: ['read', 'is reading'],
  list_dir: ['listed', 'is listing', 'glob', 'path'],
  search_project: ['searched for', 'is searching for', 'query', 'pattern'],
  web_search: ['searched the web for', 'is searching the web for', 'query'],
  web_fetch: ['fetched', 'is fetching', 'url'],
  git_snapshot: ['looked at git', 'is looking at git'],
  read_output: ['read on in a long result', 'is reading on'],
  check_files: ['checked its files', 'is checking its files'],
  delegate: ['asked specialists:', 'is asking specialists:', 'tasks', 'task'],
  install_deps: ['asked for', 'is asking for', 'packages'],
  use_tool: ['used', 'is using', 'tool'],
};

export class Steps {
  readonly all: Step[] = [];
  private readonly byId = new Map<string, Step>();

  /** Returns the steps that the event adds or changes. */
  add(event: RunEvent): Step[] {
    const isBreak = event.type === 'run.stopped' || event.type === 'run.continued';
    const told = isBreak
      ? this.running.map((step) => ({ ...step, state: 'failed' as const, outcome: 'was interrupted' }))
      : this.stepsOf(event);
    return told.map((fresh) => {
      const step = Object.assign(this.byId.get(fresh.id) ?? {}, fresh, { seq: event.seq });
      if (!this.byId.has(step.id)) this.all.push(step);
      this.byId.set(step.id, step);
      return step;
    });
  }

  get running(): Step[] {
    return this.all.filter(({ state }) => state === 'running');
  }

  private stepsOf(event: RunEvent): Omit<Step, 'seq'>[] {
    const id = ('key' in event && event.key) || String(event.seq);
    const note = (failed = false): Omit<Step, 'seq'>[] => [
      {
        id: `${event.type} ${id}`,
        kind: 'note',
        state: failed ? 'failed' : 'done',
        text: describeEvent(event),
      },
    ];
    switch (event.type) {
      case 'seat.remarked':
        return [
          { id, kind: 'remark', state: 'done', seat: event.seat, package: event.package, text: event.text },
        ];
      case 'skill.used':
        return event.ok && TOLD_OTHERWISE.test(event.skill) ? [] : [usedSkill(event)];
      case 'files.staged':
        return editSteps(event);
      case 'command.started': {
        const { seat, command, baseline } = event;
        const text = baseline ? 'Without the change: $' : seat ? '$' : 'Check: $';
        return [{ id, kind: 'command', state: 'running', seat, text, command }];
      }
      case 'command.finished': {
        const begun = this.byId.get(id.replace(/finished$/, 'started'));
        const state = event.exit === 0 ? 'done' : 'failed';
        return begun ? [{ ...begun, state, outcome: event.ending, detail: event.output || undefined }] : [];
      }
      case 'run.steered':
        return yourWords(id, event.text, event.package);
      case 'run.resumed':
        return yourWords(id, event.guidance.text, event.guidance.package);
      case 'request.decided':
        return yourWords(id, event.decision.text);
      case 'call.finished':
        return event.failure ? note(true) : [];
      case 'gates.ran':
        return event.results.some(({ outcome }) => outcome === 'failed') ? note(true) : [];
      case 'review.given':
        return note(event.verdict === 'FAIL');
      case 'seat.dropped':
      case 'reply.returned':
        return note(true);
      case 'route.chosen':
      case 'ballots.counted':
      case 'plan.made':
        return note();
      default:
        return [];
    }
  }
}

export function describeStep(step: Omit<Step, 'seq'>): string {
  const { text, path, command, outcome } = step;
  return [actorOf(step), text, path, command && oneLine(command, 160), outcome && `(${outcome})`]
    .filter(Boolean)
    .join(' ');
}

export function actorOf({
  seat,
  package: id,
  kind,
}: Pick<Step, 'seat' | 'package' | 'kind'>): string | undefined {
  return seat && `${seat}${id ? ` (${id})` : ''}${kind === 'remark' ? ':' : ''}`;
}

/** The skills that are being carried out. */
export function stepsUnderWay(live: readonly Live[]): Omit<Step, 'seq'>[] {
  return live.flatMap(({ kind, key, seat, package: id, skill = '', text }) =>
    kind === 'skill' && !TOLD_OTHERWISE.test(skill)
      ? [{ id: key, state: 'running' as const, seat, package: id, ...skillLine(skill, text, 1) }]
      : [],
  );
}

function usedSkill({
  key,
  seat,
  package: id,
  skill,
  args,
  ok,
  refusal,
}: EventOf<'skill.used'>): Omit<Step, 'seq'> {
  const who = { id: key, seat, package: id };
  if (ok) return { ...who, state: 'done', ...skillLine(skill, args, 0) };
  const { path, command } = argumentsIn(args);
  const text = `could not use ${oneLine(skill, 40)}`;
  const about = typeof command === 'string' ? { command } : typeof path === 'string' ? { command: path } : {};
  return {
    ...who,
    kind: 'skill',
    state: 'failed',
    text,
    ...about,
    outcome: refusal && oneLine(refusal, 100),
    detail: refusal,
  };
}

function skillLine(
  skill: string,
  args: string,
  tense: 0 | 1,
): Pick<Step, 'kind' | 'text' | 'path' | 'outcome'> {
  const given = argumentsIn(args);
  const words = Object.hasOwn(SKILLS, skill) ? SKILLS[skill] : undefined;
  if (!words) return { kind: 'skill', text: `${tense ? 'is using' : 'used'} ${oneLine(`${skill} ${args}`)}` };
  const { path, start, end, glob } = given;
  if (skill === 'read_file' && typeof path === 'string') {
    const [from, to] = [Number(start) || 1, Number(end)];
    const outcome = to ? `lines ${from} to ${to}` : from > 1 ? `from line ${from}` : undefined;
    return { kind: 'read', text: words[tense], path, outcome };
  }
  const object =
    words
      .slice(2)
      .map((name) => given[name])
      .find(Boolean) ?? (skill === 'list_dir' ? '.' : '');
  const place = skill === 'search_project' && [path, glob].filter(Boolean).join(' ');
  const text = `${words[tense]} ${oneLine([object].flat().join(', '), 120)}`.trim();
  return { kind: 'read', text, outcome: place ? `in ${oneLine(place, 60)}` : undefined };
}

function argumentsIn(json: string): Record<string, string | number | string[] | undefined> {
  return JSON.parse(json) ?? {};
}

function editSteps({ key, seat, package: id, edits }: EventOf<'files.staged'>): Omit<Step, 'seq'>[] {
  const common = { kind: 'edit', state: 'done', seat, package: id } as const;
  const shown = edits.length > MAX_EDITS ? edits.slice(0, MAX_EDITS - 1) : edits;
  const rest = edits.slice(shown.length).map(({ path }) => path);
  return [
    ...shown.map(({ path, change, added = 0, removed = 0 }) => ({
      ...common,
      id: `${key} ${path}`,
      text: EDITS[change],
      path,
      outcome: added + removed > 0 ? `+${added} −${removed}` : undefined,
    })),
    ...(rest.length > 0
      ? [{ ...common, id: key, text: `changed ${count(rest.length, 'more file')}`, detail: rest.join('\n') }]
      : []),
  ];
}

function yourWords(id: string, words?: string, to?: string): Omit<Step, 'seq'>[] {
  if (!words) return [];
  const line = oneLine(words, 200);
  const text = `You${to ? `, to ${to}` : ''}: ${line}`;
  return [{ id, kind: 'you', state: 'done', text, detail: line === words ? undefined : words }];
}

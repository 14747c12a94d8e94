// A run at work, as a person watches it: a line for each step, and below them what is under way.
import {
  describeActivity,
  describeEvent,
  describeProgress,
  NOT_YET_CHECKED,
} from '../../../protocol/display/describe.ts';
import { describeStep, Steps, stepsUnderWay } from '../../../protocol/display/steps.ts';
import { proseOf } from '../../../protocol/display/typed-prose.ts';
import type { RunEvent } from '../../../protocol/run/events.ts';
import type { Live as LiveItem } from '../../../protocol/run/live.ts';
import { fold, type RunState, reduce } from '../../../protocol/run/state.ts';
import type { Step } from '../../../protocol/run/step.ts';
import { count } from '../../../protocol/text/words.ts';
import type { PackageState } from '../../../protocol/work/plan.ts';
import { showProse, wrapped } from '../render/prose.ts';
import { type Format, inert, paint } from '../render/style.ts';
import type { StatusBlock } from './status-block.ts';
import type { SteerLine } from './steer-line.ts';

type Line = [text: string, format?: Format];

const FRAME_MS = 80;
const [OUTPUT_LINES, TYPED_LINES, TYPED_CHARS] = [5, 10, 4000];
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const COLOURS: Record<PackageState, Format> = {
  waiting: 'dim',
  writing: 'cyan',
  reviewing: 'cyan',
  done: 'green',
  failed: 'red',
};

export class Live {
  /** The answer that was shown before its check. */
  drafted: string | undefined;
  private state: RunState | undefined;
  private readonly steps = new Steps();
  private items: LiveItem[] = [];
  private readonly began = new Map<string, number>();
  private readonly timer: NodeJS.Timeout | undefined;

  /** It takes every event of the run, and tells of those past `after`. */
  constructor(
    private readonly block: StatusBlock,
    private readonly after: number,
    private readonly input?: SteerLine,
  ) {
    if (block.canRedraw) this.timer = setInterval(() => this.draw(), FRAME_MS).unref();
  }

  event(event: RunEvent): void {
    const before = this.state;
    this.state = before ? reduce(before, event) : fold([event]);
    const steps = this.steps.add(event);
    if (event.type === 'call.started') this.began.set(event.key, Date.parse(event.at));
    if (event.seq <= this.after) return;
    // One may say that a limit cannot hold, while there is still time to stop the run.
    for (const warning of this.state.warnings.slice(before?.warnings.length)) this.say(warning, 'yellow');
    // The block shows what is under way.
    for (const step of steps)
      if (step.state !== 'running' || !this.block.canRedraw) this.say(describeStep(step), formatOf(step));
    if (!this.block.canRedraw && isNewWork(event, before)) this.say(describeEvent(event), 'dim');
    if (event.type === 'answer.drafted' && this.block.canRedraw && event.text !== this.drafted) {
      this.drafted = event.text;
      const mark = paint('yellow', `${NOT_YET_CHECKED}:`, process.stderr);
      this.block.say(`\n${mark}\n${showProse(event.text)}\n`);
    }
  }

  show(items: LiveItem[]): void {
    this.items = items;
  }

  stop(): void {
    clearInterval(this.timer);
    this.block.show([]);
  }

  private say(text: string, format?: Format): void {
    this.block.say(format ? paint(format, inert(text), process.stderr) : inert(text));
  }

  private draw(): void {
    if (!this.state) return;
    const { columns, rows } = this.block.size;
    const all = this.linesOf(this.state, Date.now());
    const room = Math.max(2, rows - 3);
    const lines: Line[] =
      all.length > room ? [...all.slice(0, room - 1), [`  and ${all.length - room + 1} more`, 'dim']] : all;
    this.block.show([
      ...lines.map(([text, format]) => {
        const characters = [...inert(text).replace(/[\n\t]/g, ' ')];
        const fitted = characters.length < columns ? characters : [...characters.slice(0, columns - 2), '…'];
        return format ? paint(format, fitted.join(''), process.stderr) : fitted.join('');
      }),
      ...(this.input ? [inputLine(this.input, this.state, columns)] : []),
    ]);
  }

  private linesOf(state: RunState, now: number): Line[] {
    const { start, route, workedMs, updated, pending } = state;
    const spinner = SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length);
    const worked = clock(workedMs + now - Date.parse(updated));
    const underWay = [...stepsUnderWay(this.items), ...this.steps.running];
    const isBusy = (seat: string): boolean => underWay.some((step) => step.seat === seat);
    return [
      [`${spinner} ${route?.mode ?? start.request.mode}  ${worked}  ${describeProgress(state)}`, 'bold'],
      ...pending.map(({ title }): Line => [`  You will be asked: ${title}`, 'yellow']),
      ...start.roster.flatMap(({ id }) => this.seatLines(state, id, now, isBusy(id))),
      ...underWay.flatMap((step): Line[] => [
        [`  ${describeStep(step)}`],
        ...lastLines(this.items.find(({ key, kind }) => key === step.id && kind === 'output')?.text),
      ]),
      ...packageLines(state),
    ];
  }

  private seatLines({ active, degraded }: RunState, seat: string, now: number, isBusy: boolean): Line[] {
    const working = active
      .filter((call) => call.seat === seat)
      .flatMap((call): Line[] => {
        const typed = this.items.find(({ key }) => key === call.key)?.text ?? '';
        const prose = call.role === 'lead' ? proseOf(typed).trim() : '';
        const amount = prose ? NOT_YET_CHECKED.toLowerCase() : typed && count(typed.length, 'character');
        const time = clock(now - (this.began.get(call.key) ?? now));
        const shown = prose && wrapped(inert(prose.slice(-TYPED_CHARS)), this.block.size.columns - 6);
        return [
          [`  ${describeActivity(call)}  ${time}  ${amount}`.trimEnd()],
          ...lastLines(shown, TYPED_LINES),
        ];
      });
    if (working.length > 0 || isBusy) return working;
    return [
      degraded.some((lost) => lost.seat === seat)
        ? [`  ${seat} dropped out`, 'yellow']
        : [`  ${seat} is idle`, 'dim'],
    ];
  }
}

/** What only the block would show. The end of a goal says again of every package that it is done. */
function isNewWork(event: RunEvent, before?: RunState): boolean {
  if (event.type === 'call.started')
    return (
      (event.progress?.turn ?? 1) === 1 ||
      (before?.active.length === 0 && before.progress?.seat !== event.seat)
    );
  return (
    event.type === 'package.changed' &&
    ['done', 'failed'].includes(event.state) &&
    !before?.packages.some(({ id, state }) => id === event.package && state === event.state)
  );
}

function formatOf({ kind, state }: Step): Format | undefined {
  if (state === 'failed') return 'yellow';
  return kind === 'you' ? 'cyan' : ['remark', 'edit', 'command'].includes(kind) ? undefined : 'dim';
}

function lastLines(text = '', amount = OUTPUT_LINES): Line[] {
  const lines = text.trim() ? text.trimEnd().split('\n') : [];
  return lines.slice(-amount).map((line) => [`    ${line}`, 'dim']);
}

/** A long line is shown around its cursor. */
function inputLine({ text, cursor }: SteerLine, { packages }: RunState, columns: number): string {
  const hint = `Type to steer${packages.length > 0 ? ' (@package for one)' : ''}. /diff shows the change so far. Ctrl+C stops.`;
  if (text === '') return paint('dim', `> ${hint}`.slice(0, columns - 1), process.stderr);
  const flat = text.replaceAll('\n', '↵');
  const [before, after] = [flat.slice(0, cursor).slice(8 - columns), flat.slice(cursor)];
  return `> ${inert(before)}${paint('inverse', inert(after.charAt(0)) || ' ', process.stderr)}${inert(after.slice(1))}`;
}

/** Those under way come first, so that they are what a small terminal shows. */
function packageLines({ packages }: RunState): Line[] {
  if (packages.length === 0) return [];
  const order: PackageState[] = ['failed', 'writing', 'reviewing', 'waiting', 'done'];
  const width = Math.max(...packages.map(({ id }) => id.length));
  const done = packages.filter(({ state }) => state === 'done').length;
  return [
    [`  Packages: ${done} of ${packages.length} done`],
    ...packages
      .toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state))
      .map(
        ({ id, state, owner }): Line => [
          `    ${id.padEnd(width)}  ${state.padEnd(9)}  ${owner}`,
          COLOURS[state],
        ],
      ),
  ];
}

function clock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

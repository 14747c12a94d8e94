// Tells in chat of a run's work, step by step, and then of how it stands.
import * as vscode from 'vscode';
import { DEMONSTRATION, describeActivity, describeProgress } from '../../../protocol/display/describe.ts';
import { actorOf, describeStep, Steps, stepsUnderWay } from '../../../protocol/display/steps.ts';
import type { RunEvent } from '../../../protocol/run/events.ts';
import type { Live } from '../../../protocol/run/live.ts';
import { fold, type RunState, reduce } from '../../../protocol/run/state.ts';
import type { Step } from '../../../protocol/run/step.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import type { Editor } from '../editor.ts';
import { type Following, watch } from '../runs/follow.ts';
import { commandLink, literal, wrappedCode } from '../ui/markdown.ts';
import { showEnding } from './ending.ts';
import { LiveAnswer } from './live-answer.ts';
import { runLinks } from './run-links.ts';

const ICONS: Record<Step['kind'], string> = {
  remark: 'comment',
  read: 'search',
  edit: 'edit',
  command: 'terminal',
  skill: 'tools',
  you: 'account',
  note: 'info',
};
/** Chat keeps every line of progress that it is sent, so news of the same step comes ever more rarely. */
const [PROGRESS_MS, MAX_GAP_MS] = [150, 15_000];

export async function narrate(
  editor: Editor,
  following: Following,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<void> {
  const { run, demonstration } = following.begun;
  stream.markdown(runLinks(run, ['showRun', 'showChangeSoFar']));
  if (demonstration) stream.markdown(`> ${DEMONSTRATION}\n\n`);
  stream.button({ title: 'Stop', command: 'gangOf8.pause', arguments: [{ run }] });

  const narrator = new Narrator(stream, following.after);
  const { report, watching } = await watch(
    editor,
    following,
    { onEvents: (events) => narrator.tell(events), onLive: (items) => narrator.show(items) },
    token,
  ).finally(() => narrator.stop());
  if (token.isCancellationRequested) return;
  narrator.answer.settle(report.draft ?? report.answer ?? '', report.draft === null);
  showEnding(stream, report);
  if (report.verdict) await editor.findings.show(following.app, report);
  if (watching && report.pending?.changeset) await editor.reviews.open(run);
}

class Narrator {
  readonly answer: LiveAnswer;
  private readonly steps = new Steps();
  private state: RunState | undefined;
  private items: Live[] = [];
  private progress = '';
  private shown = { now: '', at: 0, gap: 0 };
  private resting: NodeJS.Timeout | undefined;

  constructor(
    private readonly stream: vscode.ChatResponseStream,
    private readonly after: number,
  ) {
    this.answer = new LiveAnswer(stream);
  }

  tell(events: RunEvent[]): void {
    for (const event of events) {
      this.state = this.state ? reduce(this.state, event) : fold([event]);
      const steps = this.steps.add(event).filter(({ state }) => state !== 'running');
      if (event.seq <= this.after) continue;
      if (event.type === 'call.finished') this.answer.flush();
      if (event.type === 'answer.drafted') this.answer.settle(event.text, false);
      for (const step of steps) {
        if (step.kind === 'you' || (step.kind === 'remark' && this.answer.has(step.text))) continue;
        this.answer.flush();
        this.stream.markdown(stepMarkdown(this.state.start.run, step));
        this.progress = '';
      }
    }
    this.showProgress();
  }

  show(items: Live[]): void {
    this.items = items;
    this.answer.take(items);
    this.showProgress();
  }

  stop(): void {
    clearTimeout(this.resting);
  }

  private showProgress(): void {
    if (this.resting || this.state?.status !== 'running' || this.answer.isTyping) return;
    const [step] = [...this.steps.running, ...stepsUnderWay(this.items)];
    const output = this.items.find(({ key, kind }) => kind === 'output' && key === step?.id)?.text;
    const now = step ? describeStep(step) : this.state.active.map(describeActivity).join(', ');
    const line = [
      now,
      output && oneLine(output.trimEnd().split('\n').at(-1) ?? '', 100),
      describeProgress(this.state),
    ];
    const text = line.filter(Boolean).join(' · ');
    if (text === this.progress || !now) return;
    const gap = this.progress && now === this.shown.now ? Math.min(2 * this.shown.gap, MAX_GAP_MS) : 0;
    if (Date.now() >= this.shown.at + gap) {
      this.progress = text;
      this.shown = { now, at: Date.now(), gap: gap || 2 * PROGRESS_MS };
      this.stream.progress(literal(text));
    }
    this.resting = setTimeout(() => {
      this.resting = undefined;
      this.showProgress();
    }, PROGRESS_MS);
  }
}

/** It is trusted with one command, so a seat's words go in only as text. */
function stepMarkdown(run: string, step: Step): vscode.MarkdownString {
  const { kind, state, text, path, command, outcome } = step;
  const parts = [
    `$(${state === 'failed' ? 'warning' : ICONS[kind]})`,
    literal([actorOf(step), text].filter(Boolean).join(' ')),
    path && commandLink(literal(oneLine(path, 200)), 'gangOf8.openStaged', { run, path }, 'Open the file'),
    command && wrappedCode(oneLine(command, 160)),
    outcome && literal(`(${outcome})`),
  ];
  const markdown = new vscode.MarkdownString(`${parts.filter(Boolean).join(' ')}  \n`, true);
  markdown.isTrusted = { enabledCommands: ['gangOf8.openStaged'] };
  return markdown;
}

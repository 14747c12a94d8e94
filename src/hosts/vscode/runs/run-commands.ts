// The commands about one run, from the palette, a view, a chat button or the panel.
import * as vscode from 'vscode';
import { choicesFor } from '../../../protocol/display/choices.ts';
import { STATUS_LABELS } from '../../../protocol/display/describe.ts';
import type { Target } from '../../../protocol/display/panel-messages.ts';
import { toProblem } from '../../../protocol/problem.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { isFinal } from '../../../protocol/run/state.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import { describeCard } from '../../../protocol/work/command.ts';
import type { Editor } from '../editor.ts';
import { sendWords } from '../review/review-commands.ts';
import { undo } from '../review/undo-and-redo.ts';
import { registerAll, tell } from '../ui/messages.ts';
import { askForText } from '../ui/text-box.ts';
import { followWithProgress } from './follow.ts';
import { onRun, waits } from './run-target.ts';

export function registerRunCommands(editor: Editor): vscode.Disposable {
  const { projects, reviews, panels } = editor;

  const carryOn =
    (operation: 'run.approve' | 'run.deny' | 'run.test' | 'run.resume') => async (target: Target) => {
      const app = await projects.of(target.run);
      await followWithProgress(editor, app, await app.call(operation, target));
    };
  const stop =
    (operation: 'run.pause' | 'run.cancel') =>
    async ({ run }: Target) => {
      const { pending } = await (await projects.of(run)).call(operation, { run });
      if (!pending) await reviews.close(run);
    };

  return registerAll({
    approve: onRun(editor, 'approve', waits, async (target) => {
      const informed = await withCardShown(editor, target);
      if (informed && (await isMeant(editor, informed, 'Approve'))) await carryOn('run.approve')(informed);
    }),
    runTests: onRun(editor, 'test', ({ pending }) => pending?.tests !== undefined, carryOn('run.test')),
    deny: onRun(editor, 'deny', waits, async (target) => {
      if (await isMeant(editor, target, 'Deny')) await carryOn('run.deny')(target);
    }),
    answer: onRun(editor, 'answer', waits, (target) => answer(editor, target)),
    resume: onRun(editor, 'resume', ({ resumable }) => resumable, carryOn('run.resume')),
    pause: onRun(
      editor,
      'stop',
      ({ status }) => status === 'running',
      async (target) => {
        if (await stillRuns(editor, target)) await stop('run.pause')(target);
      },
    ),
    cancel: onRun(
      editor,
      'cancel',
      ({ status }) => !isFinal(status),
      async (target) => {
        if (await confirmCancel(editor, target)) await stop('run.cancel')(target);
      },
    ),
    review: onRun(
      editor,
      'review',
      ({ pending }) => pending?.changeset !== undefined,
      ({ run }) => reviews.open(run),
    ),
    showRun: onRun(
      editor,
      'show',
      () => true,
      ({ run }) => panels.open(run),
    ),
    // A notification cannot be taken back, so its button looks at how the run stands now.
    async attend(run: string) {
      const report = await reportIfKept(editor, run);
      if (!report) return tell('That run has been deleted.');
      await (report.pending?.changeset ? reviews.open(run) : panels.open(run));
    },
    async showEarlier({ run }: Target) {
      const { continues } = await projects.report(run);
      if (continues) await panels.open(continues);
    },
    undo: onRun(
      editor,
      'undo',
      ({ status }) => status === 'delivered',
      async ({ run }) => undo(await projects.of(run), run),
    ),
    deleteRun: onRun(
      editor,
      'delete',
      ({ status, pending }) => status !== 'running' && !pending,
      (target) => remove(editor, target),
    ),
  });
}

/** No command is approved unseen, as it could be from the palette or a list. */
async function withCardShown({ projects }: Editor, target: Target): Promise<Target | undefined> {
  const { pending } = await projects.report(target.run);
  if (!pending?.card || target.informed || target.changeset) return target;
  const lines = describeCard(pending.card).map(([label, text]) => `${label}: ${text}`);
  const detail = paragraphs(
    ...lines,
    pending.card.script && `${pending.card.script.path}:\n${pending.card.script.content}`,
  );
  const allowances = choicesFor(pending)
    .buttons.filter(({ action }) => action === 'approve')
    .map(({ label, always, allSandboxed }) => ({ title: label, always, allSandboxed }));
  const chosen = await vscode.window.showWarningMessage(
    `${pending.title}?`,
    { modal: true, detail },
    ...allowances,
  );
  return (
    chosen && { run: target.run, id: pending.id, always: chosen.always, allSandboxed: chosen.allSandboxed }
  );
}

/** A decision takes no words, so a person who has written some is asked whether to send those instead. */
async function isMeant(editor: Editor, target: Target, decision: string): Promise<boolean> {
  const { unsent } = editor.reviews;
  const pending = unsent.has(target.run) && (await editor.projects.report(target.run)).pending;
  const reply = pending && choicesFor(pending).reply;
  if (!reply) return true;
  const chosen = await unsent.beforeDeciding(target.run, decision, reply.label);
  if (chosen === 'send') await sendWords(editor, target, '', true);
  return chosen === 'decide';
}

function reportIfKept({ projects }: Editor, run: string): Promise<RunReport | undefined> {
  return projects.report(run).catch((error) => {
    if (toProblem(error).code !== 'not_found') throw error;
    return undefined;
  });
}

/** A button in chat cannot be taken away, so it outlives its run. */
async function stillRuns(editor: Editor, { run }: Target): Promise<boolean> {
  const report = await reportIfKept(editor, run);
  if (report?.status === 'running') return true;
  if (report) {
    const standing = STATUS_LABELS[report.status].toLowerCase();
    const show = { title: 'Show Run', command: 'gangOf8.showRun', arguments: [run] };
    tell(`Nothing to stop: "${oneLine(report.title, 40)}" is no longer running (${standing}).`, show);
  } else tell('Nothing to stop: that run has been deleted.');
  return false;
}

async function confirmCancel({ projects }: Editor, target: Target): Promise<boolean> {
  const { title } = await projects.report(target.run);
  const detail = 'It can never be resumed, and its work can never be delivered. Your project is not touched.';
  const question = `End "${oneLine(title, 60)}" for good?`;
  // The dialog has a Cancel of its own, which does the opposite.
  return Boolean(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'End the Run'));
}

async function answer(editor: Editor, target: Target): Promise<void> {
  const app = await editor.projects.of(target.run);
  const { pending } = await app.call('run.show', target);
  const prompt = pending && choicesFor(pending).reply?.prompt;
  const text =
    target.text ??
    (await askForText(`answer ${target.run}`, { title: `Gang of 8: ${prompt ?? 'Your answer'}` }));
  if (text !== undefined) await sendWords(editor, { ...target, id: target.id ?? pending?.id }, text);
}

async function remove({ projects, panels, runs }: Editor, { run }: Target): Promise<void> {
  const app = await projects.of(run);
  // From the list, which also has a run whose log cannot be read.
  const title = runs.all.find((listed) => listed.run === run)?.title ?? run;
  const detail =
    'Its prompts, replies and audit trail are removed, and its delivery can no longer be undone. Your project is not touched.';
  if (
    !(await vscode.window.showWarningMessage(
      `Delete "${oneLine(title, 60)}"?`,
      { modal: true, detail },
      'Delete',
    ))
  )
    return;
  panels.close(run);
  await app.call('run.delete', { run });
}

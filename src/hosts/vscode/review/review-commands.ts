// What a person can do with a change besides approving and denying it.
import * as vscode from 'vscode';
import type { Target } from '../../../protocol/display/panel-messages.ts';
import type { RunSummary } from '../../../protocol/run/report.ts';
import type { Editor } from '../editor.ts';
import { followWithProgress } from '../runs/follow.ts';
import { onRun, waits } from '../runs/run-target.ts';
import { registerAll } from '../ui/messages.ts';
import { askForText } from '../ui/text-box.ts';
import { CommitMessages } from './commit-message.ts';
import { PANEL_BOX } from './drafts.ts';
import { HandEdits } from './hand-edits.ts';
import { leaveOutHere, leaveOutPicked } from './leave-out.ts';
import { openPreview } from './previews.ts';
import { compare, showVersions } from './versions.ts';

export function registerReviewCommands(editor: Editor, storage: vscode.Uri): vscode.Disposable {
  const { comments, drafts } = editor.reviews;
  const edits = new HandEdits(editor, storage);
  const messages = new CommitMessages(editor, storage, (target) => sendWords(editor, target, '', true));
  const offersChange = ({ pending }: RunSummary): boolean => pending?.changeset !== undefined;

  async function editFile({ run }: Target): Promise<void> {
    const items = (await filesOf(editor, run)).filter(({ next }) => next !== null);
    const file =
      items.length === 1
        ? items[0]
        : await vscode.window.showQuickPick(items, { title: 'Gang of 8: Edit a File by Hand' });
    if (file?.next) await edits.editFile(run, file.path, file.next);
  }

  return vscode.Disposable.from(
    edits,
    messages,
    registerAll({
      requestChanges: onRun(editor, 'send back', offersChange, (target) => requestChanges(editor, target)),
      leaveOut: onRun(editor, 'change', offersChange, (target) => leaveOutPicked(editor, target)),
      leaveOutHunk: (place?: vscode.Uri) => leaveOutHere(editor, 'hunk', place),
      leaveOutFile: (place?: vscode.Uri) => leaveOutHere(editor, 'file', place),
      showVersions: onRun(
        editor,
        'show',
        ({ check }) => check !== null,
        (target) => showVersions(editor, target),
      ),
      showNew: onRun(editor, 'compare', offersChange, ({ run }) => compare(editor, run)),
      approveAndCommit: onRun(editor, 'approve', offersChange, (target) => messages.open(target)),
      commit: onRun(
        editor,
        'commit',
        ({ status }) => status === 'delivered',
        (target) => messages.open(target),
      ),
      useMessage: () => messages.commit(false),
      useMessageOnBranch: () => messages.commit(true),
      editFile: onRun(editor, 'edit', offersChange, editFile),
      editPlan: onRun(editor, 'edit', waits, (target) => edits.editPlan(target)),
      openPreview,
      useEdit: () => edits.submitActive(),
      keepDraft: ({ run, text = '' }: Target) => drafts.keep(run, PANEL_BOX, text),
      addComment: (reply: vscode.CommentReply) => comments.add(reply),
      deleteComment: (thread: vscode.CommentThread) => comments.remove(thread),
    }),
  );
}

async function requestChanges(editor: Editor, target: Target): Promise<void> {
  const hasWritten = editor.reviews.unsent.has(target.run);
  const text = await askForText(`answer ${target.run}`, {
    title: 'Gang of 8: Request Changes',
    prompt: hasWritten
      ? 'Your comments go with this. It may be empty.'
      : 'It goes to the author, and comes back checked.',
    placeHolder: 'What should be different?',
    validateInput: (typed) =>
      typed.trim() || hasWritten ? undefined : 'Say what should change, or comment on a line first.',
  });
  if (text !== undefined) await sendWords(editor, target, text);
}

/** Wherever a request is answered from, the comments on its lines go along. */
export async function sendWords(
  editor: Editor,
  target: Target,
  typed: string,
  withDrafts = false,
): Promise<void> {
  const { projects, reviews } = editor;
  const { run } = target;
  // Until it has been taken, since its box is gone already.
  if (typed.trim()) await reviews.drafts.keep(run, typed, typed);
  const text = await reviews.unsent.message(run, typed, withDrafts);
  if (text === undefined) return;
  const app = await projects.of(run);
  const begun = await app.call('run.answer', { ...target, text });
  // A seat that fails at once would otherwise be news before the following begins.
  editor.attention.follow(run);
  await reviews.unsent.forget(run);
  await reviews.close(run);
  await followWithProgress(editor, app, begun);
}

async function filesOf(
  { projects }: Editor,
  run: string,
): Promise<(vscode.QuickPickItem & { path: string; next: string | null })[]> {
  const { files } = await (await projects.of(run)).call('run.show', { run });
  return files.map(({ path, next, change }) => ({ label: path, description: change, path, next }));
}

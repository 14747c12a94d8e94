// The commands for looking in on a run, and for talking to it.
import * as vscode from 'vscode';
import { REPLIES } from '../../../protocol/display/choices.ts';
import type { Target } from '../../../protocol/display/panel-messages.ts';
import { replyKind } from '../../../protocol/run/reply-kind.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import { checkPath } from '../../../protocol/work/paths.ts';
import type { Editor } from '../editor.ts';
import { entriesOf, showChanges, snapshotUri } from '../review/snapshots.ts';
import { registerAll, tell } from '../ui/messages.ts';
import { followWithProgress } from './follow.ts';
import { onRun } from './run-target.ts';

export function registerTalkCommands(editor: Editor): vscode.Disposable {
  const works = ({ status }: { status: string }): boolean => status === 'running';
  return registerAll({
    steer: onRun(editor, 'steer', works, (target) => reply(editor, target)),
    reply: onRun(
      editor,
      'reply to',
      () => true,
      (target) => reply(editor, target),
    ),
    showChangeSoFar: onRun(
      editor,
      'look in on',
      (run) => works(run) || run.resumable,
      ({ run }) => showChangeSoFar(editor, run),
    ),
    openStaged: ({ run, path = '' }: Target) => openStaged(editor, run, path),
  });
}

async function reply(editor: Editor, { run, text: given, guidance }: Target): Promise<void> {
  const app = await editor.projects.of(run);
  const before = await app.call('run.show', { run });
  const kind = replyKind(before);
  if (kind === 'answer') return vscode.commands.executeCommand('gangOf8.answer', { run, text: given });
  const { label, prompt } = REPLIES[kind];
  const text =
    given ??
    (await vscode.window.showInputBox({ title: `Gang of 8: ${label}`, prompt, ignoreFocusOut: true }));
  if (!text?.trim()) return;
  const begun = await app.call('run.say', { run, text, package: guidance?.package });
  if (begun.run !== run) {
    await editor.panels.open(begun.run);
    editor.panels.close(run);
  } else if (kind === 'steer') return;
  await followWithProgress(editor, app, begun, begun.run === run ? before.seq : 0);
}

async function showChangeSoFar({ projects, reviews }: Editor, run: string): Promise<void> {
  const { soFar, changeset, title } = await (await projects.of(run)).call('run.diff', { run });
  if (!soFar && changeset) return reviews.open(run);
  if (!soFar?.length) return tell(`"${oneLine(title, 40)}" has changed no file.`);
  await showChanges(`So far, not checked: ${oneLine(title, 24)}`, entriesOf(run, soFar));
}

/** The file as the run has it now, which is the project's own unless it was changed. */
async function openStaged({ projects }: Editor, run: string, written: string): Promise<void> {
  const app = await projects.of(run);
  const checked = checkPath(written);
  if (!checked.ok) return tell(`${oneLine(written)} is not a file of the project.`);
  const { soFar, files } = await app.call('run.diff', { run });
  const { path } = checked;
  const { next, base } = (soFar ?? files).find((file) => file.path === path) ?? {};
  const [hash, side] = next ? [next, 'after' as const] : [base, 'before' as const];
  const uri = hash
    ? snapshotUri(run, path, hash, side)
    : vscode.Uri.joinPath(vscode.Uri.file(app.folder), path);
  await vscode.commands.executeCommand('vscode.open', uri);
}

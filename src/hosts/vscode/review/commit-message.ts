// Approve and Commit. The message opens as a real file, so that it survives a reload, and its title bar has the buttons.
import * as vscode from 'vscode';
import type { Target } from '../../../protocol/display/panel-messages.ts';
import { GangError } from '../../../protocol/problem.ts';
import { describePlanned, messageFile, messageIn } from '../../../protocol/run/commit.ts';
import type { Editor } from '../editor.ts';
import { followWithProgress } from '../runs/follow.ts';

const NAME = 'Commit Message';

export class CommitMessages implements vscode.Disposable {
  /** It holds `<run>/<changeset>/Commit Message`, so that a message commits only the version that it was opened for. */
  private readonly folder: vscode.Uri;
  private readonly watcher: vscode.Disposable;

  constructor(
    private readonly editor: Editor,
    storage: vscode.Uri,
    private readonly sendComments: (target: Target) => Promise<void>,
  ) {
    this.folder = vscode.Uri.file(vscode.Uri.joinPath(storage, 'commits').fsPath);
    const offerButtons = (): unknown =>
      vscode.commands.executeCommand('setContext', 'gangOf8.committing', this.active !== undefined);
    this.watcher = vscode.window.onDidChangeActiveTextEditor(offerButtons);
    offerButtons();
  }

  async open({ run, changeset: seen }: Target): Promise<void> {
    const app = await this.editor.projects.of(run);
    const { changeset, pending } = await app.call('run.show', { run });
    if (seen !== undefined && seen !== changeset)
      throw new GangError(
        'not_open',
        'The change on offer is no longer the one that you saw.',
        'Open its review again.',
      );
    const planned = await app.call('run.prepareCommit', { run });
    const uri = vscode.Uri.joinPath(this.folder, run, changeset ?? '', NAME);
    const begun = await vscode.workspace.fs.readFile(uri).then(
      (bytes) => messageIn(Buffer.from(bytes).toString()),
      () => '',
    );
    const remarks = [
      `Commit, in the title bar, ${pending ? 'approves and commits' : 'commits'} this change.`,
      'Your own work stays as it is, and nothing is pushed.',
      'To do nothing, close this tab.',
      `${describePlanned(planned)}:`,
      ...planned.files.map((path) => `  ${path}`),
    ];
    await vscode.workspace.fs.writeFile(uri, Buffer.from(messageFile(begun || planned.message, remarks)));
    await vscode.window.showTextDocument(uri, { preview: false });
  }

  async commit(onNewBranch: boolean): Promise<void> {
    const { active, editor } = this;
    if (!active) return;
    const { run, changeset, document } = active;
    const message = messageIn(document.getText());
    if (!message)
      throw new GangError('usage', 'The message is empty.', 'Write one above the line, or close the tab.');
    const app = await editor.projects.of(run);
    const branch = onNewBranch
      ? await vscode.window.showInputBox({
          title: 'Gang of 8: Commit on a New Branch',
          prompt: 'Its name',
          ignoreFocusOut: true,
        })
      : undefined;
    if (onNewBranch && !branch) return;
    const { unsent } = editor.reviews;
    const meant = unsent.has(run) ? await unsent.beforeDeciding(run, 'Approve', 'Request Changes') : 'decide';
    if (meant === 'send') await this.sendComments({ run, changeset });
    if (meant !== 'decide') return;

    await document.save();
    const begun =
      (await app.call('run.show', { run })).status === 'delivered'
        ? await vscode.window.withProgress(
            { location: vscode.ProgressLocation.Notification, title: 'Gang of 8: Committing' },
            () => app.call('run.commit', { run, message, branch }),
          )
        : await app.call('run.approve', { run, changeset, commit: { message, branch } });
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(
        ({ input }) => input instanceof vscode.TabInputText && input.uri.fsPath === document.uri.fsPath,
      ),
    );
    // The run has the message now.
    await vscode.workspace.fs
      .delete(vscode.Uri.joinPath(this.folder, run), { recursive: true })
      .then(undefined, () => {});
    await followWithProgress(editor, app, begun);
  }

  dispose(): void {
    this.watcher.dispose();
  }

  private get active(): { run: string; changeset: string; document: vscode.TextDocument } | undefined {
    const document = vscode.window.activeTextEditor?.document;
    if (!document?.uri.fsPath.startsWith(this.folder.fsPath)) return undefined;
    const [run, changeset] = document.uri.path.split('/').slice(-3);
    return run && changeset ? { run, changeset, document } : undefined;
  }
}

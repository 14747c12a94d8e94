// The findings of a review of the person's own changes, as comments on their real files.
import * as vscode from 'vscode';
import type { Finding } from '../../protocol/check.ts';
import { describeFinding } from '../../protocol/describe.ts';
import type { InputOf } from '../../protocol/operations.ts';
import { checkPath } from '../../protocol/paths.ts';
import type { RunReport } from '../../protocol/report.ts';
import { findingNote } from './review-notes.ts';

export class Findings implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController(
    'gangOf8.findings',
    'Gang of 8 review',
  );
  private readonly threads = new Map<vscode.CommentThread, Finding>();

  /** Replaces those of the last review. It gives the place of the gravest, if any has one. */
  async show(root: vscode.Uri, { check }: RunReport): Promise<vscode.Location | undefined> {
    // One that had nothing to read says nothing about them.
    if (check?.reviewers.length) this.clear();
    let first: vscode.Location | undefined;
    for (const finding of check?.findings ?? []) {
      const path = checkPath(finding.path ?? '');
      const uri = path.ok && vscode.Uri.joinPath(root, path.path);
      if (!uri || !(await vscode.workspace.fs.stat(uri).then(Boolean, () => false))) continue;
      const { author, body, label } = findingNote(finding);
      const line = (finding.line ?? 1) - 1;
      const range = new vscode.Range(line, 0, line, 0);
      const thread = this.controller.createCommentThread(uri, range, [
        { author: { name: author }, body, mode: vscode.CommentMode.Preview },
      ]);
      const { Expanded, Collapsed } = vscode.CommentThreadCollapsibleState;
      this.threads.set(
        Object.assign(thread, {
          label,
          canReply: false,
          collapsibleState: finding.grounded ? Expanded : Collapsed,
        }),
        finding,
      );
      first ??= new vscode.Location(uri, range);
    }
    return first;
  }

  /** The request that "Fix This" makes. */
  fixFor(thread: vscode.CommentThread): InputOf<'run.start'> | undefined {
    const finding = this.threads.get(thread);
    if (!finding) return undefined;
    const prompt = `Fix this review finding, if it is real, and nothing else:\n${describeFinding(finding)}${finding.quote ? `\nThe line: ${finding.quote}` : ''}`;
    return { prompt, attach: [{ kind: 'path', path: thread.uri.fsPath, implicit: true }] };
  }

  dismiss(thread: vscode.CommentThread): void {
    this.threads.delete(thread);
    thread.dispose();
  }

  clear(): void {
    for (const thread of this.threads.keys()) this.dismiss(thread);
  }

  dispose(): void {
    this.controller.dispose();
  }
}

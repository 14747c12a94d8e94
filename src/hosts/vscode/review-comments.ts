// Comments in a review: the seats' findings with their evidence, and the person's own, which wait to be sent.
import * as vscode from 'vscode';
import type { RunReport } from '../../protocol/report.ts';
import type { ReviewNote } from './review-notes.ts';
import { entriesOf, snapshotOf } from './snapshots.ts';

export interface LineComment {
  path: string;
  line: number;
  /** The line itself, since seats are shown files without line numbers. */
  quote: string;
  text: string;
}

/** Kept across a reload, since a person's words are work too. */
const memoryKey = (run: string): string => `comments.${run}`;

export class ReviewComments implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController('gangOf8', 'Gang of 8');
  private readonly threads = new Map<
    string,
    { report: RunReport; notes: ReviewNote[]; open: vscode.CommentThread[] }
  >();

  constructor(
    private readonly memory: vscode.Memento,
    isOnOffer: (run: string) => boolean,
  ) {
    this.controller.options = {
      prompt: 'Comment for the author',
      placeHolder: 'What should change here? Request Changes sends all your comments.',
    };
    this.controller.commentingRangeProvider = {
      provideCommentingRanges({ uri, lineCount }) {
        const snapshot = snapshotOf(uri);
        return snapshot?.side === 'after' && isOnOffer(snapshot.run)
          ? [new vscode.Range(0, 0, lineCount - 1, 0)]
          : [];
      },
    };
  }

  isShown(run: string): boolean {
    return this.threads.has(run);
  }

  show(report: RunReport, notes: ReviewNote[]): void {
    const { run, files } = report;
    this.hide(run);
    const own = this.unsent(run).map(({ path, line, text }) => ({
      path,
      line,
      author: 'You',
      body: text,
      label: 'Not sent yet',
      own: true,
    }));
    const entries = entriesOf(run, files);
    const open = [...notes, ...own].flatMap((note) => {
      const atHome = files.some(({ path, next }) => next && path === note.path);
      const uri = entries.find(({ path }) => !atHome || path === note.path)?.after;
      const line = atHome ? (note.line ?? 1) - 1 : 0;
      if (!uri) return [];
      const comment = { author: { name: note.author }, body: note.body, mode: vscode.CommentMode.Preview };
      const thread = this.controller.createCommentThread(uri, new vscode.Range(line, 0, line, 0), [comment]);
      return Object.assign(thread, {
        label: note.label,
        canReply: false,
        contextValue: 'own' in note ? 'own' : undefined,
        collapsibleState: vscode.CommentThreadCollapsibleState.Expanded,
      });
    });
    this.threads.set(run, { report, notes, open });
  }

  hide(run: string): void {
    for (const thread of this.threads.get(run)?.open ?? []) thread.dispose();
    this.threads.delete(run);
  }

  unsent(run: string): LineComment[] {
    return this.memory.get<LineComment[]>(memoryKey(run), []);
  }

  async add({ thread, text }: vscode.CommentReply): Promise<void> {
    const place = placeOf(thread);
    const document = await vscode.workspace.openTextDocument(thread.uri);
    thread.dispose();
    if (!place || !text.trim()) return;
    const { run, path, line } = place;
    await this.keep(run, [
      ...this.unsent(run),
      { path, line, quote: document.lineAt(line - 1).text.trim(), text },
    ]);
  }

  async remove(thread: vscode.CommentThread): Promise<void> {
    const place = placeOf(thread);
    if (!place) return;
    const isThis = ({ path, text }: LineComment): boolean =>
      path === place.path && text === thread.comments[0]?.body;
    await this.keep(
      place.run,
      this.unsent(place.run).filter((comment) => !isThis(comment)),
    );
  }

  async keep(run: string, comments: LineComment[]): Promise<void> {
    await this.memory.update(memoryKey(run), comments.length > 0 ? comments : undefined);
    const shown = this.threads.get(run);
    if (shown) this.show(shown.report, shown.notes);
  }

  dispose(): void {
    this.controller.dispose();
  }
}

function placeOf({
  uri,
  range,
}: vscode.CommentThread): { run: string; path: string; line: number } | undefined {
  const snapshot = snapshotOf(uri);
  return snapshot && { ...snapshot, line: (range?.end.line ?? 0) + 1 };
}

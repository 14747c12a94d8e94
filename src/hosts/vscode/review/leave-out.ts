// Leaving files or hunks out of a change: from a list, or at a line of the diff.
import * as vscode from 'vscode';
import type { Target } from '../../../protocol/display/panel-messages.ts';
import type { InputOf } from '../../../protocol/operations/table.ts';
import { GangError } from '../../../protocol/problem.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import type { Editor } from '../editor.ts';
import { followWithProgress } from '../runs/follow.ts';
import { withoutIcons } from '../ui/markdown.ts';
import { snapshotOf } from './snapshots.ts';

type Item = vscode.QuickPickItem & { path: string; hunk?: number };

export async function leaveOutPicked(editor: Editor, target: Target): Promise<void> {
  const { run } = target;
  const { changeset, files } = await (await editor.projects.of(run)).call('run.hunks', { run });
  const items = files.flatMap(({ path, from, change, hunks }): Item[] => [
    { label: `$(file) ${path}`, description: from ? `rename from ${from}` : change, path },
    ...(hunks.length > 1 || change === 'rename' ? hunks : []).map(
      ({ number, line, added, removed, diff }) => ({
        label: `$(blank) $(diff) Line ${line}`,
        description: `+${added} −${removed}  ${gistOf(diff)}`,
        path,
        hunk: number,
      }),
    ),
  ]);
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Gang of 8: Leave Out Files or Hunks',
    placeHolder: 'Tick what should not be delivered',
    canPickMany: true,
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  if (!picked?.length) return;
  await amend(editor, {
    run,
    changeset: target.changeset ?? changeset ?? undefined,
    omit: picked.flatMap(({ path, hunk }) => (hunk ? [] : path)),
    omitHunks: picked.flatMap(({ path, hunk }) => (hunk ? { path, hunk } : [])),
  });
}

/** The margin's menu gives a line, and the text's menu only the file, whose selection then counts. */
export async function leaveOutHere(
  editor: Editor,
  what: 'hunk' | 'file',
  given?: vscode.Uri | { uri: vscode.Uri; lineNumber: number },
): Promise<void> {
  const active = vscode.window.activeTextEditor;
  const margin = given && 'lineNumber' in given ? given : undefined;
  const uri = margin?.uri ?? active?.document.uri;
  const snapshot = uri && snapshotOf(uri);
  const elsewhere = (message: string): GangError =>
    new GangError(
      'usage',
      message,
      'Click on a changed line of the review, or use "Gang of 8: Leave Out Files or Hunks".',
    );
  if (!snapshot) throw elsewhere('The cursor is in no file of a review.');
  const { run, path, hash, side } = snapshot;
  const { changeset, files } = await (await editor.projects.of(run)).call('run.hunks', { run });
  const isOld = side !== 'after';
  const file = files.find((one) =>
    isOld ? (one.from ?? one.path) === path && one.base === hash : one.path === path && one.next === hash,
  );
  if (!file || !changeset) throw elsewhere('This is not the version that is on offer.');
  if (what === 'file' || file.hunks.length === 0) return amend(editor, { run, changeset, omit: [file.path] });

  const spans = margin
    ? [[margin.lineNumber, margin.lineNumber]]
    : (active?.selections ?? []).map(({ start, end }) => [
        start.line + 1,
        // Whole lines are selected up to the start of the next.
        end.character === 0 && end.line > start.line ? end.line : end.line + 1,
      ]);
  const within = (slack: number): typeof file.hunks =>
    file.hunks.filter(({ line, added, baseLine, removed }) => {
      const [first, length] = isOld ? [baseLine, removed] : [line, added];
      // A hunk with no line on this side lies between two lines, and belongs to both.
      const [top, bottom] = length > 0 ? [first, first + length - 1] : [first - slack, first - 1 + slack];
      return top <= bottom && spans.some(([from = 0, to = 0]) => from <= bottom && to >= top);
    });
  const isRange = spans.some(([from, to]) => from !== to);
  const hunks = isRange || within(0).length === 0 ? within(1) : within(0);
  if (hunks.length === 0) throw elsewhere('Nothing is changed at this line.');
  await amend(editor, {
    run,
    changeset,
    omitHunks: hunks.map(({ number }) => ({ path: file.path, hunk: number })),
  });
}

async function amend(editor: Editor, amendment: InputOf<'run.amend'>): Promise<void> {
  const app = await editor.projects.of(amendment.run);
  await followWithProgress(editor, app, await app.call('run.amend', amendment));
}

/** Its first line with words, new or else old. */
function gistOf(diff: string): string {
  const line = /^\+(.*\w.*)/m.exec(diff) ?? /^-(.*\w.*)/m.exec(diff);
  return withoutIcons(oneLine(line?.[1] ?? '', 70));
}

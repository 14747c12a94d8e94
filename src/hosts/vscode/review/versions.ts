// The earlier versions of an offer: what changed since one, and going back to it.
import * as vscode from 'vscode';
import type { Target } from '../../../protocol/display/panel-messages.ts';
import { count, oneLine } from '../../../protocol/text/words.ts';
import type { Editor } from '../editor.ts';
import { followWithProgress } from '../runs/follow.ts';
import { tell } from '../ui/messages.ts';
import { showChanges, snapshotUri } from './snapshots.ts';

export async function showVersions(editor: Editor, { run }: Target): Promise<void> {
  const app = await editor.projects.of(run);
  const { versions } = await app.call('run.versions', { run });
  if (versions.length < 2) return tell('This offer has no other version.');
  const picked = await vscode.window.showQuickPick(
    versions.toReversed().map(({ version, cause, files, receipt, current, last_read }) => ({
      label: `Version ${version}`,
      description: [
        current && 'current',
        last_read && 'last read',
        oneLine(cause, 60),
        count(files.length, 'file'),
      ]
        .filter(Boolean)
        .join(' · '),
      detail: receipt
        .filter(({ topic }) => ['check', 'tests', 'caveat'].includes(topic))
        .map(({ text }) => text)
        .join(' '),
      version,
      current,
    })),
    { title: 'Gang of 8: Versions', placeHolder: 'Choose a version to compare, read or restore' },
  );
  if (!picked) return;
  const { version, current } = picked;
  if (current) return editor.reviews.open(run);
  const restore = async (): Promise<void> =>
    followWithProgress(editor, app, await app.call('run.restore', { run, version }));
  const { pending, resumable } = await app.call('run.show', { run });
  const action = await vscode.window.showQuickPick(
    [
      { label: 'Show What Changed Since', act: () => compare(editor, run, version) },
      { label: 'Read This Version', act: () => compare(editor, run, 0, version) },
      ...(pending?.changeset || resumable
        ? [
            {
              label: 'Restore This Version',
              description: 'No seat is called, and later versions are kept',
              act: restore,
            },
          ]
        : []),
    ],
    { title: `Gang of 8: Version ${version}` },
  );
  await action?.act();
}

/** By default, from the version that the person last read to the current one. */
export async function compare(editor: Editor, run: string, earlier?: number, later?: number): Promise<void> {
  const app = await editor.projects.of(run);
  const { from, to, files } = await app.call('run.compare', { run, from: earlier, to: later });
  if (from === 0 && later === undefined) {
    tell('You have read no other version, so all of this one is new.');
    return editor.reviews.open(run);
  }
  if (files.length === 0) return tell(`Versions ${from} and ${to} do not differ.`);
  // Only the version on offer takes comments.
  const side = later === undefined ? 'after' : 'earlier';
  const entries = files.map(({ path, from: old = path, base, next }) => ({
    before: base ? snapshotUri(run, old, base, 'earlier') : undefined,
    after: next ? snapshotUri(run, path, next, side) : undefined,
  }));
  const title = from === 0 ? `Version ${to}` : `Version ${from} → ${to}`;
  await showChanges(`${title} · ${run}`, entries);
}

// Binary files in a review, which a diff cannot show: a picture inline, and a link that opens any of them.
import * as vscode from 'vscode';
import type { App } from '../../app/app.ts';
import type { RunReport } from '../../protocol/report.ts';
import type { ReviewNote } from './review-notes.ts';
import { snapshotUri } from './snapshots.ts';

const PICTURE = /\.(png|jpe?g|gif|webp)$/i;
const BINARY = /\.(png|jpe?g|gif|webp|pdf|docx|xlsx|pptx|zip|mp3|wav|mp4)$/i;
/** The editor cuts Markdown that is much longer. */
const MAX_INLINE_CHARS = 90_000;

export async function previewNotes(app: App, { run, files, gates }: RunReport): Promise<ReviewNote[]> {
  const binaries = files.flatMap(({ path, next }) =>
    next && BINARY.test(path) ? [{ path, name: path, hash: next, label: 'Preview' }] : [],
  );
  const pages = gates.flatMap(({ path, screenshot }) =>
    screenshot ? [{ path, name: `${path}.png`, hash: screenshot, label: 'The page, as it ran' }] : [],
  );
  const notes: ReviewNote[] = [];
  for (const { path, name, hash, label } of [...binaries, ...pages]) {
    const type = PICTURE.exec(name)?.[1]?.toLowerCase().replace('jpg', 'jpeg');
    const { base64 } = type ? await app.call('run.blob', { run, hash }) : { base64: '' };
    const picture =
      type && base64.length < MAX_INLINE_CHARS ? `![${label}](data:image/${type};base64,${base64})\n\n` : '';
    const argument = encodeURIComponent(JSON.stringify([{ run, path: name, hash }])).replace(
      /[()]/g,
      (sign) => `%${sign.charCodeAt(0).toString(16)}`,
    );
    const body = new vscode.MarkdownString(`${picture}[Open it](command:gangOf8.openPreview?${argument})`);
    body.isTrusted = { enabledCommands: ['gangOf8.openPreview'] };
    notes.push({ path, author: 'Gang of 8', label, body });
  }
  return notes;
}

export function openPreview({
  run,
  path,
  hash,
}: {
  run: string;
  path: string;
  hash: string;
}): Thenable<unknown> {
  return vscode.commands.executeCommand(
    'vscode.open',
    snapshotUri(run, path, hash, 'raw'),
    vscode.ViewColumn.Beside,
  );
}

// A run's files as read-only documents, so that a review never touches a real one.
import * as vscode from 'vscode';
import type { FileChange } from '../../protocol/changeset.ts';
import { count } from '../../protocol/words.ts';
import type { Projects } from './projects.ts';

const SCHEME = 'gang8';

/** A diff can show only text, so its two sides give a binary file as a line about it. `raw` gives the bytes. */
type Side = 'before' | 'after' | 'raw';

export function snapshotUri(run: string, path: string, hash: string, side: Side): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: `${run}-${hash}-${side}` });
}

export function sidesOf(
  run: string,
  { path, from, base, next }: FileChange,
): { before?: vscode.Uri; after?: vscode.Uri } {
  return {
    before: base ? snapshotUri(run, from ?? path, base, 'before') : undefined,
    after: next ? snapshotUri(run, path, next, 'after') : undefined,
  };
}

export function snapshotOf(
  uri: vscode.Uri,
): { run: string; path: string; hash: string; side: string } | undefined {
  const [run, hash, side] = uri.query.split('-');
  return uri.scheme === SCHEME && run && hash && side
    ? { run, hash, side, path: uri.path.slice(1) }
    : undefined;
}

export function registerSnapshots(projects: Projects): vscode.Disposable {
  const readFile = async (uri: vscode.Uri): Promise<Uint8Array> => {
    const snapshot = snapshotOf(uri);
    if (!snapshot) throw vscode.FileSystemError.FileNotFound(uri);
    const { base64, text } = await (await projects.of(snapshot.run)).call('run.blob', snapshot);
    const bytes = Buffer.from(base64, 'base64');
    if (snapshot.side === 'raw') return bytes;
    // As UTF-8 whatever the file's own encoding, which the editor might guess differently.
    return Buffer.from(
      text ?? `Binary file, ${count(bytes.length, 'byte')}, SHA-256 ${snapshot.hash.slice(0, 12)}…`,
    );
  };
  const refuse = (): never => {
    throw vscode.FileSystemError.NoPermissions('Files under review are read-only.');
  };
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => new vscode.Disposable(() => {}),
    stat: async (uri) => ({
      type: vscode.FileType.File,
      ctime: 0,
      mtime: 0,
      size: (await readFile(uri)).length,
    }),
    readFile,
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  const isReadonly = new vscode.MarkdownString(
    'To change it by hand, use "Edit a File by Hand" in the review\'s menu.',
  );
  return vscode.workspace.registerFileSystemProvider(SCHEME, provider, { isReadonly, isCaseSensitive: true });
}

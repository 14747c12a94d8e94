// A run's files as read-only documents, so that a review never touches a real one.
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { count } from '../../../protocol/text/words.ts';
import type { FileChange } from '../../../protocol/work/changeset.ts';
import type { Projects } from '../projects.ts';

const SCHEME = 'gang8';
/** A diff asks for all of its files at once, which would hold up the other extensions. */
const READ_AT_ONCE = 16;

/** A diff can show only text, so its two sides give a binary file as a line about it. `earlier` is of another
 * version than the one on offer. `raw` gives the bytes, and `patch` one file's part of a patch. */
type Side = 'before' | 'after' | 'earlier' | 'gone' | 'raw' | 'patch';

export interface Entry {
  path: string;
  before?: vscode.Uri;
  after?: vscode.Uri;
}

export function snapshotUri(run: string, path: string, hash: string, side: Side): vscode.Uri {
  const id = `${run}-${hash}-${side}`;
  // The editor's picture viewer cannot load an address that has a query.
  return vscode.Uri.from(
    side === 'raw'
      ? { scheme: SCHEME, path: `/${id}/${path}` }
      : { scheme: SCHEME, path: `/${path}`, query: id },
  );
}

/**
 * A narrow diff hides the comments of its left side, which is all that a deletion has. So deletions come last,
 * and the first entry always has a right side to hold comments.
 */
export function entriesOf(run: string, files: FileChange[]): Entry[] {
  return [...files.filter(({ next }) => next), ...files.filter(({ next }) => !next)].map(
    ({ path, from, base, next }, index) => {
      const gone = index === 0 && base ? snapshotUri(run, path, base, 'gone') : undefined;
      return {
        path,
        before: base ? snapshotUri(run, from ?? path, base, 'before') : undefined,
        after: next ? snapshotUri(run, path, next, 'after') : gone,
      };
    },
  );
}

/** Opens them as one diff of many files. */
export async function showChanges(title: string, entries: Pick<Entry, 'before' | 'after'>[]): Promise<void> {
  const resources = entries.map(({ before, after }) => [after ?? before, before, after]);
  await vscode.commands.executeCommand('vscode.changes', title, resources);
}

export function snapshotOf(
  uri: vscode.Uri,
): { run: string; path: string; hash: string; side: string } | undefined {
  const [, id = uri.query, path = ''] = /^\/(?:(\w+-[\da-f]{64}-raw)\/)?(.*)$/s.exec(uri.path) ?? [];
  const [run, hash, side] = id.split('-');
  return uri.scheme === SCHEME && run && hash && side ? { run, hash, side, path } : undefined;
}

export function registerSnapshots(projects: Promise<Projects>): vscode.Disposable {
  const inTurn = pLimit(READ_AT_ONCE);
  const readFile = async (uri: vscode.Uri): Promise<Uint8Array> => {
    const snapshot = snapshotOf(uri);
    if (!snapshot) throw vscode.FileSystemError.FileNotFound(uri);
    if (snapshot.side === 'gone') return Buffer.from('This file is deleted.');
    const app = await (await projects).of(snapshot.run);
    const { base64, text } = await inTurn(() => app.call('run.blob', snapshot));
    const bytes = Buffer.from(base64, 'base64');
    if (snapshot.side === 'raw') return bytes;
    if (snapshot.side === 'patch') {
      const { splitPatch } = await import('../../../protocol/diff/patch.ts');
      const parts = splitPatch(text ?? '').filter(({ path }) => `${path}.diff` === snapshot.path);
      return Buffer.from(parts.map((part) => part.text).join(''));
    }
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

// A run's files as read-only documents, so that a review never touches a real one.
import * as vscode from 'vscode';
import type { Projects } from './projects.ts';

const SCHEME = 'gang8';

export function snapshotUri(run: string, path: string, hash: string): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: `${run}-${hash}` });
}

export function registerSnapshots(projects: Projects): vscode.Disposable {
  const readFile = async (uri: vscode.Uri): Promise<Uint8Array> => {
    const [run, hash] = uri.query.split('-');
    if (!run || !hash) throw vscode.FileSystemError.FileNotFound(uri);
    const { base64 } = await (await projects.of(run)).call('run.blob', { run, hash });
    return Buffer.from(base64, 'base64');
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
  return vscode.workspace.registerFileSystemProvider(SCHEME, provider, {
    isReadonly: true,
    isCaseSensitive: true,
  });
}

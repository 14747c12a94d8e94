// Delivers through one WorkspaceEdit, so that open editors follow and Ctrl+Z works. A text edit cannot carry
// every file exactly (the editor evens out line ends and guesses encodings), so the others are written as bytes.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import * as vscode from 'vscode';
import type { FileWrite, Writer } from '../../app/host.ts';
import { wayBack } from './ui/in-front.ts';

const SAVE = 'workbench.action.files.saveWithoutFormatting';

export const editorWriter: Writer = {
  inPlace: true,

  async unsaved(file) {
    if (dirty(vscode.workspace.notebookDocuments, file)) return null;
    const document = dirty(vscode.workspace.textDocuments, file);
    if (!document) return undefined;
    const text = document.getText();
    // The editor read the file in the wrong encoding, and saving it would destroy those characters.
    if (text.includes('\ufffd')) return null;
    return Buffer.from(await vscode.workspace.encode(text, { encoding: document.encoding }));
  },

  unsavedFiles: () =>
    [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments]
      .filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file')
      .map(({ uri }) => realPath(uri.fsPath)),

  async save(file) {
    const document = dirty(vscode.workspace.textDocuments, file);
    if (!document) return;
    const goBack = wayBack();
    await onDocument(document, SAVE).finally(goBack);
    if (document.isDirty) throw new Error(`the editor could not save your changes to ${file}`);
  },

  async write(writes) {
    const edit = new vscode.WorkspaceEdit();
    const edited: TextChange[] = [];
    const asBytes: [vscode.Uri, Buffer][] = [];
    for (const write of writes) {
      const uri = uriOf(write.file);
      const change = await asTextChange(uri, write);
      if (write.after === null) edit.deleteFile(uri);
      else if (write.before === null) edit.createFile(uri, { contents: write.after });
      else if (!change) asBytes.push([uri, write.after]);
      else {
        edit.replace(uri, change.range, change.text);
        edited.push(change);
      }
    }

    // Opening the documents took time, in which the person may have typed or saved.
    const documents = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
    for (const { file, before } of writes) {
      if (dirty(documents, file) || !holds(file, before)) throw new Error(`${file} was edited just now`);
    }
    const goBack = wayBack();
    try {
      if (!(await vscode.workspace.applyEdit(edit))) throw new Error('the editor refused the edit');
      for (const { document } of edited) await onDocument(document, SAVE);
      for (const [uri, bytes] of asBytes) await vscode.workspace.fs.writeFile(uri, bytes);
    } finally {
      // After a save that failed. Text that the person has typed since is theirs, and stays.
      for (const { document, text } of edited) {
        if (document.isDirty && document.getText() === text)
          await onDocument(document, 'workbench.action.files.revert');
      }
      if (edited.length > 0) goBack();
    }
  },
};

interface TextChange {
  document: vscode.TextDocument;
  range: vscode.Range;
  text: string;
}

function dirty<Document extends { isDirty: boolean; uri: vscode.Uri }>(
  documents: readonly Document[],
  file: string,
): Document | undefined {
  return documents.find(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && realPath(uri.fsPath) === file,
  );
}

function holds(file: string, bytes: Buffer | null): boolean {
  return existsSync(file) ? bytes?.equals(readFileSync(file)) === true : bytes === null;
}

/** The change as an edit of the open document, if saving that would give exactly the right bytes. */
async function asTextChange(uri: vscode.Uri, { before, after }: FileWrite): Promise<TextChange | undefined> {
  if (before === null || after === null) return undefined;
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  if (document?.encoding !== 'utf8') return undefined;
  const [old, text] = [document.getText(), after.toString()];
  const evened = text.replace(/\r\n|\r|\n/g, document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n');
  if (!before.equals(Buffer.from(old)) || !after.equals(Buffer.from(evened))) return undefined;
  return { document, range: new vscode.Range(document.positionAt(0), document.positionAt(old.length)), text };
}

/** `document.save()` would run formatters over the approved bytes; the commands that do not act on the active editor. */
async function onDocument(document: vscode.TextDocument, command: string): Promise<void> {
  await vscode.window.showTextDocument(document, { preview: true });
  if (vscode.window.activeTextEditor?.document === document) await vscode.commands.executeCommand(command);
}

/** The editor knows a file by the path that its folder was opened with, which may lead through a link. */
function uriOf(file: string): vscode.Uri {
  const target = vscode.Uri.file(file);
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const root = `${vscode.Uri.file(realPath(uri.fsPath)).path}/`;
    if (target.path.startsWith(root)) return vscode.Uri.joinPath(uri, target.path.slice(root.length));
  }
  return target;
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

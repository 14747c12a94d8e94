// What the editor can hand over with a request.
import * as vscode from 'vscode';
import type { AttachmentSource } from '../../protocol/attachments.ts';
import { count } from '../../protocol/words.ts';

export interface ContextItem extends vscode.QuickPickItem {
  source: AttachmentSource;
}

const MAX_PROBLEMS = 200;

export function contextOf(place: vscode.Uri | vscode.Location): ContextItem {
  const uri = place instanceof vscode.Uri ? place : place.uri;
  const name = vscode.workspace.asRelativePath(uri);
  if (place instanceof vscode.Uri)
    return { label: name, picked: true, source: { kind: 'path', path: uri.fsPath } };
  const { start, end } = place.range;
  // A selection of whole lines ends at the start of the next one.
  const lines: [number, number] = [
    start.line + 1,
    Math.max(start.line + 1, end.character === 0 ? end.line : end.line + 1),
  ];
  return {
    label: `${name}:${lines.join('-')}`,
    picked: true,
    source: { kind: 'path', path: uri.fsPath, lines },
  };
}

/** Everything on offer. The selection, or else the open file, is picked unless something else is `wanted`. */
export function contextAtHand(wanted?: 'problems' | 'diff'): ContextItem[] {
  const editor = vscode.window.activeTextEditor;
  const uri = editor?.document.uri;
  const items: ContextItem[] = [];
  if (editor && uri?.scheme === 'file' && vscode.workspace.getWorkspaceFolder(uri)) {
    const { selection } = editor;
    if (!selection.isEmpty)
      items.push({
        ...contextOf(new vscode.Location(uri, selection)),
        description: 'the selection',
        picked: !wanted,
      });
    items.push({
      ...contextOf(uri),
      description: 'the open file',
      picked: !wanted && selection.isEmpty,
      source: { kind: 'path', path: uri.fsPath, implicit: true },
    });
  }
  const problems = listProblems();
  if (problems.length > 0) {
    const text = [
      ...problems.slice(0, MAX_PROBLEMS),
      ...(problems.length > MAX_PROBLEMS ? [`${problems.length - MAX_PROBLEMS} more are not listed.`] : []),
    ].join('\n');
    items.push({
      label: count(problems.length, 'problem'),
      description: 'errors and warnings',
      picked: wanted === 'problems',
      source: { kind: 'text', label: "The editor's problems", text },
    });
  }
  return [
    ...items,
    {
      label: 'uncommitted changes',
      description: 'the git diff',
      picked: wanted === 'diff',
      source: { kind: 'diff' },
    },
  ];
}

function listProblems(): string[] {
  return vscode.languages
    .getDiagnostics()
    .filter(([uri]) => vscode.workspace.getWorkspaceFolder(uri))
    .flatMap(([uri, diagnostics]) => diagnostics.map((diagnostic) => ({ uri, ...diagnostic })))
    .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
    .sort((a, b) => a.severity - b.severity)
    .map(
      ({ uri, range, severity, message }) =>
        `${vscode.workspace.asRelativePath(uri, false)}:${range.start.line + 1}: ${vscode.DiagnosticSeverity[severity]}: ${message}`,
    );
}

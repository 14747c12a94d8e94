// Notifications. They render links, so text from a seat is kept from forming one.
import * as vscode from 'vscode';
import { type Problem, toProblem } from '../../protocol/problem.ts';

export function plain(text: string): string {
  return text.replaceAll('](', '] (').replace(/\s*\n\s*/g, ' ');
}

export function tell(text: string): void {
  void vscode.window.showInformationMessage(plain(text));
}

export function warn(text: string): void {
  void vscode.window.showWarningMessage(plain(text));
}

export function showProblem({ code, message, hint }: Problem): void {
  const remedy = remedyFor(code);
  void vscode.window
    .showErrorMessage(plain(`${message} ${hint}`), ...remedy)
    .then((chosen) => chosen && vscode.commands.executeCommand(chosen.command));
}

export function remedyFor(code: Problem['code']): vscode.Command[] {
  const config = { title: 'Open Config', command: 'gangOf8.openConfig' };
  if (code === 'no_seat')
    return [config, { title: 'Use the Demonstration', command: 'gangOf8.useDemonstration' }];
  return code === 'config' || code === 'limit' ? [config] : [];
}

/** For the edges of the extension, where an error would otherwise show as a stack trace or not at all. */
export async function reporting(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    showProblem(toProblem(error));
  }
}

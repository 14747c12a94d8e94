// Notifications. They render links, so text from a seat is kept from forming one.
import * as vscode from 'vscode';
import { type Problem, toProblem } from '../../../protocol/problem.ts';
import { oneLine } from '../../../protocol/text/words.ts';
import { handle } from './commands.ts';
import { editorHint } from './hints.ts';
import { output } from './output.ts';

const MOST_CHARS = 600;

export function plain(text: string): string {
  return text.replaceAll('](', '] (').replace(/\s*\n\s*/g, ' ');
}

/** A notification has one paragraph, so it ends where an item of a list goes on to a command's output. */
export function gistOf(message: string): string {
  const [gist = message] = /^[\s\S]*?\n- .*(?=\n(?!- ))/.exec(message) ?? [];
  return oneLine(gist, MOST_CHARS);
}

export function tell(text: string, ...buttons: vscode.Command[]): void {
  void vscode.window.showInformationMessage(plain(editorHint(text)), ...buttons).then(press);
}

export function warn(text: string, ...buttons: vscode.Command[]): void {
  void vscode.window.showWarningMessage(plain(editorHint(text)), ...buttons).then(press);
}

export function showProblem({ code, message, hint }: Problem, ...buttons: vscode.Command[]): void {
  output().error(`${message} ${hint}`);
  const gist = gistOf(message);
  const isCut = gist !== oneLine(message, message.length);
  const rest = isCut && buttons.length === 0 ? [{ title: 'Show Output', command: 'gangOf8.showOutput' }] : [];
  void vscode.window
    .showErrorMessage(
      plain(editorHint(`${gist.replace(/(?<![.!?…:])$/, '.')} ${hint}`)),
      ...remedyFor(code),
      ...buttons,
      ...rest,
    )
    .then(press);
}

export function withProgress<T>(title: string, work: Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, () => work);
}

function press(button: vscode.Command | undefined): unknown {
  return button && vscode.commands.executeCommand(button.command, ...(button.arguments ?? []));
}

export function remedyFor(code: Problem['code']): vscode.Command[] {
  if (code === 'no_seat') {
    return [
      { title: 'Add a Seat', command: 'gangOf8.addSeat' },
      { title: 'Set Up Seats', command: 'gangOf8.setUp' },
      { title: 'Try the Demonstration', command: 'gangOf8.demonstrate' },
    ];
  }
  return code === 'config' || code === 'limit'
    ? [{ title: 'Open Config', command: 'gangOf8.openConfig' }]
    : [];
}

/** For the edges of the extension, where an error would otherwise show as a stack trace or not at all. */
export async function reporting(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    const problem = toProblem(error);
    if (problem.code === 'internal' && error instanceof Error) output().error(error);
    showProblem(problem);
  }
}

/** Registers `gangOf8.<name>` for each entry. */
export function registerAll(commands: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      handle(`gangOf8.${name}`, (...args: never[]) => reporting(() => run(...args))),
    ),
  );
}

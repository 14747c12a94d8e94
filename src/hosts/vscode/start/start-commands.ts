// The commands that start a run, and those that get a person to their first.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import { ensureConfigFile } from '../../../app/config/template.ts';
import { DEMONSTRATION_REQUEST } from '../../../protocol/display/first-steps.ts';
import type { InputOf } from '../../../protocol/operations/table.ts';
import type { ModeName, ModeOptions } from '../../../protocol/run/modes.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import type { Editor } from '../editor.ts';
import { followWithProgress } from '../runs/follow.ts';
import { registerAll, tell } from '../ui/messages.ts';
import { output } from '../ui/output.ts';
import { composeRequest } from './ask-box.ts';
import { type ContextItem, contextAtHand, contextOf } from './context.ts';
import { startAsking } from './first-steps.ts';
import { folderOfRepository } from './repositories.ts';

const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('gangOf8');

/** A setting that is off leaves the choice to the config file. */
export function optionsFromSettings(): ModeOptions {
  return {
    plan: settings().get<boolean>('approvePlans') || undefined,
    advanced: settings().get<boolean>('advancedRouting') || undefined,
  };
}

export async function startRun(
  editor: Editor,
  input: InputOf<'run.start'>,
  near?: vscode.Uri,
): Promise<void> {
  const app = await editor.projects.current(near);
  await followNew(editor, app, await begin(editor, app, input));
}

function begin({ projects }: Editor, app: App, input: InputOf<'run.start'>): Promise<RunReport> {
  return startAsking(projects, app, { options: optionsFromSettings(), ...input });
}

async function followNew(editor: Editor, app: App, begun: RunReport): Promise<void> {
  if (begun.mode !== 'review') await editor.panels.open(begun.run);
  await followWithProgress(editor, app, begun, 0);
}

export function registerStartCommands(editor: Editor): vscode.Disposable {
  /** A request that was refused, or left with Escape, is in the box again next time. */
  const unsent = { text: '' };
  const ask = async (
    mode: ModeName,
    given: unknown,
    context: ContextItem[],
    near?: vscode.Uri,
  ): Promise<void> => {
    const app = await editor.projects.current(near);
    const request =
      typeof given === 'string' ? { mode, prompt: given } : await composeRequest(app, mode, context, unsent);
    if (!request) return;
    unsent.text = request.prompt.trim();
    const begun = await begin(editor, app, request);
    // Someone who turned to the demonstration has yet to ask it.
    if (begun.prompt !== DEMONSTRATION_REQUEST.prompt) unsent.text = '';
    await followNew(editor, app, begun);
  };

  return registerAll({
    ask: (prompt: unknown) => ask('focused', prompt, contextAtHand()),
    goal: (prompt: unknown) => ask('goal', prompt, contextAtHand()),
    askAboutSelection: () => ask('focused', undefined, contextAtHand()),
    askAboutFiles: (clicked: vscode.Uri, selected?: vscode.Uri[]) =>
      ask('focused', undefined, (Array.isArray(selected) ? selected : [clicked]).map(contextOf), clicked),
    askAboutProblems() {
      const context = contextAtHand('problems');
      return context.some(({ picked }) => picked)
        ? ask('focused', undefined, context)
        : tell('The editor reports no errors or warnings in this project.');
    },
    askAboutChanges: (repository?: vscode.SourceControl) =>
      ask(
        'focused',
        undefined,
        contextAtHand('diff'),
        folderOfRepository(repository, vscode.workspace.workspaceFolders),
      ),
    demonstrate: () => startRun(editor, DEMONSTRATION_REQUEST),
    refresh: () => editor.projects.refresh(),
    showOutput: () => output().show(),
    async openConfig() {
      const file = await ensureConfigFile({
        configPath: settings().get<string>('configPath'),
        env: process.env,
      });
      await vscode.window.showTextDocument(vscode.Uri.file(file));
    },
  });
}

// Activation only registers things: it starts no process and sends no request.
import * as vscode from 'vscode';
import { registerChat } from './chat.ts';
import { registerChatModel } from './chat-model.ts';
import { registerCommands } from './commands.ts';
import { Panels } from './panel.ts';
import { Projects } from './projects.ts';
import { Reviews } from './review.ts';
import { RosterView } from './roster-view.ts';
import { RunsView } from './runs-view.ts';
import { settleDeliveries } from './settle.ts';
import { registerSnapshots } from './snapshots.ts';

let projects: Projects | undefined;

export function activate(context: vscode.ExtensionContext): void {
  settleDeliveries();
  projects = new Projects(context);
  const reviews = new Reviews(projects, context.workspaceState);
  const panels = new Panels(projects, context.extensionUri);
  const editor = { projects, reviews, panels };
  context.subscriptions.push(
    projects,
    reviews,
    panels,
    new RosterView(projects),
    new RunsView(projects),
    registerSnapshots(projects),
    registerCommands(editor),
    registerChatModel(),
    registerChat(editor, vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png')),
  );
}

export async function deactivate(): Promise<void> {
  await projects?.close();
}

// Activation only registers things: it starts no process and sends no request.

import * as vscode from 'vscode';
import { Attention } from './attention.ts';
import { registerChat } from './chat.ts';
import { ChatModel } from './chat-model.ts';
import { Findings } from './findings.ts';
import { registerGangCommands } from './gang-commands.ts';
import { output } from './output.ts';
import { Panels } from './panel.ts';
import { Projects } from './projects.ts';
import { Reviews } from './review.ts';
import { registerReviewCommands } from './review-commands.ts';
import { registerRosterCommands } from './roster-commands.ts';
import { RosterView } from './roster-view.ts';
import { registerRunCommands } from './run-commands.ts';
import { Runs } from './runs.ts';
import { RunsView } from './runs-view.ts';
import { registerSeatCommands } from './seat-commands.ts';
import { settleDeliveries } from './settle.ts';
import { registerSnapshots } from './snapshots.ts';
import { registerStartCommands } from './start-commands.ts';
import { showStatus } from './status-bar.ts';
import { registerTour } from './tour.ts';

let projects: Projects | undefined;

export function activate(context: vscode.ExtensionContext): void {
  settleDeliveries();
  projects = new Projects(context);
  const runs = new Runs(projects);
  const reviews = new Reviews(projects, runs, context.workspaceState);
  const panels = new Panels(projects, runs, context.extensionUri);
  const chatModel = new ChatModel(context.globalState);
  const editor = {
    projects,
    runs,
    reviews,
    panels,
    findings: new Findings(),
    attention: new Attention(runs, panels),
  };
  context.subscriptions.push(
    ...Object.values(editor),
    output(),
    new RosterView(projects, runs),
    registerRosterCommands(projects),
    new RunsView(runs),
    showStatus(runs),
    registerSnapshots(projects),
    registerStartCommands(editor),
    registerRunCommands(editor),
    registerGangCommands(editor),
    registerSeatCommands(projects),
    registerReviewCommands(editor, context.storageUri ?? context.globalStorageUri),
    registerTour(context.extension),
    chatModel,
    registerChat(editor, chatModel, vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png')),
  );
}

export async function deactivate(): Promise<void> {
  await projects?.close();
}

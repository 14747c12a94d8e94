// Activation only registers things: it starts no process and sends no request.

import * as vscode from 'vscode';
import { registerAgentTools } from './agent-tools.ts';
import { createApi } from './api/api.ts';
import { registerRunActions } from './api/extras.ts';
import type { GangApi } from './api/gang-of-8.d.ts';
import { Attention } from './attention.ts';
import { registerChat } from './chat.ts';
import { ChatModel } from './chat-model.ts';
import { registerExport } from './export.ts';
import { Findings } from './findings.ts';
import { registerGangCommands } from './gang-commands.ts';
import { output } from './output.ts';
import { Panels } from './panel.ts';
import { registerPathCommands } from './path-commands.ts';
import { Projects } from './projects.ts';
import { Reviews } from './review.ts';
import { registerReviewCommands } from './review-commands.ts';
import { registerRosterCommands } from './roster-commands.ts';
import { RosterView } from './roster-view.ts';
import { registerRunCommands } from './run-commands.ts';
import { Runs } from './runs.ts';
import { RunsView } from './runs-view.ts';
import { registerSeatCommands } from './seat-commands.ts';
import { Serving } from './serving.ts';
import { settleDeliveries } from './settle.ts';
import { registerSnapshots } from './snapshots.ts';
import { registerStartCommands } from './start-commands.ts';
import { showStatus } from './status-bar.ts';
import { registerTour } from './tour.ts';

let projects: Projects | undefined;

export function activate(context: vscode.ExtensionContext): GangApi {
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
    attention: new Attention(projects, runs, panels),
  };
  context.subscriptions.push(
    ...Object.values(editor),
    output(),
    new RosterView(projects, runs),
    registerRosterCommands(projects),
    new RunsView(projects, runs),
    showStatus(runs),
    registerSnapshots(projects),
    registerStartCommands(editor),
    registerRunCommands(editor),
    registerGangCommands(editor),
    registerSeatCommands(projects),
    registerReviewCommands(editor, context.storageUri ?? context.globalStorageUri),
    registerRunActions(editor),
    registerAgentTools(projects, context.extension),
    registerPathCommands(context),
    new Serving(projects),
    registerExport(editor),
    registerTour(context.extension),
    chatModel,
    registerChat(editor, chatModel, vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png')),
  );
  return createApi(editor);
}

export async function deactivate(): Promise<void> {
  await projects?.close();
}

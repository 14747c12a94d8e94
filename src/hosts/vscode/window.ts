// Everything of ours that a window shows and does, put together once activation is over.
import type * as vscode from 'vscode';
import type { SeatStatus } from '../../protocol/seats.ts';
import type { Contributions } from './api/contributions.ts';
import { registerRunActions } from './api/extras.ts';
import { Attention } from './attention.ts';
import { chatHandler } from './chat.ts';
import { ChatStop } from './chat-stop.ts';
import type { Editor } from './editor.ts';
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
import { type RunsNode, RunsView } from './runs-view.ts';
import { registerSeatCommands } from './seat-commands.ts';
import { Serving } from './serving.ts';
import { settleDeliveries } from './settle.ts';
import { registerStartCommands } from './start-commands.ts';
import { showStatus } from './status-bar.ts';
import { registerTour } from './tour.ts';
import type { Tree } from './trees.ts';

export interface Trees {
  roster: Tree<SeatStatus>;
  runs: Tree<RunsNode>;
}

export interface Window extends Editor {
  chat: vscode.ChatRequestHandler;
}

export function openWindow(
  context: vscode.ExtensionContext,
  contributions: Contributions,
  trees: Trees,
): Window {
  settleDeliveries();
  const projects = new Projects(context, contributions);
  const runs = new Runs(projects);
  const reviews = new Reviews(projects, runs, context.workspaceState);
  const panels = new Panels(projects, runs, context.extensionUri);
  const stop = new ChatStop();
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
    new RosterView(trees.roster, projects, runs),
    registerRosterCommands(projects),
    new RunsView(trees.runs, runs),
    showStatus(runs),
    registerStartCommands(editor),
    registerRunCommands(editor),
    registerGangCommands(editor),
    registerSeatCommands(projects),
    registerReviewCommands(editor, context.storageUri ?? context.globalStorageUri),
    registerRunActions(editor),
    registerPathCommands(context),
    new Serving(projects),
    registerExport(editor),
    registerTour(context.extension),
    stop,
  );
  return { ...editor, chat: chatHandler(editor, stop) };
}

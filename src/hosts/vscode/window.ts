// Everything of ours that a window shows and does, put together once activation is over.
import type * as vscode from 'vscode';
import { storeHome } from '../../app/config/places.ts';
import { recoverIfNeeded } from '../../app/delivery/recover-if-needed.ts';
import type { SeatStatus } from '../../protocol/seats.ts';
import type { Contributions } from './api/contributions.ts';
import { registerRunActions } from './api/run-actions.ts';
import { chatHandler } from './chat/chat.ts';
import { ChatStop } from './chat/stop.ts';
import type { Editor } from './editor.ts';
import { registerEvaluation } from './evaluation/evaluate.ts';
import { registerFindingCommands } from './findings/finding-commands.ts';
import { Findings } from './findings/findings.ts';
import { Serving } from './integrations/http-server.ts';
import { registerPathCommands } from './integrations/path-commands.ts';
import { Projects } from './projects.ts';
import { Reviews } from './review/review.ts';
import { registerReviewCommands } from './review/review-commands.ts';
import { Attention } from './runs/attention.ts';
import { registerExport } from './runs/export.ts';
import { Panels } from './runs/panel.ts';
import { registerRunCommands } from './runs/run-commands.ts';
import { Runs } from './runs/runs.ts';
import { type RunsNode, RunsView } from './runs/runs-view.ts';
import { showStatus } from './runs/status-bar.ts';
import { registerTalkCommands } from './runs/talk-commands.ts';
import { registerRosterCommands } from './seats/roster-commands.ts';
import { RosterView } from './seats/roster-view.ts';
import { registerSeatCommands } from './seats/seat-commands.ts';
import { registerGangCommands } from './start/gang-commands.ts';
import { registerStartCommands } from './start/start-commands.ts';
import { registerTour } from './start/tour.ts';
import { reporting, warn } from './ui/messages.ts';
import { output } from './ui/output.ts';
import type { Tree } from './ui/trees.ts';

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
  void reporting(() => recoverIfNeeded({ home: storeHome(process.env), host: { warn } }));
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
    findings: new Findings(projects, context.workspaceState),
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
    registerTalkCommands(editor),
    registerEvaluation(editor, context.extensionUri),
    registerGangCommands(editor),
    registerSeatCommands(projects),
    registerReviewCommands(editor, context.storageUri ?? context.globalStorageUri),
    registerFindingCommands(editor),
    registerRunActions(editor),
    registerPathCommands(context),
    new Serving(projects),
    registerExport(editor),
    registerTour(context.extension),
    stop,
  );
  return { ...editor, chat: chatHandler(editor, stop) };
}

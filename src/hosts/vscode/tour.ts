// Opens the walkthrough.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { registerAll } from './messages.ts';

const TRIES = 10;
const PAUSE_MS = 600;

/** A window reads extensions' walkthroughs only when one is first asked for, and shows its own until it has. */
export function registerTour({ id, packageJSON }: vscode.Extension<unknown>): vscode.Disposable {
  const isShown = (): boolean =>
    vscode.window.tabGroups.activeTabGroup.activeTab?.label.includes(packageJSON.displayName) === true;
  return registerAll({
    async openTour() {
      for (let tries = 0; tries < TRIES; tries++) {
        await vscode.commands.executeCommand('workbench.action.openWalkthrough', `${id}#start`);
        await sleep(PAUSE_MS);
        if (isShown()) return;
      }
    },
  });
}

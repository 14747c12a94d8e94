// Saving a file exactly brings it to the front. Someone who was in one of our panels is taken back there.
import type * as vscode from 'vscode';

const panels = new Set<vscode.WebviewPanel>();

export function keepInFront(panel: vscode.WebviewPanel): void {
  panels.add(panel);
  panel.onDidDispose(() => panels.delete(panel));
}

/** Returns the function that goes back to the panel which is active now, if one is. */
export function wayBack(): () => void {
  const panel = [...panels].find(({ active }) => active);
  return () => {
    if (panel && panels.has(panel)) panel.reveal();
  };
}

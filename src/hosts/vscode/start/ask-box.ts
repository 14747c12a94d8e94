// Asks for a request. Enter sends it as it stands; the buttons change its mode and what goes with it.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import type { InputOf } from '../../../protocol/operations/table.ts';
import { costMultiple, type ModeName, ROUTES } from '../../../protocol/run/modes.ts';
import { canWork } from '../../../protocol/seats.ts';
import { listOf } from '../../../protocol/text/words.ts';
import type { ContextItem } from './context.ts';
import { confirmFolders, describeFolders, type Folders, pickFolders } from './folders.ts';

const MODE = { iconPath: new vscode.ThemeIcon('organization'), tooltip: 'Choose Mode' };
const CONTEXT = { iconPath: new vscode.ThemeIcon('attach'), tooltip: 'Choose Context' };
const FOLDERS = {
  iconPath: new vscode.ThemeIcon('folder-opened'),
  tooltip: 'Read From One Folder, Deliver to Another',
};

export async function composeRequest(
  app: App,
  first: ModeName,
  offered: ContextItem[],
  /** It is kept up to date, so that Escape loses nothing. */
  draft: { text: string },
): Promise<InputOf<'run.start'> | undefined> {
  const title = first === 'goal' ? 'Gang of 8: Start Goal' : 'Gang of 8: Ask';
  let [mode, context] = [first, offered];
  let folders: Folders = {};
  for (;;) {
    const picked = context.filter((item) => item.picked);
    const going = picked.length > 0 ? ` With ${listOf(picked.map(({ label }) => label))}.` : '';
    const left = context.find((item) => item.expected && !item.picked);
    const staying = left ? ` Without ${left.label}, unless you choose it as context.` : '';
    const typed = await showBox(
      title,
      draft,
      `${mode}: ${ROUTES[mode].purpose}.${going}${staying} ${describeFolders(folders)}`.trim(),
    );
    if (!typed) return undefined;
    if (typed.button === MODE) mode = (await pickMode(app)) ?? mode;
    else if (typed.button === CONTEXT) context = await pickContext(context);
    else if (typed.button === FOLDERS) folders = (await pickFolders()) ?? folders;
    else if (await confirmFolders(folders))
      return { prompt: draft.text, mode, attach: picked.map(({ source }) => source), ...folders };
  }
}

function showBox(
  title: string,
  draft: { text: string },
  prompt: string,
): Promise<{ button?: vscode.QuickInputButton } | undefined> {
  const box = Object.assign(vscode.window.createInputBox(), {
    title,
    value: draft.text,
    prompt,
    placeholder: 'Ask a question, or for a change',
    buttons: [MODE, CONTEXT, FOLDERS],
    ignoreFocusOut: true,
  });
  return new Promise<{ button?: vscode.QuickInputButton } | undefined>((resolve) => {
    box.onDidAccept(() => resolve({}));
    box.onDidTriggerButton((button) => resolve({ button }));
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).finally(() => {
    draft.text = box.value;
    box.dispose();
  });
}

async function pickMode(app: App): Promise<ModeName | undefined> {
  const items = app.call('seat.list', {}).then(({ seats }) => {
    const live = Math.max(1, seats.filter(canWork).length);
    return (Object.keys(ROUTES) as ModeName[]).map((mode) => ({
      label: mode,
      description: costMultiple(mode, live),
      detail: ROUTES[mode].purpose,
    }));
  });
  return (
    await vscode.window.showQuickPick(items, {
      title: 'Gang of 8: Choose Mode',
      placeHolder: 'The cost is counted in calls, against a focused run',
    })
  )?.label;
}

async function pickContext(items: ContextItem[]): Promise<ContextItem[]> {
  const chosen = await vscode.window.showQuickPick(items, {
    title: 'Gang of 8: Choose Context',
    canPickMany: true,
  });
  if (!chosen) return items;
  // Once ticked by hand, a file that cannot go along is an error and no longer just left out.
  return items.map((item) => ({
    ...item,
    picked: chosen.includes(item),
    expected: false,
    source: item.source.kind === 'path' ? { ...item.source, implicit: false } : item.source,
  }));
}

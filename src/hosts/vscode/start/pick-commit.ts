// Asks which commit, or range of commits, to review.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import { withoutIcons } from '../ui/markdown.ts';

type Item = vscode.QuickPickItem & { commit?: string };

export async function pickCommit(app: App): Promise<string | undefined> {
  const { commits } = await app.call('workspace.commits', {});
  const latest: Item[] = commits.map(({ commit, subject, date }) => ({
    commit,
    label: withoutIcons(subject),
    description: `${commit}  ${date}`,
  }));
  const picker = Object.assign(vscode.window.createQuickPick<Item>(), {
    title: 'Gang of 8: Review Commits',
    placeholder: 'Choose a commit, or type any commit or a range such as main...HEAD',
    matchOnDescription: true,
    items: latest,
  });
  picker.onDidChangeValue((value) => {
    const typed = { label: value.trim(), description: 'as typed', alwaysShow: true };
    picker.items = /^\S+$/.test(typed.label) ? [typed, ...latest] : latest;
  });
  return new Promise<string | undefined>((resolve) => {
    // Enter may come before the list has caught up with the typing.
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.commit ?? picker.value.trim()));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
